/* A program is one PE's steps, lowered to messages between private buffers. It does not change
 * once it is made, so any number of tasks can run it.
 *
 * A put and the signal after it are one message. The receiver copies each message out of shared
 * memory itself, or says where it may go, so calls can follow one another with no handshake. A
 * combine of what has just arrived reads the sender's shared memory directly. */
#ifndef ENGINE_PROGRAM_H
#define ENGINE_PROGRAM_H

#include "core/schedule.h"
#include "fanout/ops.h"

#define NO_ACTION UINT32_MAX

/* MPI counts in ints, so a longer put becomes several messages. */
enum { MAX_MESSAGE_BYTES = 1 << 30 };

/* The schedule's buffers, and SHADOW, which is scratch that stands in for src or dst. */
typedef enum area { AREA_SRC = FO_SRC, AREA_DST = FO_DST, AREA_TMP = FO_TMP, SHADOW, AREAS } area;

typedef struct address {
    area area;
    size_t offset; /* bytes */
} address;

typedef enum action_kind {
    SEND,          /* from `left` */
    RECEIVE,       /* to = the message */
    RECEIVE_LEFT,  /* to = the message op `right` */
    RECEIVE_RIGHT, /* to = `left` op the message */
    COPY,          /* to = left */
    COMBINE        /* to = left op right */
} action_kind;

/* Data that is not dense in memory. Offsets count the bytes of its packed form. */
typedef struct packer {
    void (*pack)(const struct packer *p, size_t offset, void *to, size_t bytes);
    void (*unpack)(const struct packer *p, size_t offset, const void *from, size_t bytes);
} packer;

typedef struct action {
    action_kind kind;
    int peer;
    size_t bytes; /* 0 for a bare signal */
    address to, left, right;

    /* If not NULL, they stand for the areas of `left` and `to`, and pack straight into and out of
     * shared memory. They serve only sends, plain receives and copies, with no remote peers. */
    const packer *source, *target;

    uint32_t envelope_length; /* which both ends of a message must have alike */

    /* In shared memory a message travels in pieces, which both ends derive from its size. */
    uint32_t piece_bytes;
    uint8_t slots;    /* the slots that carry it; 0 if it goes through the pool */
    bool is_direct;   /* it is long and not combined, so it skips the pool if the system allows */
    bool is_repeated; /* the next action sends the same bytes, so they are staged once for both */

    /* The rest is for a receive, whose message may arrive before the action's turn. */
    bool may_shrink;       /* to a shorter message; only in a program that is built for one call */
    bool follows_send;     /* it may overwrite what the send before `earliest` has already sent */
    uint32_t channel;      /* the peer's place in the program's `channels` */
    uint32_t next_receive; /* from the same peer */
    uint32_t earliest;     /* it can be applied once the task has reached this action */
    uint32_t postable;     /* no action from this one up to the receive touches `unexpected` */
    address unexpected;    /* where the message is kept if it cannot be applied yet */
} action;

/* A program's traffic with one peer. */
typedef struct channel {
    int peer;
    uint32_t first_receive; /* NO_ACTION if there is none */
    uint32_t sends_end;     /* one past the last send; 0 if there is none */
} channel;

typedef struct program {
    _Atomic unsigned references;
    uint32_t length;
    action *actions;
    channel *channels;
    uint32_t channel_count;
    const fo_op *op;
    size_t shadow_offset; /* in the scratch, after tmp */
    size_t scratch_bytes;
    size_t task_bytes;      /* with the receive queues */
    bool is_one_allocation; /* with its actions and channels */
} program;

typedef struct lowering_options {
    const fo_op *op;       /* NULL if nothing is combined */
    bool in_place;         /* the PE passes the buffers that request_buffer_use gives */
    const int *peer_names; /* the endpoint's number for each position; NULL if they are the same */
} lowering_options;

/* Lowers the steps of `pe`, from a valid schedule. The program has one reference, or is NULL on
 * failure. Where the PE has no result, the program does not write to dst. */
fo_status program_lower(const schedule *s, int pe, lowering_options options, program **lowered,
                        fo_error *error);

enum { UNSCALED_COUNT = 64 };

/* From a program for UNSCALED_COUNT elements of an algorithm whose ranges are all proportional to
 * the count, the one for `count` elements. `count` is not 0, and no message of either may reach
 * MAX_MESSAGE_BYTES. It has one reference, or is NULL if memory runs out. */
program *program_scale(const program *p, size_t count);

/* A copy of a program without an operator, whose AREA_SRC and AREA_DST are these packers unless
 * they are NULL. It has one reference, or is NULL if memory runs out. */
program *program_with_packers(const program *p, const packer *src, const packer *dst);

static inline program *program_retain(program *p)
{
    p->references++;
    return p;
}

/* Accepts NULL. */
void program_release(program *p);

static inline bool action_receives(const action *a)
{
    return a->kind == RECEIVE || a->kind == RECEIVE_LEFT || a->kind == RECEIVE_RIGHT;
}

/* Whether `a_bytes` from `a` and `b_bytes` from `b` have a byte in common. */
static inline bool addresses_overlap(address a, size_t a_bytes, address b, size_t b_bytes)
{
    return a.area == b.area && a_bytes && b_bytes && a.offset < b.offset + b_bytes &&
           b.offset < a.offset + a_bytes;
}

static inline bool addresses_equal(address a, address b)
{
    return a.area == b.area && a.offset == b.offset;
}

/* Sets `read` to the local ranges that the action reads, and returns how many there are. */
static inline size_t action_reads(const action *a, address read[2])
{
    read[0] = a->kind == RECEIVE_LEFT ? a->right : a->left;
    read[1] = a->right;
    return a->kind == COMBINE ? 2 : a->kind == RECEIVE || !a->bytes ? 0 : 1;
}

#endif
