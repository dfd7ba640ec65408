package streaming

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"keyroute/internal/disk/fspath"
	"keyroute/internal/disk/inuse"
	"keyroute/internal/engine"
	"keyroute/internal/engine/input"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/program"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/process"
	"keyroute/internal/streaming/diagnose"
	"keyroute/internal/streaming/splits"
	"keyroute/internal/streaming/workspace"
)

// Plan is a job that is ready to run, as often as a check needs.
type Plan struct {
	Job       *jobconf.Job
	Files     []input.File
	Resources engine.Resources
	Observer  Observer
	// ClusterWarnings are those that the Observer has had.
	ClusterWarnings []ClusterWarning

	// BlamesOrder, which a Test may set, runs a reducer that has failed once more, to see if the order of values is the cause.
	BlamesOrder bool

	request    Request
	id         string // as in job_<id>
	splits     []splits.Split
	workspace  *workspace.Workspace
	diagnosis  *diagnose.Job
	warnOfWrap sync.Once

	isReplay    bool
	debuggerDir string // has the module for breakpoint(), if the replay has a terminal

	// bypassesWrapper is set if reduce tasks do the work of their wrapper, and restored is what that includes.
	bypassesWrapper bool
	restored        route.Restored
}

// ClusterWarning predicts a different result on a cluster.
type ClusterWarning struct{ Subject, Text string }

// The subjects of a ClusterWarning.
const (
	AboutFiles     = "files"
	AboutMemory    = "memory"
	AboutSideFiles = "overwrite"
)

func (p *Plan) warnOfCluster(subject, text string) {
	p.ClusterWarnings = append(p.ClusterWarnings, ClusterWarning{subject, text})
	p.Observer.ClusterWarning(text)
}

// InputError reports input paths that cannot be listed, such as one that does not exist.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

// Prepare finds the job's input and programs, and ships its files. It starts no task.
func Prepare(ctx context.Context, request Request) (p *Plan, err error) {
	p = &Plan{Job: request.Job, Observer: request.Observer, request: request, id: cmp.Or(request.ID, fmt.Sprintf("%d_0001", time.Now().UnixMilli()))}
	if err := p.listInput(ctx); err != nil {
		return nil, err
	}
	p.diagnosis = &diagnose.Job{
		Job: p.Job, Files: p.Files, CheckChange: request.CheckChange,
		PrivateDirs: request.Folders == Private || len(p.Job.Shipped) > 0,
	}
	if err := p.spareUsedFiles(ctx); err != nil {
		return nil, err
	}
	p.Resources = request.Resources.ReserveCodecs(p.Files, p.Job.OutputSuffix)
	if p.splits, err = splits.Cut(ctx, &p.Job.Input, p.Files); err != nil {
		return nil, err
	}
	if p.workspace, err = workspace.New(ctx, p.Job.Shipped); err != nil {
		return nil, err
	}
	if request.Folders == Standalone && len(p.Job.Shipped) > 0 { // with nothing shipped, tasks work in the current folder itself
		err = p.workspace.Borrow(".")
	}
	p.diagnosis.Workspace = p.workspace
	if err = cmp.Or(err, p.diagnosis.FindPrograms()); err != nil {
		p.Close()
		return nil, err
	}
	p.restored, p.bypassesWrapper = bypassOf(p.Job.Reducer)
	for _, warning := range p.Job.Warnings {
		p.Observer.Warning(warning)
	}
	for _, command := range p.Job.Commands() {
		if hint := p.diagnosis.CRLFHint(command); hint != "" {
			p.Observer.Warning(hint)
		}
	}
	if mistake := p.CombinerCut(); mistake != "" {
		p.Observer.Warning(mistake)
	}
	if request.Folders != Current {
		for _, warning := range p.diagnosis.Unshipped() {
			p.warnOfCluster(AboutFiles, warning)
		}
	}
	return p, nil
}

// listInput gives up at a signal, since links can make a small tree hold any number of paths.
func (p *Plan) listInput(ctx context.Context) (err error) {
	if p.Files = p.request.Files; p.Files != nil {
		return nil
	}
	p.Files, err = process.Abandonable(ctx, func() ([]input.File, error) {
		files, err := splits.List(&p.Job.Input, p.request.Match, p.Observer.ClusterWarning)
		if err != nil {
			return nil, InputError{err}
		}
		return files, nil
	})
	return err
}

// spareUsedFiles keeps this run, and any script around it, from replacing a file of the job.
func (p *Plan) spareUsedFiles(ctx context.Context) error {
	if len(p.request.Targets) == 0 && !inuse.IsLogged() {
		return nil
	}
	used := p.diagnosis.UsedFiles()
	if err := p.request.Targets.Spare(ctx, used...); err != nil {
		return err
	}
	return inuse.Announce(used...)
}

// Close removes the job's temporary files.
func (p *Plan) Close() { p.workspace.Close() }

// TempDir returns a folder that lasts until Close.
func (p *Plan) TempDir() string { return p.workspace.Dir() }

// Program returns where a command's program is, and the interpreter that its #! line names, if it has one.
func (p *Plan) Program(command *jobconf.Command) (found program.Program, interpreter string) {
	return p.diagnosis.Programs[command], p.diagnosis.Interpreter(command)
}

// CombinerCut explains a combiner whose lines are cut at another key than the mapper's, or returns "".
func (p *Plan) CombinerCut() string { return p.diagnosis.CombinerCut() }

// Stream returns an input that can be read only once, or "".
func (p *Plan) Stream() string {
	if i := slices.IndexFunc(p.Files, func(f input.File) bool { return f.Stream }); i >= 0 {
		return p.Files[i].Path
	}
	return ""
}

// uri returns the name by which tasks know a local path.
func (p *Plan) uri(path string) string {
	if absolute, err := fspath.Absolute(path); err == nil {
		path = absolute
	}
	if p.request.URI != nil {
		return p.request.URI(path)
	}
	return "file:" + path
}
