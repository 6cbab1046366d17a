#include "backends/epiphany/entries.h"

#include "backends/epiphany/layout.h"

/* How far an entry has been filled. */
typedef enum stage { EMPTY, WAITS, MOVES, SIGNALS } stage;

typedef struct builder {
    const schedule *schedule;
    int pe;
    const handlers *handlers;
    entry_list *list;
    stage stage;     /* of the last entry */
    entry discarded; /* takes the writes once memory has run out */
    bool lacks_memory;
    uint32_t sent[MAX_CORES], awaited[MAX_CORES];
} builder;

typedef struct move {
    uint32_t to, from, right;
    uint32_t bytes;
} move;

/* Returns the last entry if the step can follow what it holds, or else a new one. */
static entry *entry_for(builder *b, stage wanted)
{
    entry_list *const list = b->list;
    if (!list->count || b->stage >= wanted) {
        b->lacks_memory |= !RESERVE(list->items, list->capacity, list->count + 1);
        if (b->lacks_memory)
            return &b->discarded;
        list->items[list->count++] = (entry){.wait_at = flag_address(SPARE_FLAG),
                                             .wait_for = NO_WAIT,
                                             .handler = b->handlers->address[COPY_EVEN],
                                             .signal_at = flag_address(SPARE_FLAG)};
    }
    b->stage = wanted;
    return &list->items[list->count - 1];
}

static uint32_t base_of(const builder *b, int pe)
{
    const pe_set *const set = b->schedule->request.set;
    return core_base(shape_of(set->topology), set->members[pe]);
}

static void add_wait(builder *b, int sender)
{
    /* Flags count, so of two waits in a row on one flag only the second matters. */
    if (b->stage == WAITS && b->list->items[b->list->count - 1].wait_at == flag_address(sender))
        b->stage = EMPTY;
    entry *const e = entry_for(b, WAITS);
    e->wait_at = flag_address(sender);
    e->wait_for = ++b->awaited[sender];
}

static void add_signal(builder *b, int receiver)
{
    entry *const e = entry_for(b, SIGNALS);
    e->signal_at = base_of(b, receiver) | flag_address(b->pe);
    e->signal = ++b->sent[receiver];
    b->list->max_signals = MAX(b->list->max_signals, e->signal);
}

/* Moves as many whole passes of `pass_bytes` as `bytes` holds, if any. */
static void add_passes(builder *b, move *rest, handler routine, uint32_t pass_bytes, uint32_t bytes)
{
    const uint32_t passes = bytes / pass_bytes, moved = passes * pass_bytes;
    if (!passes)
        return;
    entry *const e = entry_for(b, MOVES);
    e->handler =
        b->handlers->address[routine] - (routine == COPY_EVEN || routine == COPY_ODD ? moved : 0);
    e->from = rest->from;
    e->to = rest->to;
    e->other = routine >= COMBINE_BY_64 ? passes << 16 | rest->right : passes;
    *rest = (move){rest->to + moved, rest->from + moved, rest->right + moved, rest->bytes - moved};
}

/* The bytes up to the next boundary of `to`. */
static uint32_t head_of(const move *rest, uint32_t alignment)
{
    return MIN(rest->bytes, -rest->to % alignment);
}

/* Each part moves in the widest accesses that both its ends are aligned for. */
static void add_copy(builder *b, move rest)
{
    const uint32_t misalignment = rest.to ^ rest.from;
    if (misalignment % 4 == 0)
        add_passes(b, &rest, COPY_BYTES, 1, head_of(&rest, 4));
    if (misalignment % 8 == 0) {
        add_passes(b, &rest, COPY_WORDS, 4, head_of(&rest, 8));
        if (rest.bytes / 8 > UNROLLED_DOUBLEWORDS)
            add_passes(b, &rest, COPY_DOUBLEWORD_FOURS, 32, rest.bytes);
        const uint32_t left = rest.bytes / 8;
        add_passes(b, &rest,
                   left == 1  ? COPY_DOUBLEWORD
                   : left % 2 ? COPY_ODD
                              : COPY_EVEN,
                   8, rest.bytes);
    }
    if (misalignment % 4 == 0) {
        add_passes(b, &rest, COPY_WORD_FOURS, 16, rest.bytes);
        add_passes(b, &rest, COPY_WORDS, 4, rest.bytes);
    }
    add_passes(b, &rest, COPY_BYTES, 1, rest.bytes);
}

static void add_combine(builder *b, move rest)
{
    if (((rest.to ^ rest.from) | (rest.to ^ rest.right)) % 8 == 0) {
        add_passes(b, &rest, COMBINE_BY_4, 4, head_of(&rest, 8));
        add_passes(b, &rest, COMBINE_BY_64, 64, rest.bytes);
        add_passes(b, &rest, COMBINE_BY_16, 16, rest.bytes);
        add_passes(b, &rest, COMBINE_OF_8, 8, rest.bytes);
    }
    add_passes(b, &rest, COMBINE_BY_4, 4, rest.bytes);
}

static uint32_t address_of(const builder *b, const step *st, operand role)
{
    const bool is_remote = st->kind == STEP_PUT && role == TO;
    const int pe = is_remote ? st->peer : b->pe;
    return (is_remote ? base_of(b, pe) : 0) +
           buffer_address(b->schedule, pe, (fo_buffer)st->buffer[role]) +
           (uint32_t)(st->first[role] * b->schedule->request.element_size);
}

static bool ever_puts(const schedule *s, int sender, int receiver)
{
    for (uint32_t i = s->start[sender]; i < s->start[sender + 1]; i++)
        if (s->steps[i].kind == STEP_PUT && s->steps[i].peer == receiver)
            return true;
    return false;
}

/* The readiness signal is the first on its channel, so any use of the peer consumes it. */
static void add_step(builder *b, const step *st, bool *awaits_readiness)
{
    if ((st->kind == STEP_PUT || st->kind == STEP_WAIT) && awaits_readiness[st->peer]) {
        awaits_readiness[st->peer] = false;
        add_wait(b, st->peer);
    }
    const move whole = {address_of(b, st, TO), address_of(b, st, FROM), address_of(b, st, RIGHT),
                        (uint32_t)(st->count * b->schedule->request.element_size)};
    switch ((step_kind)st->kind) {
    case STEP_WAIT:
        add_wait(b, st->peer);
        break;
    case STEP_SIGNAL:
        add_signal(b, st->peer);
        break;
    case STEP_COMBINE:
        add_combine(b, whole);
        break;
    case STEP_PUT:
    case STEP_COPY:
        add_copy(b, whole);
    }
}

fo_status entries_make(const schedule *s, int pe, const handlers *h, bool back_to_back,
                       entry_list *list, fo_error *error)
{
    builder b = {.schedule = s, .pe = pe, .handlers = h, .list = list};
    bool awaits_readiness[MAX_CORES] = {false};
    for (int peer = 0; back_to_back && peer < schedule_pes(s); peer++) {
        awaits_readiness[peer] = ever_puts(s, pe, peer);
        if (ever_puts(s, peer, pe))
            add_signal(&b, peer);
    }
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1] && !b.lacks_memory; i++)
        add_step(&b, &s->steps[i], awaits_readiness);
    entry_for(&b, MOVES)->handler = h->address[END_OF_CALL];
    return b.lacks_memory ? FAIL_MEMORY(error) : FO_OK;
}
