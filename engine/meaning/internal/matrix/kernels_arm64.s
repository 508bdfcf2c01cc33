//go:build !purego

// The kernels for arm64 with the dot product instructions, four numbers to a register. kernels.go says what each does.

#include "go_asm.h"
#include "textflag.h"

#define ROW (4*const_Width)

// Go's assembler lacks these vector instructions, so they are spelled out. Each takes the numbers of its registers,
// the destination first as in Arm's manual, and works on four 32-bit lanes.
#define OP(code, d, n, m) WORD $(code | (m)<<16 | (n)<<5 | (d))
#define FADD4(d, n, m) OP(0x4e20d400, d, n, m)
#define FSUB4(d, n, m) OP(0x4ea0d400, d, n, m)
#define FMUL4(d, n, m) OP(0x6e20dc00, d, n, m)
#define FDIV4(d, n, m) OP(0x6e20fc00, d, n, m)
#define FMAX4(d, n, m) OP(0x4e20f400, d, n, m)
#define FMIN4(d, n, m) OP(0x4ea0f400, d, n, m)
#define FMLA4(d, n, m) OP(0x4e20cc00, d, n, m) // d += n*m
#define SDOT4(d, n, m) OP(0x4e809400, d, n, m) // d += the four products of signed bytes in each lane
#define FADDP4(d, n)   OP(0x6e20d400, d, n, n) // adds neighbours: twice gives the sum in every lane
#define FMAXV4(d, n)   OP(0x6e30f800, d, n, 0)
#define FMINV4(d, n)   OP(0x6eb0f800, d, n, 0)
#define SCVTF4(d, n)   OP(0x4e21d800, d, n, 0) // from integers
#define FCVTNS4(d, n)  OP(0x4e21a800, d, n, 0) // to the nearest integers

// CLEAR and SUM4 take the sums of 16 columns. SUM4 adds the four inputs in V16 times their weights.
#define CLEAR(a, b, c, d) OP(0x6e201c00, a, a, a); OP(0x6e201c00, b, b, b); OP(0x6e201c00, c, c, c); OP(0x6e201c00, d, d, d)
#define SUM4(a, b, c, d) \
	VLD1.P 64(R5), [V20.B16, V21.B16, V22.B16, V23.B16]; \
	SDOT4(a, 20, 16); SDOT4(b, 21, 16); SDOT4(c, 22, 16); SDOT4(d, 23, 16)

// FINISH1 adds what four sums stand for to the output at R6. V17 is the row's scale, and V18 its low.
// R5 has passed the weights, so it is at their scales.
#define FINISH1(sums) \
	FMOVQ (panel_sum-panel_scale)(R5), F21; \
	FMOVQ (panel_bias-panel_scale)(R5), F22; \
	VLD1.P 16(R5), [V20.S4]; \
	VLD1 (R6), [V23.S4]; \
	SCVTF4(sums, sums); FMUL4(sums, sums, 20); FMLA4(22, sums, 17); FMLA4(22, 21, 18); FADD4(23, 23, 22); \
	VST1.P [V23.S4], 16(R6)
#define FINISH(a, b, c, d) FINISH1(a); FINISH1(b); FINISH1(c); FINISH1(d)

#define EACH_SIXTEEN(do) do(0, 1, 2, 3); do(4, 5, 6, 7); do(8, 9, 10, 11); do(12, 13, 14, 15)

// SDOT multiplies signed bytes, so each input is taken less 128, and its low is raised to match.
TEXT ·multiply(SB), NOSPLIT, $0-64
	MOVD  out_base+0(FP), R0
	MOVD  column+24(FP), R4
	ADD   R4<<2, R0
	MOVD  in_base+32(FP), R1
	MOVD  in_len+40(FP), R2
	MOVD  p+56(FP), R3
	VMOVI $128, V24.B16
	MOVW  $0x43000000, R4 // 128.0
	VDUP  R4, V25.S4

row:
	EACH_SIXTEEN(CLEAR)
	MOVD R3, R5
	MOVD $(const_Width/4), R4

inputs:
	VLD1R.P 4(R1), [V16.S4]
	VEOR    V24.B16, V16.B16, V16.B16
	EACH_SIXTEEN(SUM4)
	SUBS    $1, R4
	BNE     inputs

	VLD1R.P 4(R1), [V17.S4] // scale and low follow the values
	VLD1R.P 4(R1), [V18.S4]
	FMLA4(18, 17, 25)
	MOVD    R0, R6
	EACH_SIXTEEN(FINISH)
	ADD     $ROW, R0
	SUBS    $1, R2
	BNE     row
	RET

// STEP adds 16 numbers of b, times a factor from each of two rows of a, to those rows' sums.
#define STEP(first, second) \
	VLD1.P 64(R7), [V20.S4, V21.S4, V22.S4, V23.S4]; \
	FMLA4(first, 20, 16); FMLA4(first+1, 21, 16); FMLA4(first+2, 22, 16); FMLA4(first+3, 23, 16); \
	FMLA4(second, 20, 17); FMLA4(second+1, 21, 17); FMLA4(second+2, 22, 17); FMLA4(second+3, 23, 17)

TEXT ·product(SB), NOSPLIT, $0-96
	MOVD out_base+0(FP), R0
	MOVD outColumn+24(FP), R4
	ADD  R4<<2, R0
	MOVD a_base+32(FP), R1
	MOVD aColumn+56(FP), R4
	ADD  R4<<2, R1
	MOVD b_base+64(FP), R3
	MOVD bColumn+88(FP), R4
	ADD  R4<<2, R3
	MOVD out_len+8(FP), R2

rows:
	EACH_SIXTEEN(CLEAR)
	MOVD b_len+72(FP), R4
	MOVD R1, R5
	ADD  $ROW, R1, R6
	MOVD R3, R7

factors:
	VLD1R.P 4(R5), [V16.S4]
	VLD1R.P 4(R6), [V17.S4]
	STEP(0, 8)
	STEP(4, 12)
	ADD     $(ROW-128), R7
	SUBS    $1, R4
	BNE     factors

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1   [V4.S4, V5.S4, V6.S4, V7.S4], (R0)
	ADD    $(ROW-64), R0
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R0)
	ADD    $(ROW-64), R0
	ADD    $(2*ROW), R1
	SUBS   $2, R2
	BGT    rows
	RET

// NEXT goes back to label while any of the R1 numbers are left.
#define NEXT(label) SUBS $4, R1; BGT label

TEXT ·bounds(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	VLD1 (R0), [V0.S4]
	VLD1 (R0), [V1.S4]

loop:
	VLD1.P 16(R0), [V2.S4]
	FMIN4(0, 0, 2)
	FMAX4(1, 1, 2)
	NEXT(loop)
	FMINV4(0, 0)
	FMAXV4(1, 1)
	FMOVS  F0, low+24(FP)
	FMOVS  F1, high+28(FP)
	RET

// SPREAD copies a number from memory to every lane of v.
#define SPREAD(from, v) MOVWU from, R4; VDUP R4, v.S4

TEXT ·round(SB), NOSPLIT, $0-20
	MOVD out+0(FP), R2
	MOVD r+8(FP), R0
	MOVD $const_Width, R1
	SPREAD(Quantized_low(R2), V2)
	SPREAD(inverseScale+16(FP), V3)

loop:
	VLD1.P  16(R0), [V0.S4]
	FSUB4(0, 0, 2)
	FMUL4(0, 0, 3)
	FCVTNS4(0, 0)
	VUZP1   V0.H8, V0.H8, V0.H8 // keeps the low half of each, twice
	VUZP1   V0.B16, V0.B16, V0.B16
	FMOVS.P F0, 4(R2)
	NEXT(loop)
	RET

// LOAD8 fills V16 to V23 from the table at R2.
#define LOAD8 VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]; VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]

// HORNER takes the polynomial in register from, of V1, one term further into V2.
#define HORNER(from, term) FMUL4(2, from, 1); FADD4(2, 2, term)

TEXT ·softmax(SB), NOSPLIT, $0-28
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	MOVD $·expTable(SB), R2
	LOAD8
	SPREAD(high+24(FP), V4)
	VEOR V5.B16, V5.B16, V5.B16

exp:
	VLD1   (R0), [V1.S4]
	FSUB4(1, 1, 4)
	FMAX4(1, 1, 16)
	FMUL4(1, 1, 17)
	FCVTNS4(0, 1)              // the whole part of the power of two
	SCVTF4(3, 0)
	FSUB4(1, 1, 3)             // and the rest
	HORNER(18, 19); HORNER(2, 20); HORNER(2, 21); HORNER(2, 22)
	VSHL   $23, V0.S4, V0.S4   // the whole part goes straight into the exponent's bits
	VADD   V0.S4, V2.S4, V2.S4
	VST1.P [V2.S4], 16(R0)
	FADD4(5, 5, 2)
	NEXT(exp)
	FADDP4(5, 5)
	FADDP4(5, 5)
	MOVD   x_base+0(FP), R0
	MOVD   x_len+8(FP), R1

divide:
	VLD1   (R0), [V0.S4]
	FDIV4(0, 0, 5)
	VST1.P [V0.S4], 16(R0)
	NEXT(divide)
	RET

TEXT ·gelu(SB), NOSPLIT, $0-8
	MOVD  r+0(FP), R0
	MOVD  $const_Width, R1
	MOVD  $·geluTable(SB), R2
	LOAD8
	VLD2R (R2), [V24.S4, V25.S4]

loop:
	VLD1   (R0), [V3.S4]
	FMAX4(3, 3, 16)
	FMIN4(0, 3, 17)
	FMUL4(1, 0, 0)
	HORNER(18, 19); HORNER(2, 20); HORNER(2, 21); HORNER(2, 22); HORNER(2, 23); HORNER(2, 24)
	FMUL4(2, 2, 0)
	FADD4(2, 2, 25)
	FMUL4(2, 2, 3)
	VST1.P [V2.S4], 16(R0)
	NEXT(loop)
	RET

TEXT ·moments(SB), NOSPLIT, $0-16
	MOVD r+0(FP), R0
	MOVD $const_Width, R1
	CLEAR(0, 1, 2, 3)

loop:
	VLD1.P 16(R0), [V2.S4]
	FADD4(0, 0, 2)
	FMLA4(1, 2, 2)
	NEXT(loop)
	FADDP4(0, 0); FADDP4(0, 0)
	FADDP4(1, 1); FADDP4(1, 1)
	FMOVS  F0, sum+8(FP)
	FMOVS  F1, squares+12(FP)
	RET

TEXT ·rescale(SB), NOSPLIT, $0-24
	MOVD r+0(FP), R0
	MOVD n+8(FP), R2
	MOVD $const_Width, R1
	SPREAD(mean+16(FP), V4)
	SPREAD(inverseDeviation+20(FP), V5)

loop:
	VLD1   (R0), [V0.S4]
	FMOVQ  Norm_Bias(R2), F2
	VLD1.P 16(R2), [V1.S4] // the gain
	FSUB4(0, 0, 4)
	FMUL4(0, 0, 1)
	FMLA4(2, 0, 5)
	VST1.P [V2.S4], 16(R0)
	NEXT(loop)
	RET
