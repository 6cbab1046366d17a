/* A wait is usually followed by a move and a signal. Their registers are set before the wait, so
 * that this costs nothing if the PE would have been idle. */
#include "backends/epiphany/compiler.h"

#include "backends/epiphany/abi.h"

typedef struct compiler {
    move_coder *coder;
    assembler *assembler;

    /* The actions whose registers are set already. */
    const core_action *prepared_move, *prepared_signal;
    unsigned signal_at; /* the register that was last given a signal's address */
} compiler;

static void set_operands(const compiler *c, const aligned_move *m)
{
    for (uint32_t i = 0; i < m->move.operands; i++)
        asm_set(c->assembler, OPERAND_REGISTERS[i], m->move.addresses[i]);
    move_set_up(c->coder, m);
}

static void prepare_move(compiler *c, const core_action *a)
{
    if (c->prepared_move == a)
        return;
    c->prepared_move = a;
    const aligned_move first = move_first_part(&a->move);
    set_operands(c, &first);
}

/* A register holds the epoch plus the count. */
static void set_flag_value(assembler *a, unsigned rd, uint32_t count)
{
    if (count <= MAX_IMMEDIATE) {
        asm_alu_immediate(a, ADD, rd, R_EPOCH, count);
    } else {
        asm_set(a, rd, count);
        asm_alu(a, ADD, rd, rd, R_EPOCH);
    }
}

/* Addresses alternate between two registers, since a PE in a pipeline often has two receivers. */
static void prepare_signal(compiler *c, const core_action *a)
{
    if (c->prepared_signal == a)
        return;
    c->prepared_signal = a;
    if (!asm_holds(c->assembler, c->signal_at, a->flag))
        c->signal_at = c->signal_at == R_SIGNAL_AT ? R_PASSES_MADE : R_SIGNAL_AT;
    asm_set(c->assembler, c->signal_at, a->flag);
    set_flag_value(c->assembler, R_SIGNAL, a->count);
}

/* Prepares the first move and the first signal after a run of waits, and before the next. */
static void prepare_after(compiler *c, const core_action *a, const core_action *end)
{
    while (a < end && a->kind == ACTION_WAIT)
        a++;
    bool has_move = false, has_signal = false;
    for (; a < end && a->kind != ACTION_WAIT && !(has_move && has_signal); a++) {
        if (a->kind == ACTION_MOVE && !has_move)
            prepare_move(c, a);
        if (a->kind == ACTION_SIGNAL && !has_signal)
            prepare_signal(c, a);
        *(a->kind == ACTION_MOVE ? &has_move : &has_signal) = true;
    }
}

static void emit_wait(assembler *a, core_action *wait)
{
    const uint32_t poll = asm_address(a);
    wait->begin_cycle = a->cycle;
    asm_load(a, R_T0, (memory_operand){R_ZERO, 4, (int)wait->flag / 4, false});
    set_flag_value(a, R_WAIT_FOR, wait->count); /* here, to fill the load's delay */
    asm_alu(a, SUB, R_T0, R_T0, R_WAIT_FOR);
    asm_branch(a, LT, poll);
}

static void emit_move(compiler *c, core_action *a)
{
    prepare_move(c, a);
    a->begin_cycle = c->assembler->cycle;
    for (move rest = a->move; rest.bytes;) {
        const aligned_move part = move_first_part(&rest);
        if (rest.bytes < a->move.bytes)
            set_operands(c, &part);
        move_emit(c->coder, &part);
        rest = move_slice(&rest, part.move.bytes, rest.bytes - part.move.bytes);
        for (uint32_t i = 0; i < rest.operands; i++)
            asm_assume(c->assembler, OPERAND_REGISTERS[i], rest.addresses[i]);
    }
}

/* The flag goes to the core that the data went to, so the mesh keeps it behind the data. */
static void emit_signal(compiler *c, core_action *a)
{
    prepare_signal(c, a);
    a->begin_cycle = c->assembler->cycle;
    asm_store(c->assembler, R_SIGNAL, (memory_operand){c->signal_at, 4, 0, false});
}

bool compile(action_list *actions, move_coder *coder, uint32_t limit)
{
    compiler c = {.coder = coder, .assembler = coder->assembler, .signal_at = R_SIGNAL_AT};
    const uint32_t call = abi_begin(c.assembler);
    const core_action *const end = actions->items + actions->count;
    for (core_action *a = actions->items; a < end && asm_address(c.assembler) <= limit; a++) {
        if (a->kind == ACTION_WAIT) {
            prepare_after(&c, a, end);
            emit_wait(c.assembler, a);
        } else if (a->kind == ACTION_MOVE) {
            emit_move(&c, a);
        } else {
            emit_signal(&c, a);
        }
        a->end_cycle = c.assembler->cycle;
    }
    abi_end(c.assembler, call);
    return asm_address(c.assembler) <= limit;
}
