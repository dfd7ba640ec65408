package child

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func shell(script string) *Command {
	return &Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: os.Environ(), Stderr: func([]byte) error { return nil }}
}

func feeding(text string) Feed {
	return func(_ context.Context, stdin Stdin) error {
		_, err := io.WriteString(stdin, text)
		return err
	}
}

func drainingTo(out io.Writer) func(io.Reader) error {
	return func(stdout io.Reader) error {
		_, err := io.Copy(out, stdout)
		return err
	}
}

func TestAllThreeStreamsPassWhole(t *testing.T) {
	text := strings.Repeat("more than a pipe holds\n", 200_000)
	var stdinCopy, stdout bytes.Buffer
	var stderr []string
	command := shell(`cat; printf 'one\r\ntwo' >&2`)
	command.StdinCopy = &stdinCopy
	command.Stderr = func(line []byte) error {
		stderr = append(stderr, string(line))
		return nil
	}
	if _, err := command.Run(t.Context(), feeding(text), drainingTo(&stdout)); err != nil {
		t.Fatal(err)
	}
	if stdout.String() != text || stdinCopy.String() != text {
		t.Errorf("of %d bytes, stdout has %d and the copy of stdin %d", len(text), stdout.Len(), stdinCopy.Len())
	}
	if diff := cmp.Diff([]string{"one", "two"}, stderr); diff != "" {
		t.Error(diff)
	}
}

func TestFailures(t *testing.T) {
	for _, test := range []struct {
		script string
		input  int // bytes
		want   string
	}{
		{"exit 3", 0, "exited with status 3"},
		{"kill -TERM $$", 0, "was killed by signal 15, SIGTERM"},
		{"true", maxUnread, ""},
		{"true", maxUnread + 1, "exited without reading all of its input"},
	} {
		_, err := shell(test.script).Run(t.Context(), feeding(strings.Repeat("x", test.input)), drainingTo(io.Discard))
		var failure *Failure
		if errors.As(err, &failure) != (test.want != "") || err != nil && !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s on %d bytes: got %v, want %q", test.script, test.input, err, test.want)
		}
	}
}

func TestAnErrorOfOursStopsTheCommandAndIsReturned(t *testing.T) {
	ours := errors.New("ours")
	const script = "echo >&2; sleep 600"
	failingStderr := shell(script)
	failingStderr.Stderr = func([]byte) error { return ours }

	_, fromFeed := shell(script).Run(t.Context(), func(context.Context, Stdin) error { return ours }, drainingTo(io.Discard))
	_, fromDrain := shell(script).Run(t.Context(), feeding(""), func(io.Reader) error { return ours })
	_, fromStderr := failingStderr.Run(t.Context(), feeding(""), drainingTo(io.Discard))
	if fromFeed != ours || fromDrain != ours || fromStderr != ours {
		t.Errorf("got %v, %v and %v", fromFeed, fromDrain, fromStderr)
	}
}

func TestATimeoutTellsAStalledFeedFromAStalledCommand(t *testing.T) {
	stalled := func(ctx context.Context, _ Stdin) error {
		<-ctx.Done()
		return nil
	}
	for starved, feed := range map[bool]Feed{true: stalled, false: feeding(strings.Repeat("x", 4<<20))} {
		command := shell("sleep 600")
		command.Timeout = 200 * time.Millisecond
		_, err := command.Run(t.Context(), feed, drainingTo(io.Discard))
		var failure *Failure
		if !errors.As(err, &failure) || !failure.TimedOut || failure.Starved != starved {
			t.Errorf("got %#v, want a timeout with Starved %v", err, starved)
		}
	}
}
