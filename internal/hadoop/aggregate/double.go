package aggregate

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// parseDouble accepts what Java's Double.parseDouble does.
func parseDouble(text string) (float64, bool) {
	text = strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
	switch unsigned := strings.TrimLeft(text, "+-"); {
	case unsigned == "NaN":
		return math.NaN(), len(text) <= len("-NaN")
	case unsigned == "Infinity":
	case unsigned == "" || strings.ContainsAny(unsigned, "_iInN"):
		return 0, false
	case strings.ContainsAny(text[len(text)-1:], "dDfF"):
		text = text[:len(text)-1]
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// formatDouble writes what Java's Double.toString does.
func formatDouble(x float64) string {
	withPoint := func(digits string) string {
		if strings.Contains(digits, ".") {
			return digits
		}
		return digits + ".0"
	}
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 1):
		return "Infinity"
	case math.IsInf(x, -1):
		return "-Infinity"
	case size == 0 || size >= 1e-3 && size < 1e7:
		return withPoint(strconv.FormatFloat(x, 'f', -1, 64))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return withPoint(digits) + "E" + strconv.Itoa(power)
}
