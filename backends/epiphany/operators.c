#include "backends/epiphany/operators.h"

#include "backends/epiphany/abi.h"
#include "base/memory.h"
#include "ops/op.h"

#include <string.h>

/* FADD and FMUL work on integers in the FPU's other mode. */
static void arithmetic(assembler *a, int code, unsigned left, unsigned right)
{
    asm_fpu(a, (fpu_code)code, left, left, right);
}

static void bitwise(assembler *a, int code, unsigned left, unsigned right)
{
    asm_alu(a, (alu_code)code, left, left, right);
}

static void make_zero_or_one(assembler *a, unsigned value)
{
    asm_alu_immediate(a, SUB, value, value, 0);
    asm_move(a, NE, value, R_ONE);
}

static void logical(assembler *a, int code, unsigned left, unsigned right)
{
    if (code != ORR) {
        make_zero_or_one(a, left);
        make_zero_or_one(a, right);
    }
    bitwise(a, code, left, right);
    if (code == ORR)
        asm_move(a, NE, left, R_ONE);
}

/* `right` wins if `left` compares with it as `replaces` says. */
static void choose_integer(assembler *a, int replaces, unsigned left, unsigned right)
{
    asm_alu(a, SUB, R_T0, left, right);
    asm_move(a, (condition)replaces, left, right);
}

/* Floats compare as integers, but in reverse if both are negative. So -0 is below +0, and subnormal
 * numbers, which the FPU would take as zero, keep their order. A NaN wins. */
static void choose_float(assembler *a, int replaces, unsigned left, unsigned right)
{
    asm_alu(a, AND, R_T0, left, right);
    asm_alu_immediate(a, ASR, R_T0, R_T0, 31);
    asm_alu(a, EOR, R_T1, left, R_T0);
    asm_alu(a, EOR, R_T0, right, R_T0);
    asm_alu_immediate(a, LSL, R_T2, left, 1);
    asm_alu(a, SUB, R_T1, R_T1, R_T0);
    asm_move(a, (condition)replaces, left, right);
    asm_alu(a, SUB, R_T2, R_T2, R_INFINITY_DOUBLED);
    asm_move(a, GTU, left, R_ALL_ONES);
    asm_alu_immediate(a, LSL, right, right, 1);
    asm_alu(a, SUB, right, right, R_INFINITY_DOUBLED);
    asm_move(a, GTU, left, R_ALL_ONES);
}

enum { INT32 = 1, UINT32 = 2, FLOAT = 4, INTEGERS = INT32 | UINT32 };

static const struct {
    const char *operation;
    void (*emit)(assembler *a, int variant, unsigned left, unsigned right);
    int variant;
    unsigned types;
} OPERATORS[] = {
    {"sum", arithmetic, FADD, INTEGERS | FLOAT},
    {"prod", arithmetic, FMUL, INTEGERS | FLOAT},
    {"max", choose_integer, LT, INT32},
    {"max", choose_integer, LTU, UINT32},
    {"max", choose_float, LT, FLOAT},
    {"min", choose_integer, GT, INT32},
    {"min", choose_integer, GTU, UINT32},
    {"min", choose_float, GT, FLOAT},
    {"band", bitwise, AND, INTEGERS},
    {"bor", bitwise, ORR, INTEGERS},
    {"bxor", bitwise, EOR, INTEGERS},
    {"land", logical, AND, INTEGERS},
    {"lor", logical, ORR, INTEGERS},
    {"lxor", logical, EOR, INTEGERS},
};

fo_status operator_code_find(const fo_op *op, operator_code *found, fo_error *error)
{
    const unsigned type = strcmp(op->type, "int32") == 0    ? INT32
                          : strcmp(op->type, "uint32") == 0 ? UINT32
                          : strcmp(op->type, "float") == 0  ? FLOAT
                                                            : 0;
    for (size_t i = 0; i < LENGTH(OPERATORS); i++)
        if (OPERATORS[i].types & type && strcmp(op->operation, OPERATORS[i].operation) == 0) {
            *found = (operator_code){OPERATORS[i].emit, OPERATORS[i].variant, type != FLOAT};
            return FO_OK;
        }
    return FAIL(error, FO_UNSUPPORTED,
                "the Epiphany firmware combines int32, uint32 and float, but not %s", op->type);
}
