//go:build bench

package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

const (
	chartWidth          = 1160
	plotLeft, plotRight = 500, 890
	plotTop, rowHeight  = 76, 22
	metColor            = "#2a78b5"
	missedColor         = "#d9822b"
)

// chart draws each ratio as a bar from 1x, with a tick at its target. The
// scale is logarithmic, as the targets span two orders of magnitude.
func chart(standings []standing) string {
	low, high := 1.0, 2.0
	for _, s := range standings {
		low, high = min(low, s.ratio(), s.target), max(high, s.ratio(), s.target)
	}
	x := func(ratio float64) float64 {
		return plotLeft + (plotRight-plotLeft)*math.Log(ratio/low)/math.Log(high/low)
	}
	bottom := plotTop + rowHeight*len(standings)

	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	box := func(left float64, top int, width float64, height int, color string) {
		add(`<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, left, top, width, height, color)
	}
	label := func(left float64, baseline int, anchor, text string) {
		add(`<text x="%.1f" y="%d" text-anchor="%s" fill="#222">%s</text>`, left, baseline, anchor, html.EscapeString(text))
	}

	add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="Helvetica, Arial, sans-serif" font-size="12">`,
		chartWidth, bottom+12)
	box(0, 0, chartWidth, bottom+12, "#fff") // keeps the text legible on a dark page
	add(`<text x="16" y="26" font-size="16" font-weight="bold" fill="#222">Speed of keyroute over the fastest peer</text>`)
	label(16, 44, "start", "Log scale. The black tick is the target, and an orange bar falls short of it.")
	for _, ratio := range []float64{0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500} {
		if low <= ratio && ratio <= high {
			box(x(ratio)-0.5, plotTop, 1, bottom-plotTop, "#ddd")
			label(x(ratio), plotTop-6, "middle", times(ratio))
		}
	}
	for i, s := range standings {
		top, color := plotTop+rowHeight*i, metColor
		if !s.fastEnough() {
			color = missedColor
		}
		label(plotLeft-12, top+15, "end", strings.ReplaceAll(s.title, "`", ""))
		box(min(x(1), x(s.ratio())), top+5, math.Abs(x(s.ratio())-x(1)), rowHeight-10, color)
		box(x(s.target)-1, top+2, 2, rowHeight-4, "#222")
		label(plotRight+48, top+15, "end", times(s.ratio()))
		label(plotRight+56, top+15, "start", s.others[0].name)
	}
	add(`</svg>`)
	return svg.String()
}
