//go:build !amd64 || purego

package lines

func (x *Index) markVectors(byte, *byteMask, *ByteSet) int { return 0 }

func (m *byteMask) findVectors([]byte, byte) int { return 0 }
