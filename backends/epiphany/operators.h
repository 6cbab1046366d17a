/* The instructions of each reduction operator. */
#ifndef BACKENDS_EPIPHANY_OPERATORS_H
#define BACKENDS_EPIPHANY_OPERATORS_H

#include "backends/epiphany/assembler.h"
#include "base/error.h"
#include "fanout/ops.h"

typedef struct operator_code {
    /* Sets `left` = `left` op `right`. It may change `right`, R_T0, R_T1, R_T2 and the flags. */
    void (*emit)(assembler *a, int variant, unsigned left, unsigned right);
    int variant;
    bool needs_integer_fpu;
} operator_code;

/* FO_UNSUPPORTED if there is no code for the operator. */
fo_status operator_code_find(const fo_op *op, operator_code *found, fo_error *error);

#endif
