package rules

import (
	"bufio"
	"fmt"
	"io"
	"sort"
	"strings"
)

// WriteRanges writes the rules that send a key to partition i when it sorts at or
// after i of the bounds. The bounds are strings of digits, in rising order.
func WriteRanges(w io.Writer, bounds []string) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "*\t0")
	// Only prefixes on the way to a bound can hold keys of two partitions.
	var descend func(prefix string, inherited int)
	descend = func(prefix string, inherited int) {
		for digit := '0'; digit <= '9'; digit++ {
			child := prefix + string(digit)
			partition := sort.Search(len(bounds), func(i int) bool { return bounds[i] > child })
			if partition != inherited {
				fmt.Fprintf(out, "%s\t%d\n", child, partition)
			}
			if partition < len(bounds) && strings.HasPrefix(bounds[partition], child) {
				descend(child, partition)
			}
		}
	}
	descend("", 0)
	return out.Flush()
}
