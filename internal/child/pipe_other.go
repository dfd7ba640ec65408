//go:build !linux

package child

import "os"

func widen(*os.File) {}
