package record

import (
	"encoding/json"
	"fmt"
)

// Group is a group of the traffic job's rules. It counts all its keys, even those that a top list leaves out.
type Group struct {
	Name    string  `json:"name"`
	Keys    int64   `json:"keys"`
	Traffic float64 `json:"traffic"` // the total of all values, or one of them if the job has no total; it may pass 64 bits
}

// Total is the exact sum of one value.
type Total struct {
	Name   string
	Amount json.Number
}

// Totals is the sum of each value, in their order.
type Totals []Total

// MarshalJSON writes an object with the names as its keys.
func (t Totals) MarshalJSON() ([]byte, error) {
	object := []byte("{")
	for i, total := range t {
		if i > 0 {
			object = append(object, ',')
		}
		name, _ := json.Marshal(total.Name) // any text can be
		object = fmt.Appendf(object, "%s:%s", name, total.Amount)
	}
	return append(object, '}'), nil
}

// Input is a file that the traffic job has read.
type Input struct {
	File   string `json:"file"`
	Rows   int64  `json:"rows"` // that were summed
	Totals Totals `json:"totals"`
}

// Traffic is what only the page of a traffic job shows.
type Traffic struct {
	// The shares are of the sum of some values, which has a name.
	Name     string
	From, To int

	Rows, Keys int64
	Places     int // of its numbers

	Period  string  // day, hour, month or ""
	Periods []Share // in order

	LargestAre string // such as "subscribers"; "" if they need no list
	Largest    []Share

	Skipped []Counter // lines, by cause
}

// Share is the total of all values for one period or key.
type Share struct {
	Name    string
	Traffic float64
}
