/* The code that moves data: it loads a range, or combines two, and stores the result to one or more
 * targets. Copies, puts and combines are all moves. */
#ifndef BACKENDS_EPIPHANY_MOVES_H
#define BACKENDS_EPIPHANY_MOVES_H

#include "backends/epiphany/operators.h"

enum { MAX_OPERANDS = 6 };

typedef struct move {
    uint32_t bytes;
    uint32_t sources;                 /* 1, or 2 to combine */
    uint32_t operands;                /* the sources, and then the targets */
    uint32_t addresses[MAX_OPERANDS]; /* global for a target in another core */
} move;

/* The register that holds each operand's address. */
extern const uint8_t OPERAND_REGISTERS[MAX_OPERANDS];

/* `bytes` of the move, from `offset`. */
move move_slice(const move *m, uint32_t offset, uint32_t bytes);

/* A move whose loads and stores are all of one width. */
typedef struct aligned_move {
    move move;
    uint32_t width;
} aligned_move;

/* The first part of a move, in the widest accesses that all its operands are aligned for. */
aligned_move move_first_part(const move *m);

typedef struct move_coder {
    assembler *assembler;
    operator_code op;
    bool software_loops;
    size_t loop_first, loop_last; /* for asm_resolve, between the two calls below */
} move_coder;

/* Sets up the move's loop, if it needs one. Only code without other moves may come between this and
 * move_emit. */
void move_set_up(move_coder *c, const aligned_move *m);

/* The operands' registers must be set. They end up just past the operands. */
void move_emit(move_coder *c, const aligned_move *m);

#endif
