//go:build !amd64 || purego

package lines

func (x *Index) markVectors(byte) int { return 0 }
