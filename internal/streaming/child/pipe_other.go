//go:build !linux

package child

import "os"

func widen(*os.File) {}

func splice(_, _ *os.File, _ int64, _ int) (sent int) { return 0 }
