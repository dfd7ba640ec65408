// Package jobflags defines the flags that several commands share.
package jobflags

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	urfave "github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/htmlindex"

	"keyroute/internal/cli"
	"keyroute/internal/process"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/quote"
	"keyroute/internal/traffic/period"
	"keyroute/internal/traffic/rows"
)

// Rows returns the flags that say how rows are read and summed. FinishRows completes what they set.
func Rows(o *rows.Options) []urfave.Flag {
	return slices.Concat(inputFlags(o), keyAndValueFlags(o), BadRows.Of(
		cli.ChoiceFlag("on-bad", "on a bad row, `fail|skip`", [2]string{"fail", "skip"}, &o.Tolerance.Skip),
		cli.Flag("max-bad", "skip up to `N` bad rows, or N% of the rows, and fail past that; under Streaming, in each task", "none", o.Tolerance.SetLimit),
	))
}

func inputFlags(o *rows.Options) []urfave.Flag {
	return Input.Of(
		cli.SeparatorFlag("separator", "cut columns at `SEP`", "each file's own: tab, semicolon, comma or spaces", &o.Separator),
		cli.Flag("header", "read every file under the header `LINE`; one that starts with another fails", "each file's own", func(text string) error {
			o.Header = quote.Unescape(text)
			if strings.TrimSpace(o.Header) == "" || strings.ContainsAny(o.Header, "\r\n") {
				return errors.New("give the names of the columns on one line, as in time,msisdn,up,down")
			}
			return nil
		}),
		cli.Flag("encoding", "decode files from `NAME`, such as gbk or latin1, unless they start with a BOM", "bytes pass through", func(text string) (err error) {
			if o.Encoding, err = htmlindex.Get(text); err != nil {
				return errors.New("give the name of an encoding, such as gbk, gb18030, big5, shift_jis, latin1 or utf-16le")
			}
			return nil
		}),
		cli.Flag("where", "keep only the rows with `COL=A,B`, or with COL!=A,B; if it is repeated, each must hold", "all rows", func(text string) error {
			condition, err := rows.ParseCondition(text)
			o.Where = append(o.Where, condition)
			return err
		}),
	)
}

func keyAndValueFlags(o *rows.Options) []urfave.Flag {
	return KeyAndValues.Of(
		columnsFlag("key", "sum by the columns `COL,COL...`: names from the header, or numbers from 1, or from -1 at the end", "the phone number", &o.Keys),
		columnsFlag("values", "sum the columns `COL,COL...`", "up and down bytes", &o.Values),
		cli.ChoiceFlag("key-type", "read the key's first column as `phone|text`", [2]string{"phone", "text"}, &o.TextKey),
		cli.Flag("null", "a value that is `TEXT`, such as NULL, adds nothing; --null= means an empty one; repeats", "none", func(text string) error {
			if len(text) > 2 && strings.HasPrefix(text, "--") && unicode.IsLetter(rune(text[2])) {
				return errors.New("that is a flag: Streaming drops an empty word, so write --null= for an empty value")
			}
			o.Nulls = append(o.Nulls, text)
			return nil
		}),
		cli.Flag("decimals", "sum values with up to `N` decimal places, exactly", "0", func(text string) (err error) {
			if o.Decimals, err = strconv.Atoi(text); err != nil || o.Decimals < 0 || o.Decimals > decimal.MaxPlaces {
				return fmt.Errorf("give a whole number from 0 to %d", decimal.MaxPlaces)
			}
			return nil
		}),
		cli.Flag("per", "add the `month|day|hour` to the key, as its last column", "none", func(text string) error {
			o.Per = period.Unit(text)
			if !slices.Contains([]period.Unit{period.Month, period.Day, period.Hour}, o.Per) {
				return errors.New("give month, day or hour")
			}
			return nil
		}),
		columnsFlag("time", "for --per, read the time from column `COL`, or from DATE,TIME", "the header's time column, or its date and time; 1 without a header", &o.Time),
		cli.Flag("time-format", "for --per, read times as `FORMAT`, in strftime's letters, such as '%d/%m/%Y %H:%M'", "epoch, or the year first", func(text string) (err error) {
			o.TimeFormat, err = period.NewFormat(text)
			return err
		}),
		cli.Flag("zone", "for --per, use the periods of zone `NAME`, such as Asia/Shanghai; epoch times need one", "none", func(text string) (err error) {
			o.Zone, err = period.LoadZone(text)
			return err
		}),
		cli.Flag("source-zone", "for --zone, times with no offset were written in zone `NAME`, such as UTC", "they count as written", func(text string) (err error) {
			o.SourceZone, err = period.LoadZone(text)
			return err
		}),
		&urfave.BoolFlag{Name: "count", Usage: "add the number of rows as a last column", Destination: &o.Count},
		&urfave.StringFlag{Name: "rules", Usage: "group keys by `RULES`: a file with a prefix and a group on each line, or " + rules.BuiltIn},
		&urfave.BoolFlag{Name: "by-group", Usage: "sum by the groups of --rules, into one table"},
	)
}

// columnsFlag returns a flag for a list of columns. If it is repeated, the list grows.
func columnsFlag(name, usage, fallback string, columns *[]rows.Column) urfave.Flag {
	return cli.Flag(name, usage, fallback, func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			column, err := rows.ParseColumn(item)
			if err != nil {
				return err
			}
			*columns = append(*columns, column)
		}
		return nil
	})
}

// FinishRows checks that the flags of Rows fit together, and returns the rules, or nil if there are none.
func FinishRows(c *urfave.Context, o *rows.Options) (*rules.Rules, error) {
	switch {
	case o.Per == "" && (c.IsSet("time") || c.IsSet("time-format") || c.IsSet("zone")):
		return nil, process.Usagef("--time, --time-format and --zone need --per month, --per day or --per hour")
	case o.SourceZone != nil && o.Zone == nil:
		return nil, process.Usagef("--source-zone needs --zone, the zone to move the times to")
	case len(o.Time) > 2:
		return nil, process.Usagef("--time takes one column, or two as in --time date,time")
	case c.Bool("by-group") && !c.IsSet("rules"):
		return nil, process.Usagef("--by-group needs --rules")
	case c.IsSet("max-bad") && c.IsSet("on-bad") && !o.Tolerance.Skip:
		return nil, process.Usagef("--max-bad skips rows, so it cannot go with --on-bad fail")
	}
	o.Tolerance.Skip = o.Tolerance.Skip || c.IsSet("max-bad")
	if !c.IsSet("rules") {
		return nil, nil
	}
	r, err := rules.Load(c.String("rules"))
	if err == nil && !o.TextKey {
		err = r.ForPhones()
	}
	if err != nil {
		return nil, err
	}
	if o.Encoding != nil && !r.IsUTF8 {
		return nil, fmt.Errorf("%s is not UTF-8, which the keys are after --encoding, so they would not match: save it as UTF-8", c.String("rules"))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(os.Stderr, "%s: %s\n", c.App.Name, quote.Message(note))
	}
	if c.Bool("by-group") {
		o.ByGroup = rows.NewGroups(r)
	}
	return r, nil
}
