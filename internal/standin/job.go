package standin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keyroute/internal/engine/output"
	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/property"
	"keyroute/internal/process"
	"keyroute/internal/standin/history"
	"keyroute/internal/streaming"
	"keyroute/internal/streaming/check"
)

// launchError is a reason why a cluster would not accept a job, with the status that Hadoop gives it.
type launchError struct {
	error
	status int
}

// Hadoop's statuses for a job.
const (
	statusFailed      = 1 // bad usage too
	statusNoCacheFile = 2
	statusBadPath     = 5
)

// submission is one call of hadoop jar.
type submission struct {
	*client
	ctx context.Context
	// launcher and args are the command as the script gave it, and options are Streaming's.
	launcher, args, options []string
	adjust                  func(*streaming.Request) error // may be nil
	paths                   *jobPaths
	log                     *jobLog
	job                     *record.Job
	// refusal, if it is set, is why the job cannot run here.
	refusal error
}

// streaming runs a Streaming job, writes Hadoop's log of it, and returns Hadoop's status.
func (c *client) streaming(args []string) int {
	if len(args) == 1 && slices.Contains([]string{"-help", "-info"}, args[0]) {
		fmt.Println("Usage: mapred streaming [options]\nlocalrun --help lists the options.")
		return 0
	}
	return c.newSubmission(args).submit()
}

func (c *client) newSubmission(args []string) *submission {
	s := &submission{client: c, ctx: process.Interruptible(), args: args, options: args, paths: newJobPaths(c.namespace), job: record.Start("streamjob", args)}
	s.launcher = []string{"mapred", "streaming"}
	if c.confDir != c.home.join(confDir) {
		s.launcher = []string{"mapred", "--config", c.confDir, "streaming"}
	}
	s.job.User, s.job.KeepsTasks, s.job.Reword = c.namespace.User, true, c.namespace.Rename
	s.log = &jobLog{ctx: s.ctx, rename: s.namespace.Rename, job: s.job}
	return s
}

func (s *submission) submit() int {
	script := joinScript()
	defer script.leave()
	var err error
	if attempt := takeVariable(replayVariable); attempt != "" {
		err = s.replay(attempt)
	} else {
		err = s.runAndRecord(script)
	}
	if interrupt, ok := errors.AsType[process.Interrupt](context.Cause(s.ctx)); ok {
		process.ExitBy(interrupt.Signal) // now that all is cleaned up
	}
	if err == nil {
		return 0
	}
	status := statusOf(err)
	s.log.failed(err, status)
	return status
}

func statusOf(err error) int {
	if launch, ok := errors.AsType[launchError](err); ok {
		return launch.status
	}
	if errors.As(err, new(streaming.InputError)) {
		return statusBadPath
	}
	return statusFailed
}

func (s *submission) runAndRecord(script member) error {
	store := historyOf(s.namespace)
	id, entry, err := s.beginRecord(store, script)
	if err != nil {
		return fmt.Errorf("cannot keep the job's record: %w", err)
	}
	s.log.accepted = func() { _ = entry.Save(s.job) } // the last Save would fail too, and says so
	// With no script to hear of it later, a failed check must fail the job.
	verdict := &lenientCheck{isLenient: script.isJoined()}
	err = s.run(id, verdict)
	s.finishRecord(err, verdict.failure)
	if err := entry.Save(s.job); err != nil {
		s.log.Warning("cannot keep the job's record: " + err.Error())
	}
	if err == nil {
		s.log.succeeded()
	}
	if !script.isJoined() {
		store.Prune()
		if s.job.Replay != "" {
			s.log.Note(streaming.ReplayIntro + "\n" + s.job.Replay)
		}
	}
	return err
}

func (s *submission) beginRecord(store history.Store, script member) (id string, entry *history.Entry, err error) {
	if err := s.namespace.MakeReserved(recordsFolder); err != nil {
		return "", nil, err
	}
	if id, entry, err = store.Begin(s.job); err != nil {
		return "", nil, err
	}
	return id, entry, script.list(entry, store)
}

func (s *submission) run(id string, verdict *lenientCheck) error {
	request, err := s.newRequest()
	if err != nil {
		return err
	}
	request.ID = id
	if s.settings.Check {
		cluster, err := check.NewCluster(s.waivers())
		if err != nil {
			return err
		}
		cluster.Output, verdict.Test = s.job.Output, cluster
		request.Tests = []streaming.Test{verdict}
	}
	err = streaming.Run(s.ctx, request)
	if exists, ok := errors.AsType[output.ExistsError](err); ok {
		return launchError{fmt.Errorf("Output directory %s already exists", s.paths.uri(exists.Path)), statusBadPath} //nolint:staticcheck // Hadoop's words
	}
	return err
}

// waivers returns the script's waivers that hold for this job: each NAME, and each NAME:OUTPUT with its output.
func (s *submission) waivers() (names []string) {
	place := func(output string) string {
		if path, err := s.namespace.Path(output); err == nil {
			return path.URI()
		}
		return output
	}
	for _, waiver := range s.settings.Allow {
		if name, output, isForOne := strings.Cut(waiver, ":"); !isForOne || place(output) == place(s.job.Output) {
			names = append(names, name)
		}
	}
	return names
}

// lenientCheck lets a job that fails its check publish, so that the script goes on to its other jobs.
type lenientCheck struct {
	streaming.Test
	isLenient bool
	failure   error
}

func (c *lenientCheck) After(ctx context.Context, p *streaming.Plan, ran *record.Job, outputDir string) error {
	err := c.Test.After(ctx, p, ran, outputDir)
	if !c.isLenient || !errors.As(err, new(check.Failure)) {
		return err
	}
	c.failure = err
	p.Observer.Note("the job has failed its check, and the script goes on: the summary at its end says why")
	return nil
}

// finishRecord ends the record. A task in a fresh HDFS cannot be replayed, since its input goes with that.
func (s *submission) finishRecord(err, failedCheck error) {
	job := s.job
	job.End(cmp.Or(err, failedCheck))
	if err == nil {
		job.State = record.Succeeded
	}
	if failed, ok := errors.AsType[*streaming.TaskError](err); ok && !s.settings.IsFresh {
		job.Replay = failed.ReplayCommand(s.replayWords(failed.Attempt), job.Secrets)
	}
}

func (s *submission) newRequest() (request streaming.Request, err error) {
	options, others, err := jobconf.Parse(s.options, takesNoValue)
	switch {
	case s.refusal != nil:
		return request, s.refusal
	case err != nil:
		// The error may show the options in their right order, after the name of the command.
		return request, errors.New(strings.Replace(err.Error(), "\nlocalrun ", "\nmapred streaming ", 1))
	case len(others) > 0:
		return request, fmt.Errorf("Unrecognized option: %s", others[0]) //nolint:staticcheck // Hadoop's words
	case len(options["output"]) == 0:
		return request, errors.New("-output is required")
	}
	s.job.Output = options["output"][0]
	if err := s.configure(options); err != nil {
		return request, err
	}
	standalone := s.usesLocalRunner(options)
	job, err := s.newJob(options, s.paths, standalone)
	request = streaming.Request{
		Job: job, Resources: s.settings.Resources, Observer: s.log, Record: s.job, URI: s.paths.uri, Match: s.paths.matchInput,
		Folders: streaming.Private, Claim: output.Claim{AtStart: true, StageIn: s.paths.stageIn},
		CheckChange: s.settings.readOnly().Check,
	}
	if standalone && !s.settings.Check { // a check is of what a cluster would do
		request.Folders = streaming.Standalone
	}
	if err == nil && s.adjust != nil {
		err = s.adjust(&request)
	}
	return request, err
}

// usesLocalRunner reports whether Hadoop would run the job in the client's own process, not on YARN.
func (c *client) usesLocalRunner(options jobconf.Options) bool {
	properties, _ := options.Properties() // NewJob reports a bad one
	return c.settings.Folder == "" || properties.Word(property.Framework) == "local" || slices.Contains(options["jt"], "local")
}

// newJob turns a job for the cluster into one for this machine. It changes options.
func (c *client) newJob(options jobconf.Options, paths *jobPaths, standalone bool) (*jobconf.Job, error) {
	if err := paths.localizeOutput(options); err != nil {
		return nil, err
	}
	// Whichever cluster the script names, the stand-in is that cluster.
	options["fs"] = []string{"local"}
	delete(options, "jt")
	if standalone {
		// The local runner cuts input only at its blocks, whatever number of maps is asked for.
		options["jobconf"] = append(options["jobconf"], property.Maps+"=1")
	}
	if c.settings.Folder == "" {
		options["D"] = slices.Insert(options["D"], 0, property.LocalBlockSize+"=33554432")
	}
	job, err := jobconf.NewJob(options, paths.locate)
	if err != nil {
		return nil, err
	}
	paths.isRecursive = job.Recursive
	job.Properties[property.DefaultFS] = c.namespace.DefaultFS()
	job.Properties[property.InputDir] = job.InputDir(c.namespace.Qualify)
	return job, nil
}
