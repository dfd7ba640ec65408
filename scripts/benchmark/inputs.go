//go:build bench

package main

// The inputs that several tables of workloads use. An input is kept under its name, so it must have one definition.

const million = 1_000_000

func millionKeyLog(rows int) []input {
	return []input{{name: "log-1m", rows: rows, rowsOf: logShape{keys: million}.rowsOf}}
}

func manyKeyLog(rows int) []input {
	return []input{{name: "log-8m", rows: rows, rowsOf: logShape{keys: 8_500_000}.rowsOf}}
}

func shortPairs(rows int) []input {
	return []input{{name: "pairs", rows: rows, rowsOf: pairShape{keys: million}.rowsOf}}
}

func prefixRules() []input {
	return []input{{name: "rules-500k", rows: len(phonePrefixes) * 10_000, rowsOf: provinceRules}}
}
