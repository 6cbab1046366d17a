/* The simulator's pending events, earliest first. Events at one time keep the order in which they
 * were added, so every run is the same. */
#ifndef BACKENDS_SIM_EVENT_QUEUE_H
#define BACKENDS_SIM_EVENT_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum event_kind {
    PE_RESUMES,    /* the subject is a PE */
    HEAD_ARRIVES,  /* the subject is a message, whose first byte reaches a node */
    MESSAGE_LANDS, /* its last byte is in the destination's memory */

    /* Only with links that are shared fairly. */
    MESSAGE_LEAVES, /* the subject is a flow, which has moved the last byte of a message */
    RATES_CHANGE,
} event_kind;

typedef struct event {
    double time_us;
    event_kind kind;
    uint32_t subject;
} event;

/* The last event of the newest list for a time. */
typedef struct list_tail {
    uint64_t time;
    uint32_t node;
} list_tail;

enum { TAIL_BITS = 6 };

/* A queue starts zeroed, and is empty when `count` is 0. */
typedef struct event_queue {
    struct event_list *lists;
    size_t count, capacity;
    uint64_t added;
    struct event_node *nodes;
    size_t node_capacity;
    uint32_t node_count, spare;
    list_tail tails[1 << TAIL_BITS]; /* a cache: a time that is not in it starts another list */
} event_queue;

/* Returns false without memory. */
bool event_queue_add(event_queue *q, double time_us, event_kind kind, uint32_t subject);

/* The queue must not be empty. */
event event_queue_take(event_queue *q);

void event_queue_free(event_queue *q);

#endif
