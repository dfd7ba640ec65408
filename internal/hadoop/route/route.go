// Package route makes routes: six characters by which a stock partitioner sends a line to a chosen reducer.
//
// mapper writes a route as a field of its own. The wrappers of partitioner run glue
// it to the front of the key, so that the job's count of key fields stays as it was.
package route

import (
	"fmt"

	"keyroute/internal/hadoop/partition"
	"keyroute/internal/hadoop/property"
)

// A route field is a marker and four base-31 digits, written A to _. Hadoop's hash
// is base 31 too, so the digits add their own value to the hash of routeZero, and
// the field for any partition can be computed rather than searched for.
const (
	routeMarker = "~@"
	routeZero   = routeMarker + "AAAA"
)

// Length is the length of every route.
const Length = len(routeZero)

// Field returns the field that KeyFieldBasedPartitioner with -k1,1 sends to partition target.
func Field(target, reducers int) string {
	field := []byte(routeZero)
	Steer(field, partition.OfField(field, reducers), target, reducers)
	return string(field)
}

// Steer changes the AAAA that ends field, so that its hash moves from one partition to another.
func Steer(field []byte, from, to, reducers int) {
	missing := (to + reducers - from) % reducers
	for i := len(field) - 1; missing > 0; i-- {
		field[i] += byte(missing % 31)
		missing /= 31
	}
}

// IsField reports whether field has the form of a route field.
func IsField(field []byte) bool {
	if len(field) != Length || string(field[:len(routeMarker)]) != routeMarker {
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
		"-D", fmt.Sprintf("%s=%d", property.Reducers, reducers),
		"-D", property.MapKeyFields + "=2",
		"-D", property.PartitionOptions + "=-k1,1",
		"-D", property.Partitioner + "=" + partition.KeyFieldClass,
	}
}
