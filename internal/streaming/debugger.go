package streaming

import (
	"bytes"
	_ "embed"
	"io"
	"slices"
	"strings"

	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/process"
	"keyroute/internal/streaming/child"
)

// A debugger reads stdin, which in a task carries records. So a task that is replayed on a terminal
// shares that terminal, and Python's breakpoint() is turned to it. Elsewhere a debugger's prompt draws a warning.

//go:embed keyroute_debugger.py
var debuggerModule []byte

// prepareDebugger readies the plan for a replay.
func (p *Plan) prepareDebugger() (err error) {
	p.isReplay = true
	if process.InForeground() {
		p.debuggerDir, err = p.workspace.AddFile("keyroute_debugger.py", debuggerModule)
	}
	return err
}

// allowDebugger lets the replayed task's command stop at a breakpoint. No other command of a replay does.
func (t *task) allowDebugger(command *child.Command) {
	plan := t.run.plan
	switch {
	case !plan.isReplay:
	case t.run.investigate == nil:
		command.Env = append(command.Env, "PYTHONBREAKPOINT=0")
	case plan.debuggerDir != "":
		path := plan.debuggerDir
		if own := jobconf.LastValue(command.Env, "PYTHONPATH"); own != "" {
			path = own + ":" + path
		}
		command.Env = append(command.Env, "PYTHONBREAKPOINT=keyroute_debugger.set_trace", "PYTHONPATH="+path)
		command.SharesTerminal = true
	}
}

// HasLeftDebugger reports whether the command failed only because its user quit pdb.
func (e *TaskError) HasLeftDebugger() bool {
	return len(e.Tail) > 0 && strings.HasSuffix(e.Tail[len(e.Tail)-1], "BdbQuit")
}

// watchForPrompt returns a writer to out that notices pdb's prompt. Only Python is watched, beside which that costs nothing.
func (t *task) watchForPrompt(command *jobconf.Command, out io.Writer) io.Writer {
	namesPython := func(word string) bool { return strings.Contains(word, "python") || strings.Contains(word, ".py") }
	if !slices.ContainsFunc(command.Words, namesPython) {
		return out
	}
	return io.MultiWriter(promptWatch{t, command.Role}, out)
}

type promptWatch struct {
	task *task
	role string
}

func (w promptWatch) Write(block []byte) (int, error) {
	if bytes.Contains(block, []byte("(Pdb) ")) {
		w.task.run.meter.find(debuggerPrompt, "%s: the %s wrote the prompt of pdb, which takes records for its commands: remove the breakpoint(), or use it under -replay %s on a terminal",
			w.task, w.role, w.task.Attempt)
	}
	return len(block), nil
}
