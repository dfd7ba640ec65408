package streaming

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"keyroute/internal/engine/record"
	"keyroute/internal/hadoop/jobconf"
	"keyroute/internal/hadoop/route"
	"keyroute/internal/text/lines"
	"keyroute/internal/text/quote"
)

const shownKeyLength = 160

// heavyKeys finds the keys that have the most records in one reducer's input.
type heavyKeys struct {
	// ignores is the size up to which a group need not be added.
	ignores  int64
	top      []record.Key
	routed   bool
	keyRange string

	// A secondary sort partitions by the first fields of the key. What weighs on its reducer is their value.
	partitionCut *lines.KeyCut
	current      []byte
	records      int64
}

func newHeavyKeys(job *jobconf.Job) *heavyKeys {
	h := &heavyKeys{routed: job.Mapper != nil && job.Mapper.Wrapper == route.Routes}
	if fields := job.Fields; fields != nil && len(fields.Ranges) > 0 && fields.LastField() < job.Cut.Fields {
		h.partitionCut = &lines.KeyCut{Separator: fields.Separator, Fields: fields.LastField()}
	}
	return h
}

// add takes the next group of records.
func (h *heavyKeys) add(key []byte, records int64) {
	if h.partitionCut == nil {
		h.rank(key, records)
		if len(h.top) == record.HeavyKeysKept {
			h.ignores = h.top[record.HeavyKeysKept-1].Records
		}
		return
	}
	if start := key[:h.partitionCut.KeyLength(key)]; !route.IsField(start) { // which would name only the reducer
		key = start
	}
	if !bytes.Equal(key, h.current) {
		h.rank(h.current, h.records)
		h.current, h.records = append(h.current[:0], key...), 0
	}
	h.records += records
}

func (h *heavyKeys) rank(key []byte, records int64) {
	place := len(h.top)
	for place > 0 && h.top[place-1].Records < records {
		place--
	}
	if records == 0 || place == record.HeavyKeysKept {
		return
	}
	if h.routed && route.Starts(key) {
		key = key[route.Length:]
	}
	shown := quote.Line(string(key[:min(len(key), shownKeyLength)]))
	h.top = slices.Insert(h.top[:min(len(h.top), record.HeavyKeysKept-1)], place, record.Key{Key: shown, Records: records, Range: h.keyRange})
}

// list returns the keys, the heaviest first, once all have been added.
func (h *heavyKeys) list() []record.Key {
	h.rank(h.current, h.records)
	return h.top
}

// describeSkew warns of a reducer that got far more records than the others, or returns "".
func describeSkew(ran *record.Job) string {
	heaviest, sum := ran.Phases.Reduce.Busiest, ran.Phases.Reduce.RecordsIn
	// A few records are always uneven. Two reducers cannot reach twice the mean, so the heaviest is set against the others.
	records, others := heaviest.RecordsIn, int64(ran.Phases.Reduce.Tasks-1)
	if records < 100 || records*others <= 3*(sum-records) {
		return ""
	}
	key := heaviest.HeavyKeys[0]
	cause := fmt.Sprintf("the key \"%s\" has %s of them", key.Key, humanize.Comma(key.Records))
	if key.Records < records/4 {
		cause = "no one key is the cause, so look at the partitioner; at most, " + cause
	}
	return fmt.Sprintf("heavy skew: reducer %d got %d%% of the records, and a cluster would wait for it: %s", heaviest.Number, 100*records/sum, cause)
}
