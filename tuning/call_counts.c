#include "tuning/call_counts.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static call_count counts[MAX_CALL_COUNTS];
static size_t used;

_Thread_local const call_count *last_call_count;

static call_count *find(const char *routine, fo_collective collective, bool was_served,
                        const char *text)
{
    for (call_count *c = counts; c < counts + used; c++)
        if (c->collective == collective && c->was_served == was_served &&
            strcmp(c->routine, routine) == 0 && strncmp(c->text, text, sizeof c->text - 1) == 0)
            return c;
    return NULL;
}

call_count *call_count_for(fo_collective collective, bool was_served, const char *text)
{
    return call_count_for_routine("", collective, was_served, text);
}

call_count *call_count_for_routine(const char *routine, fo_collective collective, bool was_served,
                                   const char *text)
{
    enum { KEPT_FOR_OVERFLOW = 2 * (COLLECTIVE_COUNT + 1) };
    pthread_mutex_lock(&lock);
    call_count *c = find(routine, collective, was_served, text);
    if (!c && used >= MAX_CALL_COUNTS - KEPT_FOR_OVERFLOW) {
        text = "(others, for which the report has no room)";
        routine = "";
        c = find(routine, collective, was_served, text);
    }
    if (!c) {
        c = &counts[used++];
        c->collective = collective;
        c->was_served = was_served;
        snprintf(c->routine, sizeof c->routine, "%s", routine);
        snprintf(c->text, sizeof c->text, "%s", text);
    }
    pthread_mutex_unlock(&lock);
    return c;
}

const call_count *call_counts_all(size_t *length)
{
    *length = used;
    return counts;
}

void call_counts_merge(const call_count *others, size_t length)
{
    for (const call_count *c = others; c < others + length; c++)
        call_count_add(call_count_for_routine(c->routine, c->collective, c->was_served, c->text),
                       c->calls);
}
