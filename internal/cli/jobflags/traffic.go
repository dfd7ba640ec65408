// Package jobflags defines the flags that several commands share.
package jobflags

import (
	"errors"
	"math"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/csv"
	"keyroute/internal/traffic"
	"keyroute/internal/traffic/rows"
)

// Layout returns the flags that set l.
func Layout(l *rows.Layout) []urfave.Flag {
	return []urfave.Flag{
		cli.Flag("key", "the key is column `COL`, counting from 1, or from the end if negative", "2", func(text string) (err error) {
			l.Key, err = parseColumn(text)
			return err
		}),
		cli.Flag("values", "sum the columns `COL,COL...`", "up and down bytes", func(text string) error {
			for item := range strings.SplitSeq(text, ",") {
				column, err := parseColumn(item)
				if l.Values = append(l.Values, column); err != nil {
					return err
				}
			}
			return nil
		}),
		cli.ChoiceFlag("key-type", "read keys as `phone|text`", [2]string{"phone", "text"}, &l.TextKey),
		cli.Flag("separator", "cut columns at `SEP`: any text, tab or space", "the first of tab, ; and , in a line, else spaces", func(text string) error { return setSeparator(l, text) }),
		cli.ChoiceFlag("on-bad", "on a bad row, `fail|skip`", [2]string{"fail", "skip"}, &l.SkipBad),
	}
}

func parseColumn(text string) (int, error) {
	column, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil || column == 0 {
		return 0, errors.New("columns count from 1, or from -1 at the end")
	}
	return int(column), nil
}

func setSeparator(l *rows.Layout, text string) error {
	// A Streaming command has no escapes, so these two need names.
	switch l.Separator = text; text {
	case `\t`, "tab":
		l.Separator = "\t"
	case "space":
		l.Separator = csv.Spaces
	}
	if text == "" || strings.ContainsAny(text, "\r\n") {
		return errors.New("give some text without a line end, or tab, or space")
	}
	return nil
}

// Format returns the flags that set f.
func Format(f *traffic.Format) []urfave.Flag {
	return []urfave.Flag{
		cli.Flag("rank", "order each part by `total|N`, the Nth value, largest first", "by key", func(text string) (err error) {
			if f.Rank, err = strconv.Atoi(text); text == "total" {
				f.Rank = traffic.ByTotal
			} else if err != nil || f.Rank < 1 {
				return errors.New("give total, or the number of a value: 1 for up, 2 for down")
			}
			return nil
		}),
		cli.CountFlag("top", "keep only the `N` largest of each part, by total unless --rank says otherwise", "all", math.MaxInt32, &f.Top),
		&urfave.BoolFlag{Name: "no-total", Usage: "leave out the total", Destination: &f.NoTotal},
		cli.ChoiceFlag("format", "write lines as `tsv|labelled`", [2]string{"tsv", "labelled"}, &f.Labelled),
	}
}

// RulesFlag returns the flag that Rules reads.
func RulesFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "rules", Usage: "group keys by the prefixes in `RULES`: a file, or " + rules.BuiltIn}
}

// Rules loads the rules that the user named, or returns nil if there are none.
func Rules(c *urfave.Context) (*rules.Rules, error) {
	if !c.IsSet("rules") {
		return nil, nil
	}
	return rules.Load(c.String("rules"))
}
