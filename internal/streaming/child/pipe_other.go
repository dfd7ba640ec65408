//go:build !linux

package child

import "os"

func widen(*os.File, int) {}

func splice(_, _ *os.File, _ int64, _ int) (sent int) { return 0 }
