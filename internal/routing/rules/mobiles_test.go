package rules

import (
	"fmt"
	"strings"
	"testing"

	"keyroute/internal/text/decimal"
)

func TestMobileIndexAgreesWithPartition(t *testing.T) {
	text := "1,one\n138,short\n1380001,seven\n13800021,eight\n0013,foreign\n"
	for i := range 300 { // more groups than a byte can number
		text += fmt.Sprintf("139%04d,g%d\n", i, i)
	}
	r, err := Parse("rules", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	phones := []string{"1380001", "13800010000", "13800020000", "13800021000", "13900010000", "13902990000", "19999999999", "20000000", "0013055550100"}
	index, groups := r.NewMobileIndex(), make([]int32, 1)
	for _, phone := range phones {
		index.Partition([]decimal.Key{decimal.ParseKey([]byte(phone))}, groups)
		if want := r.Partition([]byte(phone)); int(groups[0]) != want {
			t.Errorf("%s: got group %d, want %d", phone, groups[0], want)
		}
	}
}
