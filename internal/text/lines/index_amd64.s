//go:build !purego

#include "textflag.h"

// A loop per set bit would mispredict once a chunk. Instead, a fixed number of
// entries is stored whatever the mask holds, and the count moves by the true number.

// MARK stores the offsets of the bits in the lowest byte of R10, and shifts that byte out.
// Clearing one bit at a time, as END does, took 1.5 times as long: each step waits for the last.
#define MARK \
	MOVBLZX   R10B, AX; \
	SHRQ      $8, R10; \
	VPMOVZXBD (R14)(AX*8), Y2; \
	VPADDD    Y6, Y2, Y2; \
	VPADDD    Y7, Y6, Y6; \
	VMOVDQU   Y2, 4(DI)(BX*4); \
	POPCNTL   AX, AX; \
	ADDQ      AX, BX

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

// WATCH adds to Y9 the bytes of text that are in the ByteSet in Y8.
#define WATCH(text) \
	VPSHUFB  text, Y8, Y2; \
	VPCMPEQB text, Y2, Y2; \
	VPOR     Y2, Y9, Y9

// func findAVX2(text *byte, size int, wanted byte, found *byteMask)
TEXT ·findAVX2(SB), NOSPLIT, $0-32
	MOVQ         text+0(FP), SI
	MOVQ         size+8(FP), CX
	MOVBLZX      wanted+16(FP), AX
	VMOVD        AX, X4
	VPBROADCASTB X4, Y4
	MOVQ         found+24(FP), DI

chunk:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	MATCH(Y4, R9)
	MOVQ    R9, (DI)
	ADDQ    $64, SI
	ADDQ    $8, DI
	SUBQ    $64, CX
	JG      chunk

	VZEROUPPER
	RET

// func markAVX2(text *byte, size int, separator byte, marks, ends *int32, ignored *byteMask, watched *ByteSet) (markCount, endCount int, hasWatched bool)
TEXT ·markAVX2(SB), NOSPLIT, $0-73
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
	MOVQ         ignored+40(FP), R13
	MOVQ         watched+48(FP), AX
	VBROADCASTI128 (AX), Y8
	VPXOR        Y9, Y9, Y9        // the watched bytes so far
	LEAQ         ·bitOffsets(SB), R14
	MOVL         $8, AX
	VMOVD        AX, X7
	VPBROADCASTD X7, Y7
	VPXOR        Y6, Y6, Y6        // offset of the next eight bytes, in every lane
	XORL         R8, R8            // offset of the chunk
	XORL         BX, BX            // index of the last mark
	XORL         R11, R11          // number of ends

chunk:
	VMOVDQU (SI)(R8*1), Y0
	VMOVDQU 32(SI)(R8*1), Y1
	WATCH(Y0)
	WATCH(Y1)
	MATCH(Y5, R9)
	MATCH(Y4, R10)
	MOVQ    (R13), AX
	ADDQ    $8, R13
	ANDNQ   R10, AX, R10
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
	MARK
	MARK
	MARK
	MARK
	MARK
	MARK
	MARK
	MARK

	ADDQ $64, R8
	CMPQ R8, CX
	JB   chunk

	VPTEST Y9, Y9
	SETNE  hasWatched+72(FP)
	INCQ BX
	MOVQ BX, markCount+56(FP)
	MOVQ R11, endCount+64(FP)
	VZEROUPPER
	RET

// SPREAD stores base plus the position of each bit of K1 at R12, as dwords, given their number in AX.
// Clearing Z1 breaks a false dependency on AMD processors, which would cost two thirds of the speed.
#define SPREAD(base, again) \
	VPXOR         X1, X1, X1; \
	VPCOMPRESSB.Z Z6, K1, Z1; \
again: \
	VPMOVZXBD     X1, Z2; \
	VPADDD        base, Z2, Z2; \
	VMOVDQU32     Z2, (R12); \
	VALIGND       $4, Z1, Z1, Z1; \
	ADDQ          $64, R12; \
	SUBQ          $16, AX; \
	JG            again

DATA positions<>+0(SB)/8, $0x0706050403020100
DATA positions<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA positions<>+16(SB)/8, $0x1716151413121110
DATA positions<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA positions<>+32(SB)/8, $0x2726252423222120
DATA positions<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA positions<>+48(SB)/8, $0x3736353433323130
DATA positions<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL positions<>(SB), RODATA|NOPTR, $64

// func markAVX512(text *byte, size int, separator byte, marks, ends *int32, ignored *byteMask, watched *ByteSet) (markCount, endCount int, hasWatched bool)
TEXT ·markAVX512(SB), NOSPLIT, $0-73
	MOVQ         text+0(FP), SI
	MOVQ         size+8(FP), CX
	MOVBLZX      separator+16(FP), AX
	VPBROADCASTB AX, Z4
	MOVL         $10, AX
	VPBROADCASTB AX, Z5
	VMOVDQU8     positions<>(SB), Z6
	MOVQ         marks+24(FP), DI
	MOVQ         ends+32(FP), DX
	MOVQ         ignored+40(FP), R13
	MOVQ         watched+48(FP), AX
	VBROADCASTI32X4 (AX), Z7
	KXNORQ       K4, K4, K4         // the lanes that have had no watched byte
	XORL         R8, R8             // offset of the chunk
	MOVL         $1, BX             // number of marks
	XORL         R11, R11           // number of ends

chunk:
	VMOVDQU8 (SI)(R8*1), Z0
	VPSHUFB  Z0, Z7, Z8
	VPCMPB   $4, Z8, Z0, K4, K4 // not equal
	VPCMPEQB Z5, Z0, K2
	VPCMPEQB Z4, Z0, K3
	KMOVQ    K2, R9
	KMOVQ    K3, R10
	MOVQ     (R13), AX
	ADDQ     $8, R13
	ANDNQ    R10, AX, R10
	ORQ      R9, R10

	PEXTQ        R10, R9, R9 // which of the chunk's marks are ends
	KMOVQ        R9, K1
	VPBROADCASTD BX, Z3
	LEAQ         (DX)(R11*4), R12
	POPCNTQ      R9, AX
	ADDQ         AX, R11
	SPREAD(Z3, moreEnds)

	KMOVQ        R10, K1
	VPBROADCASTD R8, Z3
	LEAQ         (DI)(BX*4), R12
	POPCNTQ      R10, AX
	ADDQ         AX, BX
	SPREAD(Z3, moreMarks)

	ADDQ $64, R8
	CMPQ R8, CX
	JB   chunk

	KORTESTQ K4, K4
	SETCC    hasWatched+72(FP)
	MOVQ BX, markCount+56(FP)
	MOVQ R11, endCount+64(FP)
	VZEROUPPER
	RET
