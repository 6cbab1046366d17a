/* The interpreter's input: a list of entries. It takes less memory than machine code. */
#ifndef BACKENDS_EPIPHANY_ENTRIES_H
#define BACKENDS_EPIPHANY_ENTRIES_H

#include <stddef.h>
#include <stdint.h>

enum { ENTRY_OPERANDS = 3 };

#define NO_WAIT (UINT32_C(1) << 31)

/* Up to three actions: a wait, then a move, then a signal. */
typedef struct entry {
    uint32_t wait_at;  /* a local flag */
    uint32_t wait_for; /* signed */
    uint32_t handler;  /* the code for the move */
    uint32_t operands[ENTRY_OPERANDS];
    uint32_t signal_at;
    uint32_t signal;
} entry;

/* An entry whose handler is `repeat` ends a loop, and uses its words otherwise. */
typedef struct loop_end {
    uint32_t wait_at, wait_for, handler;
    uint32_t step_patches; /* applied after each pass but the last */
    uint32_t body;
    uint32_t patch_pairs;
    uint32_t undo_patches; /* applied after the last */
    uint32_t passes;
} loop_end;

_Static_assert(sizeof(loop_end) == sizeof(entry), "a loop's end is an entry");

typedef struct patch {
    uint32_t address;
    uint32_t increase;
} patch;

/* It starts zeroed; free `items`. */
typedef struct entry_list {
    entry *items;
    size_t count, capacity;
    uint32_t spare_flag;  /* an address that may be read and written to no effect */
    uint32_t repeat;      /* the handler that ends a loop */
    size_t address_later; /* asm_resolve must give the code the list's address */
} entry_list;

#endif
