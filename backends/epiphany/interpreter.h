/* For a PE whose machine code would not fit: turns its actions into entries, and generates the code
 * that interprets them. That code has a handler for each kind and length of move. */
#ifndef BACKENDS_EPIPHANY_INTERPRETER_H
#define BACKENDS_EPIPHANY_INTERPRETER_H

#include "backends/epiphany/actions.h"
#include "backends/epiphany/entries.h"

/* From one reading of a flag to the next. */
enum { INTERPRETED_POLL_CYCLES = 8 };

/* The moves must have at most ENTRY_OPERANDS, and `spare_flag` must be set. */
fo_status interpreter_make(action_list *actions, move_coder *c, entry_list *list, fo_error *error);

#endif
