//go:build !noasm

#include "textflag.h"

#define ROW(address, low, high) \
	VBROADCASTSS address, Y14; \
	VFMADD231PS  Y12, Y14, low; \
	VFMADD231PS  Y13, Y14, high

#define STORE(low, high) \
	VMOVUPS low, (AX); \
	VMOVUPS high, 32(AX); \
	ADDQ    R13, AX; \
	DECQ    CX; \
	JZ      stored

#define ADD(low, high) \
	VADDPS (AX), low, low; \
	VADDPS 32(AX), high, high; \
	STORE(low, high)

// panelAVX2 adds or stores up to six rows of a product, sixteen columns at a time.
TEXT ·panelAVX2(SB), NOSPLIT, $0-65
	MOVQ offsets+24(FP), AX
	MOVQ 8(AX), R8
	MOVQ 16(AX), R9
	MOVQ 24(AX), R10
	MOVQ 32(AX), R11
	MOVQ 40(AX), R12
	MOVQ step+32(FP), DX
	MOVQ n+56(FP), R13
	SHLQ $2, R13
	XORQ DI, DI

columns:
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7
	VXORPS Y8, Y8, Y8
	VXORPS Y9, Y9, Y9
	VXORPS Y10, Y10, Y10
	VXORPS Y11, Y11, Y11
	MOVQ   a+8(FP), SI
	MOVQ   b+16(FP), BX
	ADDQ   DI, BX
	MOVQ   k+48(FP), CX
	PCALIGN $32

depth:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	ROW((SI), Y0, Y1)
	ROW((SI)(R8*1), Y2, Y3)
	ROW((SI)(R9*1), Y4, Y5)
	ROW((SI)(R10*1), Y6, Y7)
	ROW((SI)(R11*1), Y8, Y9)
	ROW((SI)(R12*1), Y10, Y11)
	ADDQ DX, SI
	ADDQ R13, BX
	DECQ CX
	JNZ  depth

	MOVQ c+0(FP), AX
	ADDQ DI, AX
	MOVQ rows+40(FP), CX
	CMPB add+64(FP), $0
	JEQ  overwrite
	ADD(Y0, Y1)
	ADD(Y2, Y3)
	ADD(Y4, Y5)
	ADD(Y6, Y7)
	ADD(Y8, Y9)
	ADD(Y10, Y11)

overwrite:
	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	STORE(Y8, Y9)
	STORE(Y10, Y11)

stored:
	ADDQ $64, DI
	CMPQ DI, R13
	JLT  columns
	VZEROUPPER
	RET

TEXT ·axpyAVX2(SB), NOSPLIT, $0-28
	MOVQ         y+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSS alpha+24(FP), Y0

loop:
	VMOVUPS     (DI), Y1
	VMOVUPS     32(DI), Y2
	VFMADD231PS (SI), Y0, Y1
	VFMADD231PS 32(SI), Y0, Y2
	VMOVUPS     Y1, (DI)
	VMOVUPS     Y2, 32(DI)
	ADDQ        $64, SI
	ADDQ        $64, DI
	SUBQ        $16, CX
	JNZ         loop
	VZEROUPPER
	RET

TEXT ·dotAVX2(SB), NOSPLIT, $0-28
	MOVQ   x+0(FP), DI
	MOVQ   y+8(FP), SI
	MOVQ   n+16(FP), CX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1

loop:
	VMOVUPS     (DI), Y2
	VMOVUPS     32(DI), Y3
	VFMADD231PS (SI), Y2, Y0
	VFMADD231PS 32(SI), Y3, Y1
	ADDQ        $64, SI
	ADDQ        $64, DI
	SUBQ        $16, CX
	JNZ         loop
	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VZEROUPPER
	MOVSS        X0, ret+24(FP)
	RET

TEXT ·reluAVX2(SB), NOSPLIT, $0-16
	MOVQ   x+0(FP), DI
	MOVQ   n+8(FP), CX
	VXORPS Y0, Y0, Y0

loop:
	VMAXPS  (DI), Y0, Y1
	VMOVUPS Y1, (DI)
	ADDQ    $32, DI
	SUBQ    $8, CX
	JNZ     loop
	VZEROUPPER
	RET

TEXT ·maskAVX2(SB), NOSPLIT, $0-24
	MOVQ   gradient+0(FP), DI
	MOVQ   output+8(FP), SI
	MOVQ   n+16(FP), CX
	VXORPS Y0, Y0, Y0

loop:
	VCMPPS  $1, (SI), Y0, Y1
	VANDPS  (DI), Y1, Y1
	VMOVUPS Y1, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $8, CX
	JNZ     loop
	VZEROUPPER
	RET

// expAVX2 writes x as n*ln(2) + r, sums r's series, and adds n to the exponent.
TEXT ·expAVX2(SB), NOSPLIT, $0-24
	MOVQ         x+0(FP), DI
	MOVQ         n+8(FP), CX
	MOVQ         constants+16(FP), AX
	VBROADCASTSS 0(AX), Y4
	VBROADCASTSS 4(AX), Y5
	VBROADCASTSS 8(AX), Y6
	VBROADCASTSS 12(AX), Y7
	VBROADCASTSS 16(AX), Y8
	VBROADCASTSS 20(AX), Y9
	VBROADCASTSS 24(AX), Y10
	VBROADCASTSS 28(AX), Y11
	VBROADCASTSS 32(AX), Y12
	VBROADCASTSS 36(AX), Y13
	VBROADCASTSS 40(AX), Y14

loop:
	VMAXPS       (DI), Y4, Y0
	VMINPS       Y5, Y0, Y0
	VMULPS       Y6, Y0, Y1
	VROUNDPS     $0, Y1, Y1
	VFNMADD231PS Y7, Y1, Y0
	VFNMADD231PS Y8, Y1, Y0
	VMOVAPS      Y9, Y2
	VFMADD213PS  Y10, Y0, Y2
	VFMADD213PS  Y11, Y0, Y2
	VFMADD213PS  Y12, Y0, Y2
	VFMADD213PS  Y13, Y0, Y2
	VFMADD213PS  Y14, Y0, Y2
	VFMADD213PS  Y14, Y0, Y2
	VCVTPS2DQ    Y1, Y1
	VPSLLD       $23, Y1, Y1
	VPADDD       Y1, Y2, Y2
	VMOVUPS      Y2, (DI)
	ADDQ         $32, DI
	SUBQ         $8, CX
	JNZ          loop
	VZEROUPPER
	RET

TEXT ·adamAVX2(SB), NOSPLIT, $0-52
	MOVQ         weights+0(FP), DI
	MOVQ         gradient+8(FP), SI
	MOVQ         first+16(FP), R8
	MOVQ         second+24(FP), R9
	MOVQ         n+32(FP), CX
	MOVQ         s+40(FP), AX
	VBROADCASTSS 0(AX), Y8
	VBROADCASTSS 4(AX), Y9
	VBROADCASTSS 8(AX), Y10
	VBROADCASTSS 12(AX), Y11
	VBROADCASTSS 16(AX), Y12
	VBROADCASTSS 20(AX), Y13
	VBROADCASTSS tiny+48(FP), Y14
	XORQ         BX, BX

loop:
	VMOVUPS      (SI)(BX*4), Y0
	VFMADD213PS  Y14, Y8, Y0
	VMULPS       Y0, Y0, Y1
	VMOVUPS      (R8)(BX*4), Y2
	VSUBPS       Y0, Y2, Y2
	VFMADD213PS  Y0, Y9, Y2
	VMOVUPS      Y2, (R8)(BX*4)
	VMOVUPS      (R9)(BX*4), Y3
	VSUBPS       Y1, Y3, Y3
	VFMADD213PS  Y1, Y10, Y3
	VMOVUPS      Y3, (R9)(BX*4)
	VSQRTPS      Y3, Y3
	VADDPS       Y11, Y3, Y3
	VDIVPS       Y3, Y2, Y2
	VMULPS       (DI)(BX*4), Y13, Y4
	VFNMADD231PS Y12, Y2, Y4
	VMOVUPS      Y4, (DI)(BX*4)
	ADDQ         $8, BX
	CMPQ         BX, CX
	JLT          loop
	VZEROUPPER
	RET

TEXT ·spreadAVX2(SB), NOSPLIT, $0-64
	MOVQ y+0(FP), R8
	MOVQ x+8(FP), R9
	MOVQ width+16(FP), DX
	SHLQ $2, DX
	MOVQ to+24(FP), R10
	MOVQ from+32(FP), R11
	MOVQ count+40(FP), CX
	MOVQ weights+48(FP), R12
	MOVQ weightStep+56(FP), R13

link:
	MOVWQZX      (R10), DI
	MOVWQZX      (R11), SI
	IMULQ        DX, DI
	IMULQ        DX, SI
	ADDQ         R8, DI
	ADDQ         R9, SI
	VBROADCASTSS (R12), Y0
	XORQ         AX, AX

block:
	VMOVUPS     (DI)(AX*1), Y1
	VMOVUPS     32(DI)(AX*1), Y2
	VFMADD231PS (SI)(AX*1), Y0, Y1
	VFMADD231PS 32(SI)(AX*1), Y0, Y2
	VMOVUPS     Y1, (DI)(AX*1)
	VMOVUPS     Y2, 32(DI)(AX*1)
	ADDQ        $64, AX
	CMPQ        AX, DX
	JLT         block

	ADDQ $4, R10
	ADDQ $4, R11
	ADDQ R13, R12
	DECQ CX
	JNZ  link
	VZEROUPPER
	RET

TEXT ·dotsAVX2(SB), NOSPLIT, $0-48
	MOVQ out+0(FP), R10
	MOVQ first+8(FP), R8
	MOVQ second+16(FP), R9
	MOVQ width+24(FP), DX
	SHLQ $2, DX
	MOVQ links+32(FP), R11
	MOVQ count+40(FP), CX

link:
	MOVWQZX (R11), DI
	MOVWQZX 2(R11), SI
	IMULQ   DX, DI
	IMULQ   DX, SI
	ADDQ    R8, DI
	ADDQ    R9, SI
	VXORPS  Y0, Y0, Y0
	VXORPS  Y1, Y1, Y1
	XORQ    AX, AX

block:
	VMOVUPS     (DI)(AX*1), Y2
	VMOVUPS     32(DI)(AX*1), Y3
	VFMADD231PS (SI)(AX*1), Y2, Y0
	VFMADD231PS 32(SI)(AX*1), Y3, Y1
	ADDQ        $64, AX
	CMPQ        AX, DX
	JLT         block

	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VADDPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VADDSS       X1, X0, X0
	VMOVSS       X0, (R10)
	ADDQ         $4, R10
	ADDQ         $4, R11
	DECQ         CX
	JNZ          link
	VZEROUPPER
	RET
