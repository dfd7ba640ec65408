package rules

import (
	"regexp"
	"strings"
	"sync"
)

// The words of which people make the names of the two columns.
const (
	prefixWords = `prefix|prefixes|号段|前缀`
	keyWords    = prefixWords + `|key|keys|pattern|键`
	groupWords  = `group|partition|part|reducer|bucket|shard|file|folder|output|target|destination|分?组|分区`
	columnWords = keyWords + `|` + groupWords +
		`|rule|match|range|start|from|to|code|id|iso2?|iso3|alpha[23]|word|value|name|label|category|class|type` +
		`|phone|mobile|msisdn|number|segment|country|nation|city|state|province|region|area|zone|continent|carrier|operator|isp` +
		`|手机|号码|代码|国家|省份?|城市|地区|区域|归属地|运营商|名称?|类型`
)

var (
	columnName = lazyPattern(`^((` + columnWords + `)[ _.*-]*)+$`)
	prefixName = lazyPattern(prefixWords)
	keyName    = lazyPattern(keyWords)
	groupName  = lazyPattern(groupWords)
)

// lazyPattern compiles on first use, since a wrapper starts once for each task.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) })
}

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

// namesGroupFirst reports whether a header has its two columns the wrong way round.
func (l line) namesGroupFirst() bool {
	names := func(pattern *regexp.Regexp, column int) bool {
		return isColumnName(l.cells[column]) && pattern.MatchString(l.cells[column]) && !pattern.MatchString(l.cells[1-column])
	}
	return len(l.cells) == 2 && (names(keyName(), 1) || names(groupName(), 0))
}
