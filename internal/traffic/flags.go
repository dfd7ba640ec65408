package traffic

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"keyroute/internal/command"
	"keyroute/internal/lines"
	"keyroute/internal/partition"
)

// Flags returns the flags that set l.
func (l *Layout) Flags() []cli.Flag {
	return []cli.Flag{
		command.Flag("key", "the key is column `COL`, counting from 1, or from the end if negative", "2", func(text string) (err error) {
			l.Key, err = parseColumn(text)
			return err
		}),
		command.Flag("values", "sum the columns `COL,COL...`", "up and down bytes", func(text string) error {
			for item := range strings.SplitSeq(text, ",") {
				column, err := parseColumn(item)
				if l.Values = append(l.Values, column); err != nil {
					return err
				}
			}
			return nil
		}),
		command.ChoiceFlag("key-type", "read keys as `phone|text`", [2]string{"phone", "text"}, &l.TextKey),
		command.Flag("separator", "cut columns at `SEP`: any text, tab or space", "the first of tab, ; and , in a line, else spaces", l.setSeparator),
		command.ChoiceFlag("on-bad", "on a bad row, `fail|skip`", [2]string{"fail", "skip"}, &l.SkipBad),
	}
}

func parseColumn(text string) (int, error) {
	column, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil || column == 0 {
		return 0, errors.New("columns count from 1, or from -1 at the end")
	}
	return int(column), nil
}

func (l *Layout) setSeparator(text string) error {
	// A Streaming command has no escapes, so these two need names.
	switch l.Separator = text; text {
	case `\t`, "tab":
		l.Separator = "\t"
	case "space":
		l.Separator = lines.Spaces
	}
	if text == "" || strings.ContainsAny(text, "\r\n") {
		return errors.New("give some text without a line end, or tab, or space")
	}
	return nil
}

// Flags returns the flags that set f.
func (f *Format) Flags() []cli.Flag {
	return []cli.Flag{
		command.Flag("rank", "order each part by `total|N`, the Nth value, largest first", "by key", func(text string) (err error) {
			if f.Rank, err = strconv.Atoi(text); text == "total" {
				f.Rank = ByTotal
			} else if err != nil || f.Rank < 1 {
				return errors.New("give total, or the number of a value: 1 for up, 2 for down")
			}
			return nil
		}),
		command.CountFlag("top", "keep only the `N` largest of each part, by total unless --rank says otherwise", "all", math.MaxInt32, &f.Top),
		&cli.BoolFlag{Name: "no-total", Usage: "leave out the total", Destination: &f.NoTotal},
		command.ChoiceFlag("format", "write lines as `tsv|labelled`", [2]string{"tsv", "labelled"}, &f.Labelled),
	}
}

// RulesFlag returns the flag that Rules reads.
func RulesFlag() cli.Flag {
	return &cli.StringFlag{Name: "rules", Usage: "group keys by the prefixes in `RULES`: a file, or " + partition.BuiltIn}
}

// Rules loads the rules that the user named, or returns nil if there are none.
func Rules(c *cli.Context) (*partition.Rules, error) {
	if !c.IsSet("rules") {
		return nil, nil
	}
	return partition.LoadRules(c.String("rules"))
}
