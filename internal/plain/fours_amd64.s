#include "textflag.h"

// Between BEGIN and END, Y0 has four values of a, Y1 four of b, and Y4 zeros.
// The results are taken from Y2.
#define BEGIN \
	MOVQ    to+0(FP), DI   \
	MOVQ    a+8(FP), SI    \
	MOVQ    b+16(FP), DX   \
	MOVQ    n+24(FP), CX   \
	XORQ    AX, AX         \
	VXORPD  Y4, Y4, Y4     \
next:                      \
	VMOVUPD (SI)(AX*8), Y0 \
	VMOVUPD (DX)(AX*8), Y1

#define END \
	VMOVUPD Y2, (DI)(AX*8) \
	ADDQ    $4, AX         \
	CMPQ    AX, CX         \
	JLT     next           \
	VZEROUPPER             \
	RET

// PASS_ON adds x*0 to the results, as the operations in program.go do.
#define PASS_ON(x) \
	VMULPD Y4, x, Y3 \
	VADDPD Y3, Y2, Y2

TEXT ·addFours(SB), NOSPLIT, $0-32
	BEGIN
	VADDPD Y1, Y0, Y2
	END

TEXT ·subtractFours(SB), NOSPLIT, $0-32
	BEGIN
	VSUBPD Y1, Y0, Y2
	END

TEXT ·multiplyFours(SB), NOSPLIT, $0-32
	BEGIN
	VMULPD Y1, Y0, Y2
	END

TEXT ·divideFours(SB), NOSPLIT, $0-32
	BEGIN
	VDIVPD Y1, Y0, Y2
	PASS_ON(Y1)
	END

TEXT ·lesserFours(SB), NOSPLIT, $0-32
	BEGIN
	VMINPD Y1, Y0, Y2
	PASS_ON(Y0)
	PASS_ON(Y1)
	END

TEXT ·greaterFours(SB), NOSPLIT, $0-32
	BEGIN
	VMAXPD Y1, Y0, Y2
	PASS_ON(Y0)
	PASS_ON(Y1)
	END
