package streaming

import (
	"io"

	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/route"
)

// With thousands of small reducers, starting the wrapper of partitioner run took most of a job.
// So where it would only take the routes off, a reduce task does that itself, and starts the user's own command.

// bypassOf returns the variables for the reducer's own command, and whether its wrapper can be left out.
func bypassOf(reducer *jobconf.Command) (restored route.Restored, bypasses bool) {
	if reducer == nil || reducer.Wrapper != route.Unroutes {
		return nil, false
	}
	flags, own := reducer.Unwrap()
	restored, onlyRestores := route.OnlyRestores(flags)
	return restored, onlyRestores && len(own) > 0
}

// unrouter is a writer of blocks of lines, which writes each line to out without its route.
type unrouter struct {
	out io.Writer
	route.Stripper
}

func (u *unrouter) Write(block []byte) (int, error) {
	stripped, err := u.Strip(block)
	if err == nil {
		_, err = u.out.Write(stripped)
	}
	return len(block), err
}
