//go:build bench

package main

import (
	"math/rand/v2"
	"strconv"
)

const hexDigits = "0123456789abcdef"

// phonePrefixes are fifty of China's mobile prefixes, which makes 500,000
// seven-digit ones. Keys are spread evenly over them.
var phonePrefixes = [...]uint64{
	130, 131, 132, 133, 134, 135, 136, 137, 138, 139, 147, 150, 151, 152, 153, 155, 156,
	157, 158, 159, 162, 165, 166, 167, 170, 171, 172, 173, 175, 176, 177, 178, 180, 181,
	182, 183, 184, 185, 186, 187, 188, 189, 190, 191, 193, 195, 196, 197, 198, 199,
}

// evenKeys draws key numbers so that the rows hold exactly that many distinct
// ones. Plain random draws would miss a third of 8.5 million keys in 10 million
// rows. With too few rows for the keys, 85% of the rows get a key of their own.
func evenKeys(r *rand.Rand, keys, rows int) func() uint64 {
	keys = max(1, min(keys, rows*85/100))
	unused := keys
	return func() uint64 {
		rows--
		if r.IntN(rows+1) < unused {
			unused--
			return uint64(unused)
		}
		return uint64(r.IntN(keys))
	}
}

// keyNames is a seed that turns key numbers into keys, with no table.
type keyNames uint64

// hash is the SplitMix64 finalizer, with one stream of values per round.
func (k keyNames) hash(n, round uint64) uint64 {
	x := uint64(k) + (n<<3|round)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// scramble permutes the numbers below 10^8 with a Feistel network. Multiplying
// would do it too, but leaves a pattern that flatters some hash functions.
func (k keyNames) scramble(n uint64) uint64 {
	left, right := n/10_000, n%10_000
	for round := range uint64(4) {
		left, right = right, (left+k.hash(right, round)%10_000)%10_000
	}
	return left*10_000 + right
}

func (k keyNames) phone(n uint64) uint64 {
	return phonePrefixes[k.hash(n, 4)%uint64(len(phonePrefixes))]*100_000_000 + k.scramble(n)
}

func (k keyNames) appendPhone(b []byte, n uint64) []byte {
	return strconv.AppendUint(b, k.phone(n), 10)
}

// appendDigest appends 40 hexadecimal digits, like a hashed subscriber ID.
func (k keyNames) appendDigest(b []byte, n uint64) []byte {
	for round := range uint64(4) {
		for i, x := 0, k.hash(n, round); i < 10; i, x = i+1, x>>4 {
			b = append(b, hexDigits[x&15])
		}
	}
	return b
}

var urlSections = [...]string{"books", "bookcases", "electronics/audio", "electronics/phones", "garden", "toys"}

// appendURL appends a URL whose first 41 bytes are those of every other.
func (k keyNames) appendURL(b []byte, n uint64) []byte {
	b = append(b, "https://www.example.com/catalog/products/"...)
	b = append(b, urlSections[k.hash(n, 4)%uint64(len(urlSections))]...)
	return strconv.AppendUint(append(b, "/item-"...), k.scramble(n), 10)
}
