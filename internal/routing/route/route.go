// Package route makes the route field, by which a stock partitioner sends a line to a chosen reducer.
package route

import (
	"fmt"

	"keyroute/internal/hadoop/partition"
)

// A route field is a marker and four base-31 digits, written A to _. Hadoop's hash
// is base 31 too, so the digits add their own value to the hash of routeZero, and
// the field for any partition can be computed rather than searched for.
const (
	routeMarker = "~@"
	routeZero   = routeMarker + "AAAA"
)

// Field returns the field that KeyFieldBasedPartitioner with -k1,1 sends to partition target.
func Field(target, reducers int) string {
	field := []byte(routeZero)
	missing := (target + reducers - partition.OfField(field, reducers)) % reducers
	for i := len(field) - 1; missing > 0; i, missing = i-1, missing/31 {
		field[i] += byte(missing % 31)
	}
	return string(field)
}

// IsField reports whether field has the form of a route field.
func IsField(field []byte) bool {
	if len(field) != len(routeZero) || string(field[:len(routeMarker)]) != routeMarker {
		return false
	}
	for _, c := range field[len(routeMarker):] {
		if c-'A' >= 31 {
			return false
		}
	}
	return true
}

// Options returns the Streaming options under which route fields work.
// No word holds a space or needs quotes.
func Options(reducers int) []string {
	return []string{
		"-D", fmt.Sprintf("%s=%d", partition.ReducersProperty, reducers),
		"-D", partition.KeyFieldsProperty + "=2",
		"-D", partition.OptionsProperty + "=-k1,1",
		"-D", partition.ClassProperty + "=" + partition.KeyFieldClass,
	}
}
