package rows

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"keyroute/internal/engine/tally"
	"keyroute/internal/traffic/period"
)

func TestColumnNames(t *testing.T) {
	for want, names := range map[role][]string{
		phoneRole: {"phone", "Phone Number", "MSISDN", "mobile_no", "phoneNum", "t.phone", "手机号", "手机号码", "用户号码"},
		upRole:    {"up", "UL", "ul_bytes", "Upload (bytes)", "upstream", "upFlow", "uplink volume", "bytes_up", "up.bytes", "上行流量", "上行总流量", "上传字节数", "上行流量(字节)"},
		downRole:  {"down", "DL_VOLUME", "download", "Down Stream Bytes", "downPayLoad", "下行流量", "下载流量"},
		timeRole:  {"time", "Timestamp", "start_time", "date", "时间", "访问时间"},
		"":        {"imsi", "total", "total_bytes", "up_packets", "ul_pkts", "up_kb", "upload rate", "uptime", "phone_type", "end_time", "上行数据包数", "总流量", ""},
	} {
		for _, name := range names {
			if got := roleOf(name); got != want {
				t.Errorf("%q is %q, want %q", name, got, want)
			}
		}
	}
}

// scanText returns the rows of a source, or its error.
func scanText(options Options, source Source, text string) string {
	var rows []string
	source.File = "log"
	counts, err := NewScanner(&options, func(b *tally.Batch) error {
		rows = append(rows, describeBatch(b)...)
		return nil
	}).Read(source, strings.NewReader(text))
	if err == nil {
		err = counts.CheckUsable("log")
	}
	if err != nil {
		return err.Error()
	}
	return strings.Join(rows, ", ")
}

func named(names ...string) (columns []Column) {
	for _, name := range names {
		columns = append(columns, Column{Name: name})
	}
	return columns
}

func TestLayouts(t *testing.T) {
	const (
		one, two = "13800000001 [5 7]", "13800000001 [5 7], 13800000001 [5 7]"
		header   = "id,phone,up,down,status\n"
		row      = "1,13800000001,5,7,200\n"
		fullRow  = "1,13800000001,m,i,h,c,1,2,5,7,200\n"
	)
	skip := Options{Tolerance: Tolerance{Skip: true}}
	byNumber := Options{Keys: numbered(1), Values: numbered(2, 3), Tolerance: skip.Tolerance}
	byHost := Options{Keys: numbered(1), Values: numbered(2), TextKey: true}
	perDay := Options{Per: period.Day, Zone: time.UTC}
	first, later := Source{HidesHeader: true}, Source{HidesHeader: true, Place: Place{SplitStart: 9}}
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("下行流量,手机号码,上行流量\n")

	for name, c := range map[string]struct {
		options    Options
		source     Source
		text, want string // want is all the rows, or the start of an error
	}{
		"a total before the status":  {text: "time,phone,up,down,total,status\n1,13800000001,5,7,12,200\n", want: one},
		"GBK":                        {text: gbk + "7,13800000001,5\n", want: one},
		"a GBK name in a flag":       {options: Options{Keys: named("手机号码")}, text: gbk + "7,13800000001,5\n", want: one},
		"a header as a comment":      {text: "# phone dl ul\n13800000001 7 5\n", want: one},
		"titles with numbers":        {text: "Usage,,\nPeriod,20240301,20240331\n\nphone,dl,ul\n-----,--,--\n13800000001,7,5\n", want: one},
		"a title with known words":   {text: "Mobile upload and download\n" + row, want: one},
		"a title with a long number": {text: "Exported 20240301120000\nphone,dl,ul\n13800000001,7,5\n", want: one},
		"a semicolon in CSV":         {text: "phone,dl,ul,agent\n13800000001,7,5,X11; Linux\n13800000001,7,5,\n", want: two},
		"a padded title":             {text: "Usage report,,,,\n" + row, want: one},
		"padded rows":                {text: "phone,dl,ul,\n13800000001,7,5,,\n13800000001,7,5\n", want: two},
		"any status under a header":  {text: header + row + "1,13800000001,5,7,OK\n", want: two},
		"a row that lost its host":   {text: "id,phone,host,up,down,status\n1,13800000001,h,5,7,200\n1,13800000001,5,7,200,\n", want: two},
		"the same header again":      {text: header + row + "ID,MSISDN,UL,DL,code\n" + row, want: two},
		"a header after no header":   {text: row + header + row, want: two},
		"names in another order":     {options: Options{Values: named("Got", "sent")}, text: "phone,sent,got\n13800000001,7,5\n", want: one},
		"the header's time":          {options: perDay, text: "phone,up,down,Time\n13800000001,5,7,1709251200\n", want: "13800000001\x012024-03-01 [5 7]"},

		"unknown names":             {options: skip, text: "a,b,c,d,e\n" + row, want: "log:1: the header has no column known as the phone number, and has no column known as the up bytes"},
		"an unusual separator":      {text: "phone|up|down\n13800000001|5|7\n", want: "log:2: too few columns (1)"},
		"two phones":                {text: "phone,msisdn,up,down\n1,13800000001,5,7\n", want: "log:1: the header has 2 columns known as the phone number\ncolumns: 1 phone, 2 msisdn, 3 up, 4 down"},
		"a missing name":            {options: Options{Keys: named("who")}, text: header + row, want: `log:1: the header has no column named "who"`},
		"a name and no header":      {options: Options{Keys: named("who")}, text: row, want: "log has no header above its first row"},
		"numbered down, up":         {options: byNumber, text: "phone,down,up\n13800000001,7,5\n", want: "log:1: the header has down, then up"},
		"another header":            {options: skip, text: header + row + "id,phone,down,up,status\n" + row, want: "log:3: the header does not agree"},
		"unknown names, swapped":    {options: byNumber, text: "a,b,c\n13800000001,5,7\na,c,b\n", want: "log:3: the header does not agree"},
		"narrower than a header":    {text: "phone,dl,ul,note\n13800000001,7,5\n", want: "log:2: the line has 3 columns, but the header has 4"},
		"wider than a header":       {text: "phone,dl,ul\n13800000001,7,500,5\n", want: "log:2: the line has 4 columns, but the header has 3"},
		"a title below a row":       {text: row + "ORA-01555: snapshot too old\n", want: "log:2: too few columns"},
		"odd numbers, not a header": {text: "1_7,13_800,5_000,7_000,200\n" + row, want: `log:1: column 2, "13_800"`},
		"a first row of nulls":      {text: header + "5,,NULL,NULL,200\n" + row, want: `log:2: column 2, "", is empty`},
		"a first key of no size":    {options: byHost, text: "host,bytes\nb.example,N/A\na.example,5\n", want: `log:2: column 2, "N/A"`},
		"cut short at a status":     {text: fullRow + "1,13800000001,m,i,h,c,1,2,5,200\n", want: "log:2: the line has 10 columns and ends in 4 numbers"},
		"cut short, and first":      {text: "1,13800000001,m,i,h,c,1,2,5,200\n" + fullRow, want: "log:1: the line has 10 columns and ends in 4 numbers"},
		"a number more":             {text: row + "1,13800000001,5,7,12,200\n" + row, want: "log:2: the line has 6 columns and ends in 4 numbers"},
		"a time for the key":        {options: skip, text: "80000001,1700000000,5,7,200\n13800000001,1700000000,5,7,200\n", want: `log:2: column 2, "1700000000", is not a mobile`},
		"only a header":             {text: header, want: "log: no usable row"},
		"an epoch and no zone":      {options: Options{Per: period.Day, Tolerance: skip.Tolerance}, text: "170925120" + row, want: `log:1: column 1, "1709251201", is an epoch time`},
		"a date and hour":           {options: perDay, text: "202403010" + row, want: `log:1: column 1, "2024030101", may be a date and hour`},
		"a tar archive":             {options: skip, text: strings.Repeat("\x00", 257) + "ustar\x0000\n" + row, want: "log: this is a tar archive"},
		"a workbook":                {options: skip, text: "PK\x03\x04[Content_Types].xml\n" + row, want: "log: this is an xlsx workbook"},

		"a task under a standard header":  {source: first, text: header + row, want: one},
		"a task that meets that header":   {source: later, text: header + row, want: one},
		"a task under another header":     {source: first, text: "phone,dl,ul\n13800000001,7,5\n", want: "log:1: the header says where the columns are, but the file may be split"},
		"a task without a status":         {source: first, text: "id,phone,up,down,seconds\n1,13800000001,5,7,9\n", want: "log:1: the header says where"},
		"a task that meets a title":       {source: later, text: "Title\n" + row, want: "log: line 1 of the split at byte 9: too few columns"},
		"a task that would skip too much": {options: skip, source: later, text: row + "1,13800000001,5,7,OK\n", want: `log: line 2 of the split at byte 9: column 5, "OK"`},
		"a task that skips a short row":   {options: skip, source: later, text: row + "1,13800000001,5\n", want: one},
	} {
		got := scanText(c.options, c.source, c.text)
		if isError := strings.HasPrefix(c.want, "log"); isError {
			got = got[:min(len(got), len(c.want))]
		}
		if got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestTolerance(t *testing.T) {
	for limit, mostBad := range map[string]int64{"0": 0, "010": 10, "0.1%": 1, "0.7%": 7, "2.95%": 29} {
		var tolerance Tolerance
		if err := tolerance.SetLimit(limit); err != nil {
			t.Fatal(err)
		}
		within := tolerance.Check(&Counts{Used: 1000 - mostBad, Bad: mostBad, Blank: 500})
		past := tolerance.Check(&Counts{Used: 999 - mostBad, Bad: mostBad + 1, Blank: 500})
		if within != nil || past == nil {
			t.Errorf("%s of 1,000 rows: %d gives %v, and one more %v", limit, mostBad, within, past)
		}
	}
	for _, limit := range []string{"", "%", "-1", "1.5", "101%", "1e9", "1/2%", "1.2.3%"} {
		if new(Tolerance).SetLimit(limit) == nil {
			t.Errorf("%q is accepted", limit)
		}
	}
}

func TestScannerStaysSmallWithManyValues(t *testing.T) {
	options := Options{Keys: numbered(1), Values: numbered(slices.Repeat([]int{2}, 200)...)}
	text := strings.Repeat("\n", 50_000) + strings.Repeat("13800000001,1\n", 5000)
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	scanner := NewScanner(&options, func(*tally.Batch) error { return nil })
	counts, err := scanner.Read(Source{Layout: options.headerless()}, strings.NewReader(text))
	runtime.GC()
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(scanner)
	if got := fmt.Sprint(counts.Used, counts.Blank, err); got != "5000 50000 <nil>" {
		t.Errorf("got %s", got)
	}
	if held := int64(after.HeapAlloc - before.HeapAlloc); held > 1<<20 {
		t.Errorf("the scanner holds %d bytes", held)
	}
}
