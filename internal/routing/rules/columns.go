package rules

import (
	"regexp"
	"strings"
	"sync"
)

// The words of which people make the names of the two columns.
const (
	prefixWords = `prefix|prefixes|号段|前缀`
	columnWords = prefixWords + `|key|keys|pattern|rule|match|range|start|from|to|code|id|iso2?|iso3|alpha[23]|word|value` +
		`|phone|mobile|msisdn|number|segment|country|nation|city|state|province|region|area|zone|continent|carrier|operator|isp` +
		`|group|partition|part|reducer|bucket|shard|file|folder|output|target|destination|name|label|category|class|type` +
		`|手机|号码|键|代码|国家|省份?|城市|地区|区域|归属地|运营商|分?组|分区|名称?|类型`
)

// Compiled on first use, since a wrapper starts once for each task and most files have no header.
var (
	columnName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:(?:` + columnWords + `)[ _.*-]*)+$`) })
	prefixName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + prefixWords) })
)

func isColumnName(cell string) bool {
	const longest = 40
	return len(cell) <= longest && columnName().MatchString(strings.TrimSpace(cell))
}

func namesPrefixes(cell string) bool { return prefixName().MatchString(cell) }

func (l line) namesBothColumns() bool {
	return len(l.cells) == 2 && isColumnName(l.cells[0]) && isColumnName(l.cells[1])
}

func (l line) namesAColumn() bool {
	return len(l.cells) >= 2 && (isColumnName(l.cells[0]) || isColumnName(l.cells[1]))
}
