package shuffle

import "keyroute/internal/text/short"

// Grouper finds where the key changes in a sorted sequence. Its zero value is ready to use.
type Grouper struct {
	// Groups counts the distinct keys so far.
	Groups int64
	key    []byte
}

// Same reports whether key belongs to the current group. Before the first group it is false.
func (g *Grouper) Same(key []byte) bool { return short.Equal(key, g.key) && g.Groups > 0 }

// Start begins the next group, with a copy of key.
func (g *Grouper) Start(key []byte) {
	if g.key == nil {
		g.key = make([]byte, 0, short.Bytes)
	}
	g.key = short.Append(g.key[:0], key)
	g.Groups++
}

// Key returns the key of the current group. It lasts until the next Start.
func (g *Grouper) Key() []byte { return g.key }
