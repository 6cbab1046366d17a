#include "compat/shmem/autotuners.h"

#include "base/memory.h"
#include "compat/common/report.h"
#include "compat/shmem/runtime.h"

#include <limits.h>
#include <stdlib.h>

enum { MAX_AUTOTUNERS = 128, LOG_STRIDES = 10 };

_Static_assert(1 << LOG_STRIDES >= SHM_MAX_PES, "no longer stride has two PEs");

static struct {
    size_t set;
    autotuner *autotuner;
} admitted[MAX_AUTOTUNERS];
static size_t admitted_count;
static unsigned char *asked; /* a bit for each set */

static size_t number_of(active_set set)
{
    const size_t pes = (size_t)runtime.pes;
    return ((size_t)set.log_stride * pes + (size_t)set.start) * pes + (size_t)set.size - 1;
}

static fo_status admit(size_t set, planner *p, endpoint *e, autotuner **found, fo_error *error)
{
    autotuner *l;
    const fo_status status = autotuner_open(p, e, &l, error);
    if (status == FO_OK && !autotuner_any(l, admitted_count == MAX_AUTOTUNERS)) {
        admitted[admitted_count].set = set;
        *found = admitted[admitted_count++].autotuner = l;
        return FO_OK;
    }
    autotuner_close(l);
    if (status == FO_OK && p->pe == 0)
        warn_once(admitted,
                  "a PE is in more than %d active sets; auto serves the further ones, not adaptive",
                  MAX_AUTOTUNERS);
    return status;
}

fo_status autotuners_find(active_set set, planner *p, endpoint *e, autotuner **found,
                          fo_error *error)
{
    const size_t number = number_of(set), pes = (size_t)runtime.pes;
    const unsigned char bit = (unsigned char)(1U << number % CHAR_BIT);
    if (!asked && !(asked = allocate(divide_up(LOG_STRIDES * pes * pes, CHAR_BIT), 1)))
        return FAIL_MEMORY(error);
    *found = NULL;
    if (!(asked[number / CHAR_BIT] & bit)) {
        asked[number / CHAR_BIT] |= bit;
        return admit(number, p, e, found, error);
    }
    for (size_t i = 0; i < admitted_count; i++)
        if (admitted[i].set == number)
            *found = admitted[i].autotuner;
    return FO_OK;
}

void autotuners_end(void)
{
    while (admitted_count)
        autotuner_close(admitted[--admitted_count].autotuner);
    free(asked);
}
