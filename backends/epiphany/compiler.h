/* Turns one PE's actions into straight-line machine code. */
#ifndef BACKENDS_EPIPHANY_COMPILER_H
#define BACKENDS_EPIPHANY_COMPILER_H

#include "backends/epiphany/actions.h"

/* From one reading of a flag to the next. */
enum { COMPILED_POLL_CYCLES = 7 };

/* Returns false, with the code unfinished, if it would run past the address `limit`. */
bool compile(action_list *actions, move_coder *c, uint32_t limit);

#endif
