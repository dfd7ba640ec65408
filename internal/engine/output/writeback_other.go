//go:build !linux

package output

import "os"

func startWriteback(*os.File, int64, int64) {}
