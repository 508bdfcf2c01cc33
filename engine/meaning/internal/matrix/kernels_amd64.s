//go:build !purego

// The kernels for AVX2 with FMA, eight numbers to a register. kernels.go says what each does.

#include "go_asm.h"
#include "textflag.h"

#define ROW (4*const_Width)

// ACROSS leaves op of all eight lanes of y in each of them. It spoils Y15.
#define ACROSS(op, y) \
	VPERM2F128 $1, y, y, Y15; op Y15, y, y; \
	VPERMILPS $0x4e, y, Y15;  op Y15, y, y; \
	VPERMILPS $0xb1, y, Y15;  op Y15, y, y

// SUM16 adds 16 inputs times their weights to the sums of eight columns. VPMADDUBSW gives two products a 16-bit
// lane. Four of those are added, which maxLaneSum makes safe, before VPMADDWD widens them.
#define SUM16(at, sums) \
	VPMADDUBSW (at+0)(DX), Y8, Y12; \
	VPMADDUBSW (at+256)(DX), Y9, Y13; \
	VPADDW     Y13, Y12, Y12; \
	VPMADDUBSW (at+512)(DX), Y10, Y13; \
	VPMADDUBSW (at+768)(DX), Y11, Y14; \
	VPADDW     Y14, Y13, Y13; \
	VPADDW     Y13, Y12, Y12; \
	VPMADDWD   Y15, Y12, Y12; \
	VPADDD     Y12, sums, sums

// FINISH adds what eight sums stand for to the output, and clears them. Y8 is the row's scale, and Y9 its low.
#define FINISH(at, sums) \
	VCVTDQ2PS   sums, Y12; \
	VMULPS      (panel_scale+at)(BX), Y12, Y12; \
	VFMADD213PS (panel_bias+at)(BX), Y8, Y12; \
	VFMADD231PS (panel_sum+at)(BX), Y9, Y12; \
	VADDPS      at(DI), Y12, Y12; \
	VMOVUPS     Y12, at(DI); \
	VPXOR       sums, sums, sums

#define EACH_EIGHT(do) do(0, Y0); do(32, Y1); do(64, Y2); do(96, Y3); do(128, Y4); do(160, Y5); do(192, Y6); do(224, Y7)

TEXT ·multiply(SB), NOSPLIT, $0-64
	MOVQ out_base+0(FP), DI
	MOVQ column+24(FP), AX
	LEAQ (DI)(AX*4), DI
	MOVQ in_base+32(FP), SI
	MOVQ in_len+40(FP), CX
	MOVQ p+56(FP), BX
	VZEROALL
	VPCMPEQW Y15, Y15, Y15
	VPSRLW   $15, Y15, Y15 // ones

row:
	MOVQ BX, DX
	XORQ AX, AX

inputs:
	VBROADCASTSS 0(SI)(AX*1), Y8
	VBROADCASTSS 4(SI)(AX*1), Y9
	VBROADCASTSS 8(SI)(AX*1), Y10
	VBROADCASTSS 12(SI)(AX*1), Y11
	EACH_EIGHT(SUM16)
	ADDQ $(16*const_panelColumns), DX
	ADDQ $16, AX
	CMPQ AX, $const_Width
	JLT  inputs

	VBROADCASTSS Quantized_scale(SI), Y8
	VBROADCASTSS Quantized_low(SI), Y9
	EACH_EIGHT(FINISH)
	ADDQ $Quantized__size, SI
	ADDQ $ROW, DI
	DECQ CX
	JNZ  row
	VZEROUPPER
	RET

// STEP adds eight numbers of b, times a factor from each of two rows of a, to those rows' sums.
#define STEP(at, first, second) \
	VMOVUPS     at(DX), Y10; \
	VFMADD231PS Y10, Y8, first; \
	VFMADD231PS Y10, Y9, second

#define STORE(at, first, second) VMOVUPS first, at(DI); VMOVUPS second, (ROW+at)(DI)
#define CLEAR(at, first, second) VXORPS first, first, first; VXORPS second, second, second
#define EACH_PAIR(do) do(0, Y0, Y4); do(32, Y1, Y5); do(64, Y2, Y6); do(96, Y3, Y7)

TEXT ·product(SB), NOSPLIT, $0-96
	MOVQ out_base+0(FP), DI
	MOVQ outColumn+24(FP), AX
	LEAQ (DI)(AX*4), DI
	MOVQ a_base+32(FP), SI
	MOVQ aColumn+56(FP), AX
	LEAQ (SI)(AX*4), SI
	MOVQ b_base+64(FP), BX
	MOVQ bColumn+88(FP), AX
	LEAQ (BX)(AX*4), BX
	MOVQ out_len+8(FP), CX
	MOVQ b_len+72(FP), R8

rows:
	EACH_PAIR(CLEAR)
	MOVQ BX, DX
	XORQ AX, AX

factors:
	VBROADCASTSS (SI)(AX*4), Y8
	VBROADCASTSS ROW(SI)(AX*4), Y9
	EACH_PAIR(STEP)
	ADDQ $ROW, DX
	INCQ AX
	CMPQ AX, R8
	JLT  factors

	EACH_PAIR(STORE)
	ADDQ $(2*ROW), SI
	ADDQ $(2*ROW), DI
	SUBQ $2, CX
	JGT  rows
	VZEROUPPER
	RET

// NEXT goes back to label for each further eight of count numbers. AX is their index.
#define NEXT(count, label) ADDQ $8, AX; CMPQ AX, count; JLT label

TEXT ·bounds(SB), NOSPLIT, $0-32
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	VMOVUPS (SI), Y0
	VMOVUPS (SI), Y1
	XORQ    AX, AX

loop:
	VMINPS (SI)(AX*4), Y0, Y0
	VMAXPS (SI)(AX*4), Y1, Y1
	NEXT(CX, loop)
	ACROSS(VMINPS, Y0)
	ACROSS(VMAXPS, Y1)
	VMOVSS X0, low+24(FP)
	VMOVSS X1, high+28(FP)
	VZEROUPPER
	RET

TEXT ·round(SB), NOSPLIT, $0-20
	MOVQ         out+0(FP), DI
	MOVQ         r+8(FP), SI
	VBROADCASTSS Quantized_low(DI), Y2
	VBROADCASTSS inverseScale+16(FP), Y3
	XORQ         AX, AX

loop:
	VMOVUPS      (SI)(AX*4), Y0
	VSUBPS       Y2, Y0, Y0
	VMULPS       Y3, Y0, Y0
	VCVTPS2DQ    Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSDW    X1, X0, X0
	VPACKUSWB    X0, X0, X0
	VMOVQ        X0, (DI)(AX*1)
	NEXT($const_Width, loop)
	VZEROUPPER
	RET

// LOAD7 fills Y4 to Y10 from a table.
#define LOAD7(table) \
	VBROADCASTSS table+0(SB), Y4;  VBROADCASTSS table+4(SB), Y5;  VBROADCASTSS table+8(SB), Y6; \
	VBROADCASTSS table+12(SB), Y7; VBROADCASTSS table+16(SB), Y8; VBROADCASTSS table+20(SB), Y9; \
	VBROADCASTSS table+24(SB), Y10

// HORNER takes the polynomial in Y2, of Y1, one term further.
#define HORNER(term) VFMADD213PS term, Y1, Y2

TEXT ·softmax(SB), NOSPLIT, $0-28
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS high+24(FP), Y11
	LOAD7(·expTable)
	VXORPS       Y12, Y12, Y12
	XORQ         AX, AX

exp:
	VMOVUPS   (SI)(AX*4), Y1
	VSUBPS    Y11, Y1, Y1
	VMAXPS    Y4, Y1, Y1
	VMULPS    Y5, Y1, Y1
	VCVTPS2DQ Y1, Y0          // the whole part of the power of two
	VCVTDQ2PS Y0, Y3
	VSUBPS    Y3, Y1, Y1      // and the rest
	VMOVAPS   Y6, Y2
	HORNER(Y7); HORNER(Y8); HORNER(Y9); HORNER(Y10)
	VPSLLD    $23, Y0, Y0     // the whole part goes straight into the exponent's bits
	VPADDD    Y0, Y2, Y2
	VMOVUPS   Y2, (SI)(AX*4)
	VADDPS    Y2, Y12, Y12
	NEXT(CX, exp)
	ACROSS(VADDPS, Y12)
	XORQ      AX, AX

divide:
	VMOVUPS (SI)(AX*4), Y0
	VDIVPS  Y12, Y0, Y0
	VMOVUPS Y0, (SI)(AX*4)
	NEXT(CX, divide)
	VZEROUPPER
	RET

TEXT ·gelu(SB), NOSPLIT, $0-8
	MOVQ         r+0(FP), SI
	LOAD7(·geluTable)
	VBROADCASTSS ·geluTable+28(SB), Y11
	VBROADCASTSS ·geluTable+32(SB), Y12
	VBROADCASTSS ·geluTable+36(SB), Y13
	XORQ         AX, AX

loop:
	VMAXPS      (SI)(AX*4), Y4, Y3
	VMINPS      Y5, Y3, Y0
	VMULPS      Y0, Y0, Y1
	VMOVAPS     Y6, Y2
	HORNER(Y7); HORNER(Y8); HORNER(Y9); HORNER(Y10); HORNER(Y11); HORNER(Y12)
	VFMADD213PS Y13, Y0, Y2
	VMULPS      Y3, Y2, Y2
	VMOVUPS     Y2, (SI)(AX*4)
	NEXT($const_Width, loop)
	VZEROUPPER
	RET

TEXT ·moments(SB), NOSPLIT, $0-16
	MOVQ   r+0(FP), SI
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	XORQ   AX, AX

loop:
	VMOVUPS     (SI)(AX*4), Y2
	VADDPS      Y2, Y0, Y0
	VFMADD231PS Y2, Y2, Y1
	NEXT($const_Width, loop)
	ACROSS(VADDPS, Y0)
	ACROSS(VADDPS, Y1)
	VMOVSS      X0, sum+8(FP)
	VMOVSS      X1, squares+12(FP)
	VZEROUPPER
	RET

TEXT ·rescale(SB), NOSPLIT, $0-24
	MOVQ         r+0(FP), SI
	MOVQ         n+8(FP), BX
	VBROADCASTSS mean+16(FP), Y2
	VBROADCASTSS inverseDeviation+20(FP), Y3
	XORQ         AX, AX

loop:
	VMOVUPS     (SI)(AX*4), Y0
	VSUBPS      Y2, Y0, Y0
	VMULPS      Norm_Gain(BX)(AX*4), Y0, Y0
	VFMADD213PS Norm_Bias(BX)(AX*4), Y3, Y0
	VMOVUPS     Y0, (SI)(AX*4)
	NEXT($const_Width, loop)
	VZEROUPPER
	RET
