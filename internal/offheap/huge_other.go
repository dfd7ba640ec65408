//go:build !linux

package offheap

func useHugePages(_ []byte, _, _ int) {}
