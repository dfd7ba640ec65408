//go:build !purego

#include "textflag.h"

// Unlike a load, a prefetch does not hold up what follows it. On a 64 MiB table that was three times as fast.
//
// It loads into the second-level cache. Hundreds of prefetches in a row into the first level
// left most of the misses to the loads that followed, on Zen 4.

// func prefetch(base unsafe.Pointer, offsets []uint32, size, last uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-48
	MOVQ base+0(FP), DI
	MOVQ offsets_base+8(FP), SI
	MOVQ offsets_len+16(FP), CX
	MOVQ size+32(FP), BX
	MOVQ last+40(FP), DX
	ADDQ DI, DX
	JMP  check

next:
	MOVL       (SI), AX
	IMULQ      BX, AX
	PREFETCHT1 (DI)(AX*1)
	PREFETCHT1 (DX)(AX*1)
	ADDQ       $4, SI

check:
	SUBQ $1, CX
	JGE  next
	RET
