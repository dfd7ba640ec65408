//go:build !purego

#include "textflag.h"

// A loop per set bit would mispredict once a chunk. Instead, a fixed number of
// entries is stored whatever the mask holds, and the count moves by the true number.

// MARK stores the offset of the lowest bit of R10, and clears that bit.
#define MARK(slot) \
	TZCNTQ R10, AX; \
	ADDL   R8, AX; \
	MOVL   AX, slot(R12); \
	BLSRQ  R10, R10

// END stores which mark the lowest bit of R9 is, and clears that bit.
#define END(slot) \
	BLSMSKQ R9, AX; \
	ANDQ    R10, AX; \
	POPCNTQ AX, AX; \
	ADDL    BX, AX; \
	MOVL    AX, slot(R12); \
	BLSRQ   R9, R9

// MATCH sets a bit of mask for each byte of Y0:Y1 that equals the bytes of wanted.
#define MATCH(wanted, mask) \
	VPCMPEQB  wanted, Y0, Y2; \
	VPCMPEQB  wanted, Y1, Y3; \
	VPMOVMSKB Y2, mask; \
	VPMOVMSKB Y3, AX; \
	SHLQ      $32, AX; \
	ORQ       AX, mask

// func markAVX2(text *byte, size int, separator byte, marks, ends *int32) (markCount, endCount int)
TEXT ·markAVX2(SB), NOSPLIT, $0-56
	MOVQ         text+0(FP), SI
	MOVQ         size+8(FP), CX
	MOVBLZX      separator+16(FP), AX
	VMOVD        AX, X4
	VPBROADCASTB X4, Y4
	MOVL         $10, AX
	VMOVD        AX, X5
	VPBROADCASTB X5, Y5
	MOVQ         marks+24(FP), DI
	MOVQ         ends+32(FP), DX
	XORL         R8, R8            // offset of the chunk
	XORL         BX, BX            // index of the last mark
	XORL         R11, R11          // number of ends

chunk:
	VMOVDQU (SI)(R8*1), Y0
	VMOVDQU 32(SI)(R8*1), Y1
	MATCH(Y5, R9)
	MATCH(Y4, R10)
	ORQ     R9, R10

	LEAQ    (DX)(R11*4), R12
	POPCNTQ R9, AX
	ADDQ    AX, R11
	END(0)
	JZ      marks

moreEnds:
	ADDQ $12, R12
	END(-8)
	END(-4)
	END(0)
	JNZ  moreEnds

marks:
	LEAQ    4(DI)(BX*4), R12
	POPCNTQ R10, AX
	ADDQ    AX, BX

moreMarks:
	MARK(0)
	MARK(4)
	MARK(8)
	MARK(12)
	MARK(16)
	MARK(20)
	MARK(24)
	MARK(28)
	MARK(32)
	MARK(36)
	MARK(40)
	MARK(44)
	LEAQ 48(R12), R12
	JNZ  moreMarks

	ADDQ $64, R8
	CMPQ R8, CX
	JB   chunk

	INCQ BX
	MOVQ BX, markCount+40(FP)
	MOVQ R11, endCount+48(FP)
	VZEROUPPER
	RET
