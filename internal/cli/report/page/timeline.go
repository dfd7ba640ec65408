package page

import (
	"fmt"
	"slices"

	"keyroute/internal/engine/record"
	"keyroute/internal/text/quote"
)

// span is a stretch of a picture's width, in percent.
type span struct{ X, Width string }

func spanOf(start, length, whole float64) span {
	const thinnest = 0.15
	scale := 100 / max(whole, 1e-9)
	width := length * scale
	if width > 0 {
		width = max(width, thinnest)
	}
	return span{fmt.Sprintf("%.2f%%", start*scale), fmt.Sprintf("%.2f%%", width)}
}

// timeline has a row for each task that ran at once with others, so a gap is an idle core.
type timeline struct {
	Height, BarHeight int // in pixels
	Bars              []bar
	Ticks             []tick
}

type bar struct {
	span
	Y            int
	Class, Title string
}

type tick struct{ X, Label string }

// stretch is one task, or several neighbours that would be too thin to see apart.
type stretch struct {
	first      *record.Task
	more       int
	start, end float64
}

// mostBars is how many bars fit side by side.
const mostBars = 150

// newTimeline draws tasks of which the last ends after whole seconds.
func newTimeline(tasks record.Tasks, whole float64) (timeline, error) {
	var rows [][]stretch
	err := tasks.Each(func(task record.Task) {
		task.Stderr = "" // a stretch keeps its first task
		row := slices.IndexFunc(rows, func(row []stretch) bool { return row[len(row)-1].end <= task.Start })
		if row < 0 {
			row, rows = len(rows), append(rows, nil)
		}
		rows[row] = extend(rows[row], &task, whole/mostBars)
	})
	rowHeight := min(max(320/max(len(rows), 1), 2), 22)
	t := timeline{Height: len(rows) * rowHeight, BarHeight: rowHeight - 1}
	for number, row := range rows {
		for _, s := range row {
			class := s.first.Kind + " " + string(s.first.State)
			t.Bars = append(t.Bars, bar{spanOf(s.start, s.end-s.start, whole), number * rowHeight, class, s.title()})
		}
	}
	for quarter := range 5 {
		t.Ticks = append(t.Ticks, tick{fmt.Sprint(25*quarter, "%"), seconds(whole * float64(quarter) / 4)})
	}
	return t, err
}

// extend adds a task to a row. It joins the last stretch if both are thin, alike and close.
func extend(row []stretch, task *record.Task, thin float64) []stretch {
	if len(row) > 0 {
		last := &row[len(row)-1]
		isAlike := last.first.Kind == task.Kind && last.first.State == task.State
		if isAlike && task.Start-last.start < thin && task.Seconds < thin {
			last.more, last.end = last.more+1, task.End()
			return row
		}
	}
	return append(row, stretch{first: task, start: task.Start, end: task.End()})
}

func (s stretch) title() string {
	task := s.first
	if s.more > 0 {
		return fmt.Sprintf("%s and %d more: %s", task.Name(), s.more, seconds(s.end-s.start))
	}
	return fmt.Sprintf("%s: %s, %s, %d records in, %d out", quote.Line(task.String()), task.State, seconds(task.Seconds), task.RecordsIn, task.RecordsOut)
}
