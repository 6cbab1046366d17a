#include "backends/epiphany/interpreter.h"

#include "backends/epiphany/abi.h"

#include <stdlib.h>

/* Once there are this many handlers, further moves are cut into lengths that are powers of two. */
enum { HANDLERS_OF_ANY_LENGTH = 8 };

/* The cycles of emit_dispatch before and after it reads the flag, and of a handler's signal. */
enum { FETCH_CYCLES = 3, WAIT_CYCLES = 9, SIGNAL_CYCLES = 2 };

typedef struct handler {
    aligned_move move; /* its addresses do not matter */
    uint32_t address, cycles;
} handler;

/* How far an entry has been filled. */
typedef enum stage { EMPTY, WAITS, MOVES, SIGNALS } stage;

typedef struct builder {
    move_coder *coder;
    entry_list *list;
    stage stage;    /* of the last entry */
    uint32_t cycle; /* at the end of that stage */
    uint32_t no_move;
    handler *handlers;
    size_t handler_count, handler_capacity;
} builder;

static memory_operand next_doubleword(unsigned base, int stride)
{
    return (memory_operand){base, 8, stride, true};
}

static memory_operand word_at(unsigned base)
{
    return (memory_operand){base, 4, 0, false};
}

/* Each handler has its own copy, since a jump to a shared one would cost four cycles. */
static void emit_dispatch(assembler *a)
{
    asm_load(a, R_WAIT_AT, next_doubleword(R_NEXT_ENTRY, 1));
    asm_load(a, R_HANDLER, next_doubleword(R_NEXT_ENTRY, 1));
    asm_load(a, R_OPERANDS + 1, next_doubleword(R_NEXT_ENTRY, 2));
    const uint32_t poll = asm_address(a);
    asm_load(a, R_T0, word_at(R_WAIT_AT));
    /* This load is here to fill the delay of the one before. */
    asm_load(a, R_SIGNAL_AT, (memory_operand){R_NEXT_ENTRY, 8, -1, false});
    asm_alu(a, SUB, R_T0, R_T0, R_EPOCH);
    asm_alu(a, SUB, R_T0, R_T0, R_WAIT_FOR);
    asm_branch(a, LT, poll);
    asm_jump(a, R_HANDLER);
    a->known = 0;
}

static void emit_signal_and_dispatch(assembler *a)
{
    asm_alu(a, ADD, R_SIGNAL, R_SIGNAL, R_EPOCH);
    asm_store(a, R_SIGNAL, word_at(R_SIGNAL_AT));
    emit_dispatch(a);
}

/* The end of a loop in the list: adds to the words of the body, ready for its next pass, or after
 * the last pass puts them back. The registers hold the words of a `loop_end`. */
static void emit_repeat(assembler *a)
{
    enum { PATCHES = R_OPERANDS, BODY, PAIRS, UNDO_PATCHES, PASSES };
    asm_alu_immediate(a, ADD, R_PASSES_MADE, R_PASSES_MADE, 1);
    asm_alu(a, SUB, R_T0, R_PASSES_MADE, PASSES);
    asm_move(a, NE, R_NEXT_ENTRY, BODY);
    asm_move(a, EQ, PATCHES, UNDO_PATCHES);
    asm_move(a, EQ, R_PASSES_MADE, R_ZERO);
    const uint32_t pair = asm_address(a);
    for (unsigned i = 0; i < 2; i++)
        asm_load(a, R_LEFT_DATA + 2 * i, next_doubleword(PATCHES, 1));
    for (unsigned i = 0; i < 2; i++)
        asm_load(a, R_RIGHT_DATA + i, word_at(R_LEFT_DATA + 2 * i));
    for (unsigned i = 0; i < 2; i++) {
        asm_alu(a, ADD, R_RIGHT_DATA + i, R_RIGHT_DATA + i, R_LEFT_DATA + 2 * i + 1);
        asm_store(a, R_RIGHT_DATA + i, word_at(R_LEFT_DATA + 2 * i));
    }
    asm_alu_immediate(a, SUB, PAIRS, PAIRS, 1);
    asm_branch(a, NE, pair);
    emit_dispatch(a);
}

static const handler *find_handler(const builder *b, const aligned_move *m)
{
    for (const handler *h = b->handlers; h < b->handlers + b->handler_count; h++)
        if (h->move.width == m->width && h->move.move.bytes == m->move.bytes &&
            h->move.move.sources == m->move.sources && h->move.move.operands == m->move.operands)
            return h;
    return NULL;
}

/* The handler may be for only the start of the move. NULL without memory. */
static const handler *handler_for(builder *b, aligned_move m)
{
    if (!find_handler(b, &m) && b->handler_count >= HANDLERS_OF_ANY_LENGTH)
        m.move.bytes = UINT32_C(1) << (31 - __builtin_clz(m.move.bytes));
    if (find_handler(b, &m))
        return find_handler(b, &m);
    if (!RESERVE(b->handlers, b->handler_capacity, b->handler_count + 1))
        return NULL;
    assembler *const a = b->coder->assembler;
    handler *const h = &b->handlers[b->handler_count++];
    const uint32_t began = a->cycle;
    *h = (handler){m, asm_address(a), 0};
    move_set_up(b->coder, &m);
    move_emit(b->coder, &m);
    h->cycles = a->cycle - began;
    emit_signal_and_dispatch(a);
    return h;
}

/* Returns the last entry if an action can follow what it holds, or else a new one. NULL without
 * memory. */
static entry *entry_for(builder *b, stage wanted)
{
    entry_list *const list = b->list;
    if (!list->count || b->stage >= wanted) {
        if (!RESERVE(list->items, list->capacity, list->count + 1))
            return NULL;
        b->cycle +=
            (list->count && b->stage < SIGNALS ? SIGNAL_CYCLES : 0U) + FETCH_CYCLES + WAIT_CYCLES;
        list->items[list->count++] = (entry){.wait_at = list->spare_flag,
                                             .wait_for = NO_WAIT,
                                             .handler = b->no_move,
                                             .signal_at = list->spare_flag};
    }
    b->stage = wanted;
    return &list->items[list->count - 1];
}

static bool add_move(builder *b, core_action *a)
{
    for (move rest = a->move; rest.bytes;) {
        const handler *const h = handler_for(b, move_first_part(&rest));
        entry *const e = h ? entry_for(b, MOVES) : NULL;
        if (!e)
            return false;
        if (rest.bytes == a->move.bytes)
            a->begin_cycle = b->cycle;
        b->cycle += h->cycles;
        e->handler = h->address;
        for (uint32_t i = 0; i < rest.operands; i++)
            e->operands[i] = rest.addresses[i];
        rest = move_slice(&rest, h->move.move.bytes, rest.bytes - h->move.move.bytes);
    }
    return true;
}

static bool add_action(builder *b, core_action *a)
{
    if (a->kind == ACTION_MOVE)
        return add_move(b, a);
    entry *const e = entry_for(b, a->kind == ACTION_WAIT ? WAITS : SIGNALS);
    if (e && a->kind == ACTION_WAIT) {
        e->wait_at = a->flag;
        e->wait_for = a->count;
        a->begin_cycle = b->cycle - WAIT_CYCLES;
    } else if (e) {
        e->signal_at = a->flag;
        e->signal = a->count;
        b->cycle += SIGNAL_CYCLES;
        a->begin_cycle = b->cycle - 1;
    }
    return e;
}

fo_status interpreter_make(action_list *actions, move_coder *c, entry_list *list, fo_error *error)
{
    assembler *const a = c->assembler;
    const uint32_t call = abi_begin(a);
    list->address_later = asm_set_later(a, R_NEXT_ENTRY);
    asm_set(a, R_PASSES_MADE, 0);
    builder b = {.coder = c, .list = list, .cycle = a->cycle};
    emit_dispatch(a);
    b.no_move = asm_address(a);
    emit_signal_and_dispatch(a);
    list->repeat = asm_address(a);
    emit_repeat(a);
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < actions->count; i++) {
        has_memory = add_action(&b, &actions->items[i]);
        actions->items[i].end_cycle = b.cycle;
    }
    free(b.handlers);
    entry *const last = has_memory ? entry_for(&b, MOVES) : NULL;
    if (!last)
        return FAIL_MEMORY(error);
    last->handler = asm_address(a);
    abi_end(a, call);
    return FO_OK;
}
