/* A schedule: one list of steps per PE. Algorithms record it, and everything else reads it. */
#ifndef CORE_SCHEDULE_H
#define CORE_SCHEDULE_H

#include "core/collective.h"

#include <stdint.h>

enum { MAX_STEPS = 1 << 26 };

typedef enum step_kind { STEP_PUT, STEP_SIGNAL, STEP_WAIT, STEP_COPY, STEP_COMBINE } step_kind;

/* A put or a copy has TO and FROM. A combine has all three, with FROM as its left operand. A wait
 * has none, but algorithm_record_for may store a range in its TO. */
typedef enum operand { TO, FROM, RIGHT, OPERANDS } operand;

typedef struct step_traits {
    const char *name;
    const char *operand_keys[OPERANDS]; /* in a schedule file */
    int operands;
    bool has_peer, sends;
} step_traits;

static const step_traits STEP_TRAITS[] = {
    [STEP_PUT] = {"put", {"to", "from"}, 2, .has_peer = true, .sends = true},
    [STEP_SIGNAL] = {"signal", .has_peer = true, .sends = true},
    [STEP_WAIT] = {"wait", .has_peer = true},
    [STEP_COPY] = {"copy", {"to", "from"}, 2, .has_peer = false},
    [STEP_COMBINE] = {"combine", {"to", "left", "right"}, 3, .has_peer = false},
};

enum { STEP_KINDS = sizeof STEP_TRAITS / sizeof *STEP_TRAITS };

typedef struct step {
    uint8_t kind;             /* step_kind */
    uint8_t buffer[OPERANDS]; /* fo_buffer */
    int32_t peer;
    size_t count;
    size_t first[OPERANDS];
} step;

/* The position of a step in a schedule file. */
typedef struct step_origin {
    uint32_t number; /* in its PE's list, which may hold steps that were dropped as empty */
    int line;
} step_origin;

typedef struct schedule {
    request request;
    step *steps;          /* all lists, one after another */
    uint32_t *start;      /* PE p has steps start[p] to below start[p + 1] */
    size_t *scratch;      /* the elements of tmp on each PE */
    char *resolved;       /* the spec with every parameter: "ring:segment=512:window=4" */
    char *file;           /* the schedule file that it came from, or NULL */
    step_origin *origins; /* of each step, in that file */
    bool is_flat;         /* its algorithm follows the levels, and the topology has none */
} schedule;

/* Accepts a zeroed schedule. */
void schedule_free(schedule *s);

static inline int schedule_pes(const schedule *s)
{
    return s->request.set->size;
}

static inline uint32_t schedule_length(const schedule *s)
{
    return s->start[schedule_pes(s)];
}

/* The bytes of src, dst and tmp on one PE. */
uint64_t schedule_buffer_bytes(const schedule *s, int pe);

static inline const char *step_kind_name(step_kind kind)
{
    return STEP_TRAITS[kind].name;
}

const char *buffer_name(fo_buffer buffer);

/* Text that is returned by value, so that a call can be an argument of printf. */
typedef struct text_buffer {
    char text[320];
} text_buffer;

/* "dst[0:8]" */
text_buffer range_text(fo_range range);

/* "put src[0:8] to tmp[8:16] on PE 3" */
text_buffer step_text(const step *st);

/* "PE 3, step 2", for the step at `index` in s->steps. Steps count from 0 in each list. For a
 * file's step it is "PE 3, step 2 (FILE:LINE)". */
text_buffer step_place(const schedule *s, int pe, uint32_t index);

static inline bool ranges_overlap(fo_range a, fo_range b)
{
    return a.buffer == b.buffer && a.first < b.first + b.count && b.first < a.first + a.count;
}

static inline bool ranges_equal(fo_range a, fo_range b)
{
    return a.buffer == b.buffer && a.first == b.first && a.count == b.count;
}

static inline fo_range step_range(const step *st, operand which)
{
    return (fo_range){(fo_buffer)st->buffer[which], st->first[which], st->count};
}

static inline bool step_sends(const step *st)
{
    return STEP_TRAITS[st->kind].sends;
}

static inline bool step_has_peer(const step *st)
{
    return STEP_TRAITS[st->kind].has_peer;
}

/* The PE whose memory TO is in, for a step of `pe`. */
static inline int step_target(const step *st, int pe)
{
    return step_sends(st) ? st->peer : pe;
}

/* How many of TO, FROM and RIGHT the step has. */
static inline int step_operands(const step *st)
{
    return STEP_TRAITS[st->kind].operands;
}

/* Whether step `index` is a put directly followed by its signal: the two are one message. */
static inline bool schedule_put_signals(const schedule *s, int pe, uint32_t index)
{
    const step *const st = &s->steps[index];
    return st->kind == STEP_PUT && index + 1 < s->start[pe + 1] && st[1].kind == STEP_SIGNAL &&
           st[1].peer == st->peer;
}

#endif
