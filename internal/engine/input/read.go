package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"keyroute/internal/hadoop/codec"
	"keyroute/internal/process"
	"keyroute/internal/text/lines"
)

// Stdin is the standard input, as a file.
var Stdin = File{Path: "stdin", Size: -1, Stream: true}

// Text is the decompressed contents of a split.
type Text struct {
	Path   string
	Offset int64 // of its first byte in the file
	// Stored is the open file if that holds the text as it is, else nil.
	Stored *os.File
	// WasUTF16 is set by ReadDecoded.
	WasUTF16 bool

	contents io.Reader
	ctx      context.Context
}

func (t *Text) Read(p []byte) (int, error) {
	n, err := t.contents.Read(p)
	return n, t.explain(err)
}

func (t *Text) explain(err error) error {
	var pathErr *fs.PathError
	if err == nil || err == io.EOF || t.ctx.Err() != nil || errors.As(err, &pathErr) {
		return err
	}
	return fmt.Errorf("%s is cut short, damaged, or not compressed as its suffix says: %w", t.Path, err)
}

// Read opens the split and calls use with its text. The stored bytes read are added to
// progress, which may be nil. Reads fail once ctx has ended. So does Read if the file
// has changed, other than by growing, and that error replaces any that the change caused.
func (s Split) Read(ctx context.Context, progress *atomic.Int64, use func(*Text) error) error {
	if s.File == Stdin {
		return s.readStdin(ctx, progress, use)
	}
	file, err := process.Abandonable(ctx, func() (*os.File, error) { return os.Open(s.Path) })
	if err == nil {
		err = s.read(ctx, file, progress, use)
		_ = file.Close()
	}
	return cmp.Or(s.CheckUnchanged(), err)
}

// readStdin also watches a file that the shell has opened for us.
func (s Split) readStdin(ctx context.Context, progress *atomic.Int64, use func(*Text) error) error {
	before, err := takeSnapshot(os.Stdin)
	if err != nil {
		return err
	}
	err = s.read(ctx, os.Stdin, progress, use)
	if before == nil {
		return err
	}
	return cmp.Or(before.check(os.Stdin, s.Path), err)
}

func (s Split) read(ctx context.Context, file *os.File, progress *atomic.Int64, use func(*Text) error) (err error) {
	text := &Text{Path: s.Path, ctx: ctx}
	source := &watched{ctx: ctx, src: file, progress: progress, mayBlock: s.Stream}
	if !s.Stream && !codec.Compressed(s.Path) {
		text.Stored = file
	}
	switch {
	case s.Length == s.Size:
		text.contents, err = codec.Decode(s.Path, source)
	case codec.Compressed(s.Path):
		source.src, text.Offset = io.NewSectionReader(file, s.Start, s.Size-s.Start), s.Start
		owned, to := io.Pipe()
		defer owned.Close()
		go func() { to.CloseWithError(s.copyBzip2(to, source)) }()
		text.contents = owned
	default:
		start, end, err := s.bounds(file)
		if err != nil {
			return fmt.Errorf("%s: %w", s.Path, err)
		}
		source.src, text.contents, text.Offset = io.NewSectionReader(file, start, end-start), source, start
	}
	if err != nil {
		return text.explain(err)
	}
	if err = use(text); errors.Is(err, lines.ErrTooLong) {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return err
}

// bounds returns where the lines that a split of a plain file owns start and end.
func (s Split) bounds(file io.ReaderAt) (start, end int64, err error) {
	if s.Start > 0 {
		start, err = nextLineStart(file, s.Start)
	}
	if err == nil {
		end, err = nextLineStart(file, s.Start+s.Length)
	}
	return start, end, err
}

// nextLineStart returns the offset of the first line that begins after offset.
func nextLineStart(file io.ReaderAt, offset int64) (int64, error) {
	probe := make([]byte, 4<<10)
	for at := offset; at-offset <= lines.MaxLength; {
		n, err := file.ReadAt(probe, at)
		if err != nil && err != io.EOF {
			return 0, err
		}
		line, rest := lines.CutRaw(probe[:n])
		if len(rest) > 0 || err == io.EOF {
			return at + int64(n-len(rest)), nil
		}
		at += int64(len(line)) // a line end at the probe's very end is read again, whole
	}
	return 0, lines.ErrTooLong
}

// watched is a reader that counts, and that stops when its job does.
type watched struct {
	ctx      context.Context
	src      io.Reader
	progress *atomic.Int64
	mayBlock bool
}

func (w *watched) Read(p []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	if !w.mayBlock {
		return w.read(p)
	}
	return process.Abandonable(w.ctx, func() (int, error) { return w.read(p) })
}

func (w *watched) read(p []byte) (int, error) {
	n, err := w.src.Read(p)
	if w.progress != nil {
		w.progress.Add(int64(n))
	}
	return n, err
}
