package streaming

import (
	"hash/maphash"
	"sync"

	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

// keyWatch notices a combiner that writes a key which it was not given.
type keyWatch struct {
	mu       sync.Mutex
	invented string
}

// around returns combine(in), watched if w is not nil.
func (w *keyWatch) around(combine func(blocks) blocks, in blocks, records int64, inSeparator string, cut lines.KeyCut) blocks {
	if w == nil {
		return combine(in)
	}
	// Only the first field is compared, which is the same however many of them make the key.
	// The keys given are kept as a Bloom filter, which can miss an invented key but never blames a true one.
	seed, given := maphash.MakeSeed(), make([]byte, min(1<<12+8*records, 4<<20))
	place := func(key []byte) (*byte, byte) {
		hash := maphash.Bytes(seed, key)
		return &given[hash>>6%uint64(len(given))], 1<<(hash&7) | 1<<(hash>>3&7)
	}
	watch := func(source blocks, separator string, see func(key []byte)) blocks {
		return func(use func([]byte) error) error {
			return source(func(block []byte) error {
				w.mu.Lock()
				for line := range lines.All(block) {
					line = line[:lines.KeyCut{Separator: separator}.KeyLength(line)]
					see(line[:lines.KeyCut{Separator: cut.Separator}.KeyLength(line)])
				}
				w.mu.Unlock()
				return use(block)
			})
		}
	}
	in = watch(in, inSeparator, func(key []byte) {
		bits, mask := place(key)
		*bits |= mask
	})
	return watch(combine(in), inSeparator, func(key []byte) {
		if bits, mask := place(key); w.invented == "" && *bits&mask != mask {
			w.invented = quote.Excerpt(key)
		}
	})
}
