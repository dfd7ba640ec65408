// Package process is how a command ends: by a usage error, or by a signal.
package process

import "fmt"

// UsageError is a mistake in how a command was called. The command exits with status 2.
type UsageError struct{ error }

// Usagef formats a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
