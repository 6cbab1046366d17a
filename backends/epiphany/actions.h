/* Lowers one PE's steps to waits, moves and signals on addresses. A put is fused with the move
 * before it if that has the data in registers. */
#ifndef BACKENDS_EPIPHANY_ACTIONS_H
#define BACKENDS_EPIPHANY_ACTIONS_H

#include "backends/epiphany/layout.h"
#include "backends/epiphany/moves.h"

typedef enum core_action_kind { ACTION_WAIT, ACTION_MOVE, ACTION_SIGNAL } core_action_kind;

typedef struct core_action {
    core_action_kind kind;
    uint32_t step;  /* the first that it does work for, counted in the PE's list */
    uint32_t flag;  /* the address of a wait's flag, or the global address of a signal's */
    uint32_t count; /* of the signals on that flag in this call, with this one */
    move move;

    /* The code generator fills these in, counting from the start of a call in which no wait blocks.
     */
    uint32_t begin_cycle, end_cycle;
} core_action;

/* It starts zeroed, and can be filled again; free `items`. */
typedef struct action_list {
    core_action *items;
    size_t count, capacity;
} action_list;

typedef struct action_options {
    uint32_t max_operands; /* of a move; at least 3 */

    /* Calls follow each other with no barrier. A PE then signals its entry to the PEs that put to
     * it, and they wait for that before their first put. */
    bool back_to_back;
} action_options;

/* The schedule must be valid, and its buffers must fit. */
fo_status actions_make(const layout *where, int pe, action_options options, action_list *list,
                       fo_error *error);

#endif
