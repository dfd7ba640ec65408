package child

import "testing"

func TestPacerPausesOnlyForSmallPieces(t *testing.T) {
	const block = 128 << 10
	type move struct{ size, wanted int }
	for name, c := range map[string]struct {
		moves   []move
		repeats int
		pauses  bool
	}{
		"a script":                          {[]move{{8 << 10, block}}, 20, true},
		"a short task":                      {[]move{{8 << 10, block}}, 8, false},
		"large pieces":                      {[]move{{64 << 10, block}}, 1000, false},
		"large pieces that span two blocks": {[]move{{block - 4096, block - 4096}, {4096, block}}, 1000, false},
		"small writes that all fit":         {[]move{{100, 100}}, 1000, false},
	} {
		p, paused := newPacer(defaultPipeSize), false
		for range c.repeats {
			for _, m := range c.moves {
				paused = p.moved(m.size, m.wanted) > 0 || paused
			}
		}
		if paused != c.pauses {
			t.Errorf("%s: paused is %v", name, paused)
		}
	}
}
