package traffic

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"keyroute/internal/text/decimal"
	"keyroute/internal/text/phone"
	"keyroute/internal/traffic/rows"
)

// InspectLine is for a tool that routes lines by their first field, and may be given this job's. It
// returns the byte that ends the first part of a compound key of mapper's, or "". It refuses a
// file's first line if that tool would place such lines differently from the job.
//
// Any other line is the user's own. So each form is known by a mark, and never by its looks.
func InspectLine(line []byte, hadBOM, hashesFirstField bool) (partEnd string, err error) {
	if len(line) > maxInspected {
		return "", nil
	}
	cells := strings.Split(string(line), "\t")
	switch {
	case hadBOM && rows.IsReportHeader(line):
		return "", errors.New("this is a CSV report, whose keys are quoted and whose parts each need the header: write them with localrun traffic --format csv")
	case slices.ContainsFunc(cells, isPackMark):
		return "", errors.New("these are lines of mapper --pack, each of which holds many keys: drop --pack")
	case hashesFirstField && isCompoundTotal(cells):
		return "", errors.New("these are totals with a key of several columns, which the traffic job hashes as one: " +
			"write the parts with localrun traffic --reducers, or pass --key-fields 1 to hash only the first")
	case isTag(cells[len(cells)-1]):
		return string(rows.KeyJoiner), nil
	}
	return "", nil
}

// maxInspected is longer than any first line of the job's that has keys of a usual size.
const maxInspected = 2 * maxPackedBytes

func isPackMark(cell string) bool {
	return strings.HasSuffix(cell, packSignature) && cell[0] == packMark
}

func isTag(cell string) bool {
	if cell == "" {
		return false
	}
	_, ok := parseTag(cell)
	return ok
}

// isCompoundTotal knows reducer's own lines, which have no tag, by their arithmetic. After
// a mobile number and more text come two values and their exact sum, and perhaps a count.
func isCompoundTotal(cells []string) bool {
	var numbers []uint64
	for _, cell := range slices.Backward(cells[1:]) {
		number, err := strconv.ParseUint(cell, 10, 63)
		if err != nil {
			break
		}
		numbers = slices.Insert(numbers, 0, number)
	}
	hasCompoundKey := len(cells)-len(numbers) > 1
	endsInTotal := (len(numbers) == 3 || len(numbers) == 4) && numbers[0]+numbers[1] == numbers[2]
	return hasCompoundKey && endsInTotal && phone.IsMobile(decimal.ParseKey([]byte(cells[0])))
}
