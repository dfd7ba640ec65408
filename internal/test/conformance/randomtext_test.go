//go:build hadoop

package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
)

var seed = flag.Uint64("seed", 1, "seed of the random jobs and keys")

// dice makes the random choices for one job, so that a job can be run again without the others.
type dice struct{ *rand.Rand }

func newDice(job int) dice { return dice{rand.New(rand.NewPCG(*seed, uint64(job)))} }

func (d dice) oneIn(n int) bool              { return d.IntN(n) == 0 }
func (d dice) between(low, high int) int     { return low + d.IntN(high-low+1) }
func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

// No piece holds a line end or a separator that the jobs use, and no two join into a BOM.
var (
	asciiPieces   = strings.Split("a b c A Z 0 1 9 _ ~ - .", " ")
	unicodePieces = []string{"北", "京", "上", "海", "é", "ｚ", "😀", "𠀀", "\ufffd", "a"}
	// Stray, cut-off, overlong and surrogate sequences, one past U+10FFFF, GBK, and NUL.
	brokenPieces = []string{
		"\x80", "\xbf", "\xff", "\xc3", "\xe5\x8c", "\xf0\x9f\x98", "\xc0\xaf", "\xe0\x80\x80",
		"\xed\xa0\x80", "\xed\xb0", "\xf4\x90\x80\x80", "\xb1\xb1\xbe\xa9", "\x00", "a", "北",
	}
)

func (d dice) alphabet() []string {
	return [][]string{asciiPieces, unicodePieces, brokenPieces}[d.IntN(3)]
}

func (d dice) word(alphabet []string, minPieces, maxPieces int) string {
	var word strings.Builder
	for range d.between(minPieces, maxPieces) {
		word.WriteString(d.pick(alphabet...))
	}
	return word.String()
}

// number is well formed, because Hadoop's numeric order is erratic on anything else.
func (d dice) number() string {
	number := fmt.Sprint(d.between(1, 30))
	switch d.IntN(8) {
	case 0:
		return "0"
	case 1:
		number += d.word([]string{"0", "3", "9"}, 18, 24) // beyond 64 bits
	case 2, 3:
		number += "." + d.word([]string{"0", "2", "5"}, 1, 3)
	}
	return d.pick("", "", "-") + number
}

// dottedNumber always has four parts, because Hadoop ties 1.5 with both 1.5.3 and 1.5.4.
func (d dice) dottedNumber() string {
	number := d.pick("9", "10", "10", "-10")
	for range 3 {
		number += "." + d.pick("0", "0", "1", "2", "10", "25")
	}
	return number
}

// partitionSpec returns -k options whose ranges may be empty, reversed or past the key's end.
func (d dice) partitionSpec() string {
	position := func() string { return fmt.Sprint(d.between(1, 4)) + d.pick("", "", "", ".1", ".2", ".5") }
	var specs []string
	for range d.between(1, 2) {
		spec := "-k" + position()
		if !d.oneIn(4) {
			spec += "," + position()
		}
		specs = append(specs, spec)
	}
	return strings.Join(specs, " ")
}
