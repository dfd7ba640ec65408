package compare

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Tolerance is the share of their size by which fractions may differ. It is a flag's value.
// With 0, two lines are close if they differ only past the ninth significant digit.
type Tolerance float64

// Set reads a share.
func (t *Tolerance) Set(text string) error {
	share, err := strconv.ParseFloat(text, 64)
	if isShare := 0 <= share && share < 1; err != nil || !isShare {
		return errors.New("give a share from 0 to below 1, such as 0.001 or 1e-9")
	}
	*t = Tolerance(share)
	return nil
}

func (t *Tolerance) String() string { return strconv.FormatFloat(float64(*t), 'g', -1, 64) }

// areCloseLines reports whether two lines differ only in fractions, and only by so much.
func (t Tolerance) areCloseLines(a, b string) bool {
	textOfA, numbersOfA := cutNumbers(a)
	textOfB, numbersOfB := cutNumbers(b)
	if t == 0 {
		return textOfA == textOfB && slices.EqualFunc(numbersOfA, numbersOfB, areClose)
	}
	return textOfA == textOfB && keyOf(a) == keyOf(b) && slices.EqualFunc(numbersOfA, numbersOfB, t.covers)
}

// keyOf returns "" for a line without a value, which may be a lone result.
func keyOf(line string) string {
	key, value, _ := strings.Cut(line, "\t")
	if strings.TrimSpace(value) == "" {
		return ""
	}
	return key
}

func (t Tolerance) covers(a, b string) bool {
	x, _ := strconv.ParseFloat(a, 64)
	y, _ := strconv.ParseFloat(b, 64)
	if a == b || !strings.ContainsAny(a+b, ".eE") {
		return a == b
	}
	if isInteger(a, x) && isInteger(b, y) {
		return x == y
	}
	return math.Abs(x-y)/max(x, y) <= float64(t) // the numbers have no signs
}
