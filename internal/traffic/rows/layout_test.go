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
		noStatus = "1,13800000001,m,i,h,c,1,2,5,7,0\n"
	)
	skip := Options{Tolerance: Tolerance{Skip: true}}
	byNumber := Options{Keys: numbered(1), Values: numbered(2, 3), Tolerance: skip.Tolerance}
	byHost := Options{Keys: numbered(1), Values: numbered(2), TextKey: true}
	byName := Options{Keys: named("host"), Values: named("bytes"), TextKey: true}
	perDay := Options{Per: period.Day, Zone: time.UTC}
	given := Options{Header: "phone,dl,ul", Tolerance: skip.Tolerance}
	inGBK := Options{Keys: numbered(1), Values: numbered(2), TextKey: true, Separator: "|", Encoding: simplifiedchinese.GBK}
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
		"an epoch and no zone":      {options: Options{Per: period.Day, Tolerance: skip.Tolerance}, text: "170925120" + row, want: `log:1: column 1, "1709251201", is an epoch time`},
		"a date and hour":           {options: perDay, text: "202403010" + row, want: `log:1: column 1, "2024030101", may be a date and time`},
		"a tar archive":             {options: skip, text: strings.Repeat("\x00", 257) + "ustar\x0000\n" + row, want: "log: this is a tar archive"},
		"a workbook":                {options: skip, text: "PK\x03\x04[Content_Types].xml\n" + row, want: "log: this is an xlsx workbook"},

		"rows above a second #Fields": {options: Options{Keys: numbered(3), Values: numbered(4), TextKey: true}, text: strings.Repeat("#Version: 1.0\n#Fields: date time ip bytes\n2026-03-01 08:00:00 a 5\n", 2), want: "a [5], a [5]"},
		"#Fields above tabs":          {options: byName, text: "#Fields: host n bytes\na b\t1\t5\n", want: "a b [5]"},
		"a Zeek log":                  {options: byName, text: "#separator \\x09\n#fields\tts\thost\tbytes\n#types\ttime\ttime\tcount\n1.5\ta\t5\n#close\t2026-03-01-01-00-00\n", want: "a [5]"},
		"a Zeek log with no rows":     {options: byName, text: "#fields\thost\tbytes\n#types\tstring\tcount\n#close\t2026-03-01\n", want: ""},
		"comments anywhere":           {text: "# upload and download\n" + header + row + "# phone, up and down\n#1,138 5\n" + row, want: two},
		"a key that starts with #":    {options: byName, text: "host,bytes\n#a,5\n#b,6\n", want: "#a [5], #b [6]"},
		"such a key, and a bad value": {options: Options{Keys: numbered(1), Values: numbered(2, 3), TextKey: true}, text: "a,1,2\n#b,5,x\n", want: `log:2: column 3, "x"`},
		"rows above their header":     {text: "13800000001,7,5\nphone,dl,ul\n13800000001,7,5\n", want: "log:1: too few columns"},
		"rows above another header":   {options: byName, text: "x y z\na b 5\ntime n host bytes\n1 1 a 5\n", want: "log:2: the line has 3 columns, but the header has 4"},
		"rows that lack a column":     {options: Options{Keys: numbered(1), Values: numbered(4), TextKey: true}, text: "a b 5\na b 5\na b c 5\n", want: "log:1: there is no column 4"},
		"a title with a count":        {options: byName, text: "Rows,1500\nMade for 2 sites\nhost,n,bytes\na,1,5\n", want: "a [5]"},
		"JSON":                        {options: byName, text: `{"host":"a","bytes":5}` + "\n", want: "log: this is JSON"},
		"a date and a time":           {options: Options{Per: period.Hour}, text: "Time,phone,up,down,Date\n20:00:00,13800000001,5,7,2026-03-01\n200000,13800000001,5,7,20260301\n", want: "13800000001\x012026-03-01T20 [5 7], 13800000001\x012026-03-01T20 [5 7]"},

		"a web server's log":       {options: Options{Keys: numbered(3), Values: numbered(4), TextKey: true}, text: `a [1 +0] "GET /\" b" 5 ""` + "\n" + `a [] [x y] 6 "` + "\n", want: `GET /\" b [5], x y [6]`},
		"quotes between tabs":      {options: byHost, text: "\"a\"\t5\t\"x\ty\"\n\"b \"\"c\"\"\"\t6\n\"d\" e\t7\n\"f\t8\n", want: `a [5], b "c" [6], "d" e [7], "f [8]`},
		"cells of several lines":   {text: "phone,dl,ul,\"a\nnote\"\n13800000001,7,5,\"x\r\n13800000002,1,1,y\"\n13800000001,7,5,\n", want: two},
		"a bad row below those":    {text: "phone,dl,ul,n\n13800000001,7,5,\"\n\n\"\n13800000001,7,x,\n", want: `log:5: column 3, "x"`},
		"a row cut inside a quote": {options: skip, text: "phone,dl,ul\n\"13800000001\",\"7\n\"13800000001\",7,5\n", want: one},
		"a split inside a cell":    {options: skip, source: Source{CureIfCut: "whole"}, text: row + "1,13800000001,\"a\n", want: "log:2: a quoted cell is still open where this split ends"},

		"a comment with commas":             {options: byNumber, text: "# by the tool, v2, host a, north\n13800000001,5,7\n", want: one},
		"names with spaces":                 {options: byNumber, text: "Phone Number   Up Bytes   Down Bytes\n13800000001   5   7\n", want: one},
		"a time of two words":               {options: Options{Keys: numbered(3), Values: numbered(4, 5)}, text: "time phone up down\n2024-03-01 08:00 13800000001 5 7\n", want: one},
		"names that start with a digit":     {options: Options{Keys: numbered(1), Values: numbered(2, 3)}, text: "phone,4G up,4G down\n13800000001,5,7\n", want: one},
		"a shift into an empty cell":        {text: "phone,plan,ul,dl,note\n13800000001,a,5,7,\n13800000001,a,5,7,\n13800000001,a, 20,5,7,\n", want: "log:4: the line has 6 columns"},
		"an empty first row under --header": {options: Options{Header: "host,bytes", Keys: named("host"), Values: named("bytes"), TextKey: true}, text: "a,\nb,5\n", want: "log:1: column 2"},
		"only nulls":                        {options: Options{Keys: numbered(1), Values: numbered(2), TextKey: true, Nulls: []string{"NULL"}}, text: "a,NULL\n", want: "a [0]"},
		"a log with a column rows":          {options: Options{Count: true}, text: "phone,up,down,rows\n13800000001,5,7,70\n", want: "13800000001 [5 7 1]"},
		"only a header, under Streaming":    {options: byNumber, source: Source{HidesHeader: true, SplitLength: 6}, text: "a,b,c\n", want: ""},

		"a very wide header":             {text: strings.Repeat("column,", 20_000) + "phone,dl,ul\n" + strings.Repeat(",", 20_000) + "13800000001,7,5\n", want: one},
		"only a header":                  {text: "Usage\n" + header + "--,--\n" + header, want: ""},
		"only a header of unknown names": {options: byNumber, text: "a,b,c\n", want: ""},
		"a header and an error":          {text: header + "ORA-01555\n", want: "log: no usable row"},
		"only titles":                    {options: byHost, text: "a,b\nc,d\n", want: "log: no usable row"},

		"commas in a URL":                 {options: byHost, text: "a 5 /x\na 6 /?b,7,8\n", want: "a [5], a [6]"},
		"commas in the first row's URL":   {options: byHost, text: "a 6 /?b,7,8\na 5 /x\n", want: "a [6], a [5]"},
		"a semicolon in every row":        {options: byHost, text: "a,5,X11; Linux\nb,6,U; en\n", want: "a [5], b [6]"},
		"a tab in a CSV cell":             {text: "1,13800000001,a\tb,5,7,200\n" + row, want: two},
		"decimal commas":                  {options: byNumber, text: "13800000001;5;7;1,5;2,5;3,5\n", want: one},
		"a semicolon in a name":           {text: "phone,dl,ul,a;b\n13800000001,7,5,c;d\n", want: one},
		"spaces that pad commas":          {options: Options{Keys: numbered(1), Values: numbered(3), TextKey: true}, text: "a, 5, 7\n", want: "a [7]"},
		"tabs and spaces":                 {text: "1 13800000001 5 7 200\n1\t13800000001\t5\t7\t200\n", want: two},
		"two readings":                    {options: byHost, text: "a 5 /?b,7,8\n", want: `log: the rows can be cut at "," or at " "`},
		"another separator further on":    {text: row + row + "1;13800000001;5;7;200\n", want: "log:3: too few columns"},
		"another separator at the top":    {options: byHost, text: "a;5\nb,6\nc,7\n", want: "log:1: there is no column 2"},
		"a title with a date, above tabs": {text: "Report of 2024-03-01 08:00 CST\n1\t13800000001\t5\t7\t200\n", want: one},

		"numbers under a header, and a wider row": {options: byHost, text: "host,bytes\na,5\na,b,6\n", want: "log:3: the line has 3 columns, but the header has 2"},
		"a numbered key under a standard header":  {options: Options{Keys: numbered(2)}, text: header + "1,13800000001,x,5,7,200\n", want: "log:2: the line has 6 columns"},
		"eleven columns and no status":            {options: skip, text: fullRow + strings.Repeat(noStatus, 2), want: `log:2: column 11, "0", is not an HTTP status, so the file`},
		"a full row without its status":           {text: fullRow + fullRow + noStatus, want: two + ", " + one},
		"eleven columns after short rows":         {text: row + row + noStatus, want: `log:3: column 11, "0", is not an HTTP status`},
		"rows padded to eleven columns":           {text: "1,13800000001,5,7,200,,,,,,\n", want: one},
		"an IMSI for the key":                     {text: "1,460001234567890,x,13800000001,5,7,200\n", want: `log:1: column 2, "460001234567890", is not a mobile number, but column 4 is`},
		"a later row with its columns swapped":    {text: row + "13800000001,1700000000,5,7,200\n", want: `log:2: column 2, "1700000000", is not a mobile number, but column 1 is`},
		"a first row with units":                  {options: byHost, text: "a,1.5GB\nb,5\n", want: `log:1: column 2, "1.5GB"`},
		"a first row of words, under a header":    {options: Options{Keys: named("host"), Values: named("bytes"), TextKey: true}, text: "host,bytes\na,unknown\nb,5\n", want: `log:2: column 2, "unknown"`},
		"a header without a time":                 {options: perDay, text: header + "170925120" + row, want: "log:1: the header has no column known as the time"},
		"a short year and minutes":                {options: perDay, text: "260301230" + row, want: `log:1: column 1, "2603012301", may be a date and time`},

		"nulls":              {options: Options{Nulls: []string{`\N`, "", "999"}}, text: "phone,dl,ul\n13800000001,\\N,5\n13800000001,7,\n13800000001,999,\"999\"\n", want: "13800000001 [5 0], 13800000001 [0 7], 13800000001 [0 0]"},
		"a null and no flag": {text: header + "1,13800000001,\\N,7,200\n", want: "log:2: column 3, \"\\\\N\", is not a whole number\nrow: \"1,13800000001,\\\\N,7,200\"\ncure: if such cells add nothing, pass '--null=\\N'"},

		"a key in GBK":              {options: inGBK, text: "\xcc\xab\xd4\xad|5\n\x96|x|6\n", want: "太原 [5], 東x [6]"},
		"a key that is not in GBK":  {options: inGBK, text: "a|5\n\xff|6\n", want: "log:2: column 1, \"\ufffd\", has bytes that are not in the encoding"},
		"a BOM before the encoding": {options: inGBK, source: Source{HadBOM: true}, text: "太原|5\n", want: "太原 [5]"},

		"a report":                  {options: Options{Keys: numbered(2), Values: numbered(9, 10)}, text: "key,up,down,total\n'07700900123,5,7,12\n", want: "07700900123 [5 7]"},
		"a report of text":          {options: Options{Keys: named("host"), Values: named("bytes"), TextKey: true}, text: "key,value1,total\n'=1,5,5\n'tis,6,6\n", want: "=1 [5], 'tis [6]"},
		"a report with counts":      {options: Options{Per: period.Hour, Count: true}, text: "phone,hour,up,down,total,rows\n13800000001,2024-03-01T08,5,7,12,9\n", want: "13800000001\x012024-03-01T08 [5 7 9]"},
		"another job's report":      {options: Options{Count: true}, text: "key,up,down,total\n13800000001,5,7,12\n", want: "13800000001 [5 7 1]"},
		"other columns of a report": {options: Options{Keys: numbered(1), Values: numbered(3, 4)}, text: "key,up,down,total\n13800000001,5,7,12\n", want: "log:1: the header is that of this job's report"},

		"a given header":                         {options: given, text: "Title\n13800000001\t7\t5\n", want: one},
		"a given header, and the same":           {options: given, source: first, text: "Phone;DL;UL\n13800000001;7;5\n", want: one},
		"a given header in a later task":         {options: given, source: later, text: "13800000001,7,5\nphone,dl,ul\n13800000001,7,5,1\n", want: one},
		"a given header, and another":            {options: given, source: first, text: "phone,ul,dl\n13800000001,5,7\n", want: "log:1: the header is not the one that --header gives"},
		"a given header, and unknown names":      {options: given, text: "a,b,c\n13800000001,5,7\n", want: "log:1: the header is not the one"},
		"a given header, and another further on": {options: given, text: "13800000001,7,5\nphone,ul,dl\n", want: "log:2: the header is not the one"},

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
	options := Options{Separator: ",", Keys: numbered(1), Values: numbered(slices.Repeat([]int{2}, 200)...)}
	text := strings.Repeat("\n", 50_000) + strings.Repeat("13800000001,1\n", 5000)
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	scanner := NewScanner(&options, func(*tally.Batch) error { return nil })
	counts, err := scanner.Read(Source{}, strings.NewReader(text))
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
