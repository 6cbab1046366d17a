#include "compat/common/arrivals.h"

#include "base/random.h"

#include <stdlib.h>

enum { ALWAYS_SAMPLED = 512 };

bool arrival_is_sampled(uint64_t series, uint64_t number, arrival *a)
{
    a->call = hash_mix(series + hash_mix(number));
    a->weight = number < ALWAYS_SAMPLED ? 1 : (float)number / ALWAYS_SAMPLED;
    return number < ALWAYS_SAMPLED || hash_mix(a->call) % number < ALWAYS_SAMPLED;
}

static int by_call_and_entry(const void *first, const void *second)
{
    const arrival *const a = *(arrival *const *)first, *const b = *(arrival *const *)second;
    return a->call != b->call ? (a->call > b->call) - (a->call < b->call)
                              : (a->entry_ns > b->entry_ns) - (a->entry_ns < b->entry_ns);
}

static void match_call(arrival *const *ranks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t last = i;
        for (size_t end = count; last + 1 < end;) {
            const size_t middle = (last + end) / 2;
            *(ranks[middle]->entry_ns <= ranks[i]->exit_ns ? &last : &end) = middle;
        }
        ranks[i]->waited_ns = ranks[last]->entry_ns - ranks[i]->entry_ns;
    }
}

void arrivals_match(arrival **all, size_t count)
{
    qsort((void *)all, count, sizeof(arrival *), by_call_and_entry);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end]->call == all[first]->call)
            end++;
        if (end - first == (size_t)all[first]->ranks)
            match_call(all + first, end - first);
    }
}
