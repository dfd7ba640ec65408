//go:build !purego

#include "textflag.h"

// Both kernels do what Parse and parseKey do, to four words at once.

#define FILL(value, vector) \
	MOVQ         $value, AX; \
	VMOVQ        AX, X0; \
	VPBROADCASTQ X0, vector

#define CONSTANTS \
	FILL(0x3030303030303030, Y8); \
	FILL(0x0909090909090909, Y9); \
	FILL(0x010a010a010a010a, Y10); \
	FILL(0x0001006400010064, Y11); \
	FILL(10000, Y12); \
	FILL(64, Y13); \
	VPXOR Y7, Y7, Y7

// LOAD puts the first eight bytes of four spans in Y0 and the next eight in Y1, as
// digits, and their lengths in Y2.
#define LOAD \
	MOVL        (BX), AX; \
	MOVL        8(BX), DX; \
	MOVL        16(BX), R8; \
	MOVL        24(BX), R9; \
	VMOVDQU     (SI)(AX*1), X2; \
	VMOVDQU     (SI)(DX*1), X3; \
	VINSERTI128 $1, (SI)(R8*1), Y2, Y2; \
	VINSERTI128 $1, (SI)(R9*1), Y3, Y3; \
	VPXOR       Y8, Y2, Y2; \
	VPXOR       Y8, Y3, Y3; \
	VPUNPCKLQDQ Y3, Y2, Y0; \
	VPUNPCKHQDQ Y3, Y2, Y1; \
	VMOVDQU     (BX), Y2; \
	VPSRLQ      $32, Y2, Y2

#define JOIN(words) \
	VPMADDUBSW Y10, words, words; \
	VPMADDWD   Y11, words, words; \
	VPSRLQ     $32, words, Y5; \
	VPMULUDQ   Y12, words, words; \
	VPADDQ     Y5, words, words

// FAILED sets Y4 to all ones, which is NoValue, where it or Y2 is not zero. Y6 gathers those.
#define FAILED \
	VPOR     Y2, Y4, Y4; \
	VPCMPEQQ Y7, Y4, Y4; \
	VPCMPEQQ Y7, Y4, Y4; \
	VPOR     Y4, Y6, Y6

#define NEXT(loop) \
	VMOVDQU Y0, (DI); \
	ADDQ    $32, BX; \
	ADDQ    $32, DI; \
	SUBQ    $4, CX; \
	JG      loop

// func valuesAVX2(text *byte, spans *Span, count int, values *uint64) (ok bool)
TEXT ·valuesAVX2(SB), NOSPLIT, $0-33
	MOVQ  text+0(FP), SI
	MOVQ  spans+8(FP), BX
	MOVQ  count+16(FP), CX
	MOVQ  values+24(FP), DI
	CONSTANTS
	FILL(100000000, Y14)
	VPXOR Y6, Y6, Y6 // any that failed

	// Most columns hold up to eight digits, which take half the work. The first longer span ends this loop.
short:
	LOAD
	VPSLLQ    $3, Y2, Y3
	VPSUBQ    Y3, Y13, Y3 // the bits to shift out: 0 to 56 for a length of 8 to 1
	VMOVMSKPD Y3, AX
	TESTL     AX, AX
	JNZ       long
	VPSLLVQ   Y3, Y0, Y0
	VPSRLQ    $6, Y3, Y2
	VPSUBUSB  Y9, Y0, Y4
	FAILED
	JOIN(Y0)
	VPOR      Y4, Y0, Y0
	NEXT(short)
	JMP       done

long:
	LOAD

	// Shift the sixteen bytes so that the last digit ends Y1. A count outside 0 to 63 gives zero.
	VPSLLQ   $3, Y2, Y2
	VPSUBQ   Y2, Y13, Y3 // 64 less the length in bits
	VPADDQ   Y3, Y13, Y4 // 128 less it: 0 to 120 for a length of 16 to 1
	VPSUBQ   Y13, Y2, Y2
	VPSLLVQ  Y4, Y1, Y1
	VPSRLVQ  Y2, Y0, Y2
	VPSLLVQ  Y3, Y0, Y3
	VPSLLVQ  Y4, Y0, Y0
	VPOR     Y2, Y1, Y1
	VPOR     Y3, Y1, Y1

	VPSRLQ   $7, Y4, Y2
	VPMAXUB  Y0, Y1, Y4
	VPSUBUSB Y9, Y4, Y4
	FAILED
	JOIN(Y0)
	JOIN(Y1)
	VPMULUDQ Y14, Y0, Y0
	VPADDQ   Y1, Y0, Y0
	VPOR     Y4, Y0, Y0
	NEXT(long)

done:
	VPTEST Y6, Y6
	SETEQ  ok+32(FP)
	VZEROUPPER
	RET

// func keysAVX2(text *byte, spans *Span, count int, keys *Key)
TEXT ·keysAVX2(SB), NOSPLIT, $0-32
	MOVQ     text+0(FP), SI
	MOVQ     spans+8(FP), BX
	MOVQ     count+16(FP), CX
	MOVQ     keys+24(FP), DI
	CONSTANTS
	FILL(100000000, Y14)
	VPCMPEQQ Y6, Y6, Y6

keys:
	LOAD
	VPSLLQ   $3, Y2, Y3
	VPSLLVQ  Y3, Y6, Y4
	VPANDN   Y0, Y4, Y0  // drop what follows the span
	VPSUBUSW Y13, Y3, Y3
	VPSLLVQ  Y3, Y6, Y4
	VPANDN   Y1, Y4, Y1
	VPMAXUB  Y0, Y1, Y4
	VPSUBUSB Y9, Y4, Y4
	VPSRLQ   $4, Y2, Y3
	VPOR     Y3, Y4, Y4
	VPCMPEQQ Y7, Y4, Y4  // all ones where there are only digits, and under 16
	JOIN(Y0)
	JOIN(Y1)
	VPMULUDQ Y14, Y0, Y0
	VPADDQ   Y1, Y0, Y0
	VPSLLQ   $4, Y0, Y0
	VPOR     Y2, Y0, Y0
	VPAND    Y4, Y0, Y0
	NEXT(keys)

	VZEROUPPER
	RET
