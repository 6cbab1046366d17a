#include "tuning/candidates.h"

#include "base/memory.h"
#include "core/collective.h"
#include "tuning/digest.h"

#include <stdlib.h>

/* The descriptors' candidates are numbered first, and then the algorithms of the tuning table. */
enum { FIRST_ENTRY = NATIVE_CANDIDATE + 1, FIRST_TUNED = FIRST_ENTRY + RULE_NUMBERS };

/* Beyond these, whole schedules take too long to record. On more PEs few are alike anyway. */
enum { MAX_COMPARED_PES = 16, MAX_COMPARED_BYTES = 16 << 20 };

struct candidates {
    const tuning *table;
    rule_algorithms entries;
};

fo_status candidates_open(const tuning *table, candidates **opened, fo_error *error)
{
    candidates *const c = *opened = allocate(1, sizeof *c);
    if (!c)
        return FAIL_MEMORY(error);
    c->table = table;
    return rule_algorithms_open(true, &c->entries, error);
}

void candidates_close(candidates *c)
{
    if (c)
        rule_algorithms_close(&c->entries);
    free(c);
}

const algorithm *candidate_algorithm(const candidates *c, uint32_t number)
{
    return number >= FIRST_TUNED   ? tuning_algorithm(c->table, number - FIRST_TUNED)
           : number >= FIRST_ENTRY ? c->entries.items[number - FIRST_ENTRY]
                                   : NULL;
}

typedef struct list_builder {
    const candidates *all;
    request probe; /* the call on which schedules are compared */
    candidate_list *list;
    uint64_t digests[MAX_CANDIDATES];
} list_builder;

/* The digest of the algorithm's schedule if that can be recorded, and otherwise of its name. */
static fo_status digest_of(const list_builder *d, const algorithm *a, uint64_t *digest,
                           fo_error *error)
{
    schedule s = {0};
    const fo_status status = a && d->probe.set->size <= MAX_COMPARED_PES
                                 ? algorithm_record(a, &d->probe, &s, error)
                                 : FO_UNSUPPORTED;
    if (status == FO_OK)
        digest_schedule(digest, &s);
    else
        digest_text(digest, a ? algorithm_label(a, d->probe.collective) : "native");
    schedule_free(&s);
    return status == FO_UNSUPPORTED ? FO_OK : status;
}

static fo_status add(list_builder *d, uint32_t number, fo_error *error)
{
    candidate_list *const list = d->list;
    uint64_t digest = 0;
    for (int i = 0; i < list->count; i++)
        if (list->numbers[i] == number)
            return FO_OK;
    TRY(digest_of(d, candidate_algorithm(d->all, number), &digest, error));
    for (int i = 0; i < list->count; i++)
        if (d->digests[i] == digest)
            return FO_OK;
    if (list->count < MAX_CANDIDATES) {
        d->digests[list->count] = digest;
        list->numbers[list->count++] = number;
    }
    return FO_OK;
}

static fo_status add_auto(list_builder *d, const selection_key *s, fo_error *error)
{
    const tuning *const table = d->all->table;
    const algorithm *const a = tuning_choose(table, s);
    return add(d, a ? FIRST_TUNED + (uint32_t)tuning_number(table, a) : NATIVE_CANDIDATE, error);
}

fo_status candidates_list(const candidates *c, selection_key s, const pe_set *set,
                          candidate_list *list, fo_error *error)
{
    const int size_class = size_class_of(s.bytes);
    const uint64_t start = size_class_start(size_class), end = size_class_start(size_class + 1);
    const size_t element_size =
        collective_reduces(s.collective) ? (size_t)MIN(MAX(start, 1), 8) : 1;
    const size_t count = (size_t)MIN(end - 1, MAX_COMPARED_BYTES) / element_size;
    list_builder d = {c, {s.collective, set, 0, count, .element_size = element_size}, .list = list};
    list->count = 0;
    TRY(add_auto(&d, &s, error));
    if (s.has_native)
        TRY(add(&d, NATIVE_CANDIDATE, error));
    for (s.bytes = start; s.bytes < end; s.bytes = tuning_next_change(c->table, &s))
        TRY(add_auto(&d, &s, error));
    s.bytes = start;
    const algorithm_rule *const rules = collective_of(s.collective)->candidates;
    for (size_t i = 0; rules[i].spec; i++)
        if (rule_fits(&rules[i], &s))
            TRY(add(&d, FIRST_ENTRY + (uint32_t)rule_number(s.collective, i), error));
    return FO_OK;
}
