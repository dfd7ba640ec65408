package jobflags

import (
	"errors"
	"math"
	"strconv"

	urfave "github.com/urfave/cli/v2"

	"keyroute/internal/cli"
	"keyroute/internal/traffic"
)

var styles = map[string]traffic.Style{"tsv": traffic.TSV, "csv": traffic.CSV, "csv-raw": traffic.RawCSV, "labelled": traffic.Labelled}

// Format returns the flags that set f.
func Format(f *traffic.Format) []urfave.Flag {
	return []urfave.Flag{
		cli.Flag("rank", "order each part by `total|N`, the Nth value, largest first", "by key", func(text string) (err error) {
			if text == "total" {
				f.Rank = traffic.ByTotal
				return nil
			}
			if f.Rank, err = strconv.Atoi(text); err != nil || f.Rank < 1 {
				return errors.New("give total, or the number of a value: 1 for up, 2 for down")
			}
			return nil
		}),
		cli.CountFlag("top", "keep only the `N` largest of each part, by total unless --rank says otherwise", "all", math.MaxInt32, &f.Top),
		&urfave.BoolFlag{Name: "no-total", Usage: "leave out the total", Destination: &f.NoTotal},
		cli.Flag("format", "write lines as `tsv|csv|csv-raw|labelled`; csv is for spreadsheets, and csv-raw for databases", "tsv", func(text string) error {
			style, known := styles[text]
			if !known {
				return errors.New("give tsv, csv, csv-raw or labelled")
			}
			f.Style = style
			return nil
		}),
	}
}
