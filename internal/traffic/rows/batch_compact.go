package rows

import (
	"sync"

	"keyroute/internal/engine/tally"
	"keyroute/internal/routing/rules"
	"keyroute/internal/text/decimal"
	"keyroute/internal/text/phone"
	"keyroute/internal/traffic/period"
)

// CompactKeys writes the keys of the common reports as 15 digits, because summing
// and sorting a key of digits takes a third of the time that a text key does.
//
//	ten digits    the mobile number without its leading 1, or the rank of the group's name
//	five digits   the period, counted so that the first one read is in the middle
//
// Compact keys sort as their text does. Other phone numbers do not fit, nor do
// times that lie years from the first, so those rows keep their text keys.
type CompactKeys struct {
	options *Options
	mobiles *rules.MobileIndex // nil unless the keys are groups

	chooseOrigin sync.Once
	origin       period.Period // the period that is written 00000
}

const (
	periodSlots = 100_000

	// The places of the parts in decimal.Key.Padded.
	headUnit   = 1e6
	periodUnit = 10
	leadingOne = 1e15 // of a mobile number
	phoneUnit  = 1e5  // of a mobile number's last digit
)

// NewCompactKeys returns nil if the options give keys that need no compacting, or that do not fit.
func NewCompactKeys(o *Options) *CompactKeys {
	if o.TextKey || len(o.Keys) > 1 || !o.rebuildsKeys() {
		return nil
	}
	c := &CompactKeys{options: o}
	if o.ByGroup != nil {
		c.mobiles = o.ByGroup.rules.NewMobileIndex()
	}
	return c
}

// keyPacker is one Scanner's buffers for compact keys.
type keyPacker struct {
	packed  tally.Batch
	groups  []int32
	misfits []int
	rest    batch
}

// pack divides a batch into rows with compact keys and the rest. Both last until the next call.
func (p *keyPacker) pack(c *CompactKeys, b *batch) (packed *tally.Batch, rest *batch) {
	keys := resize(p.packed.Digits, b.size)
	if c.mobiles != nil {
		p.packGroups(c, b.phones, keys)
	} else {
		packMobiles(b.phones, keys)
	}
	if len(b.periods) > 0 {
		c.packPeriods(b.periods, keys)
	}

	p.misfits = p.misfits[:0]
	for row, key := range keys {
		if key == 0 {
			p.misfits = append(p.misfits, row)
		}
	}
	p.rest.reset(c.options, len(p.misfits))
	if len(p.misfits) > 0 {
		for i, row := range p.misfits {
			p.rest.copyRow(i, b, row)
		}
		keys = without(keys, p.misfits)
		b.drop(p.misfits)
	}
	p.packed.Digits, p.packed.Values = keys, b.values
	return &p.packed, &p.rest
}

func (p *keyPacker) packGroups(c *CompactKeys, phones, keys []decimal.Key) {
	p.groups = resize(p.groups, len(phones))
	c.mobiles.Partition(phones, p.groups)
	for row, group := range p.groups {
		keys[row] = decimal.KeyOf(uint64(c.options.ByGroup.ranks[group])*headUnit, decimal.MaxKeyDigits)
	}
}

// packMobiles sets a key to 0 if its phone number does not fit.
func packMobiles(phones, keys []decimal.Key) {
	for row, number := range phones {
		keys[row] = 0
		if tail := number.Padded() - leadingOne; tail < leadingOne && number.Len() == phone.MobileDigits {
			keys[row] = decimal.KeyOf(tail*(headUnit/phoneUnit), decimal.MaxKeyDigits)
		}
	}
}

// packPeriods adds its period to each key, or sets the key to 0 if that does not fit.
func (c *CompactKeys) packPeriods(periods []period.Period, keys []decimal.Key) {
	hours := uint32(c.options.Per.Hours())
	c.chooseOrigin.Do(func() { c.origin = periods[0] - period.Period(periodSlots/2*hours) })
	for row, p := range periods {
		slot := uint32(p-c.origin) / hours // a period before the origin wraps around, and so does not fit
		if slot >= periodSlots || keys[row] == 0 {
			keys[row] = 0
		} else {
			keys[row] = decimal.KeyOf(keys[row].Padded()+uint64(slot)*periodUnit, decimal.MaxKeyDigits)
		}
	}
}

// Expander turns compact keys back into text. It is for one goroutine.
type Expander struct {
	compact *CompactKeys
	builder keyBuilder
	batch   batch
	one     tally.Batch
}

// NewExpander returns an Expander of keys that c has packed.
func (c *CompactKeys) NewExpander() *Expander {
	return &Expander{compact: c, builder: keyBuilder{Options: c.options, clock: period.NewClock(c.options.Per, period.Reading{})}}
}

// Expand returns the same rows with text keys, which last until the next call.
func (e *Expander) Expand(packed *tally.Batch) *tally.Batch {
	c, b, k := e.compact, &e.batch, &e.builder
	if groups := c.options.ByGroup; groups != nil {
		k.keys = resize(k.keys, len(packed.Digits))
		for row, key := range packed.Digits {
			k.keys[row] = groups.names[key.Padded()/headUnit]
		}
	} else {
		b.phones = resize(b.phones, len(packed.Digits))
		for row, key := range packed.Digits {
			b.phones[row] = decimal.KeyOf(leadingOne+key.Padded()/headUnit*phoneUnit, phone.MobileDigits)
		}
		k.startWithPhones(b.phones)
	}
	if c.options.Per != "" {
		hours := uint64(c.options.Per.Hours())
		b.periods = resize(b.periods, len(packed.Digits))
		for row, key := range packed.Digits {
			b.periods[row] = c.origin + period.Period(key.Padded()%headUnit/periodUnit*hours)
		}
		k.join(nil, b.periods)
	}
	k.out.Texts, k.out.Values = k.keys, packed.Values
	return &k.out
}

// ExpandKey is Expand for the digits of one key.
func (e *Expander) ExpandKey(digits []byte) []byte {
	e.one.Digits = append(e.one.Digits[:0], decimal.ParseKey(digits))
	return e.Expand(&e.one).Texts[0]
}
