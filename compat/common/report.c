#include "compat/common/report.h"

#include "base/memory.h"
#include "base/number.h"
#include "compat/common/save_tuning.h"
#include "engine/task.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

void report_note_refusals(const endpoint *e, int pes)
{
    for (int pe = 0; pe < pes; pe++)
        if (e->peers[pe].reach == REACH_FAILS || e->peers[pe].stages_out)
            call_count_for(0, false, NO_DIRECT_COPIES);
}

static void print_counts(const dropin_library *library, int size)
{
    size_t length;
    const call_count *const counts = call_counts_all(&length);
    fprintf(stderr, "fanout: collective calls, summed over %d %s%s\n", size, library->members,
            length ? ":" : ": none");
    for_each_collective (collective)
        for (const call_count *c = counts; c < counts + length; c++)
            if (c->collective == collective && c->calls)
                fprintf(stderr, "fanout:   %-15s %12" PRIu64 " %s %s\n",
                        *c->routine ? c->routine : library->routines[collective_index(collective)],
                        (uint64_t)c->calls, c->was_served ? "served by" : "passed on:", c->text);
    for (const call_count *c = counts; c < counts + length; c++)
        if (!c->collective)
            fprintf(stderr, "fanout: note: %s\n", c->text);
}

static void print_choice(const dropin_settings *s, const tuning_result *r)
{
    const selection_key *const key = &r->where;
    const algorithm *const a = candidate_algorithm(s->policy.candidates, r->winner);
    char sizes[96] = "";
    if (key->bytes)
        snprintf(sizes, sizeof sizes, ", %s to under %s", number_size(key->bytes).text,
                 number_size(2 * key->bytes).text);
    fprintf(stderr, "fanout:   %s on %d %s%s%s: %s\n",
            s->library->routines[collective_index(key->collective)], key->pes, s->library->members,
            key->spans_hosts ? " across hosts" : "", sizes,
            a                           ? algorithm_label(a, key->collective)
            : r->winner == NO_CANDIDATE ? "undecided, after too few calls"
                                        : "native");
}

void report_topology(const dropin_settings *s, const topology *all)
{
    static const char *const LINKS[] = {[LINKS_ASSUMED] = ", assumed to be on one switch",
                                        [LINKS_DESCRIBED] = ", with default costs",
                                        [LINKS_WITH_COSTS] = ", with its costs"};
    if (!s->prints_report)
        return;
    const outer_topology *const outer = &s->outer;
    const int hosts = outer->describes_host ? 1 : topology_count_groups(all, 0);
    char groups[256] = "";
    for (int level = -all->inner_levels; level < all->network.levels; level++) {
        const int count = topology_count_groups(all, level);
        if (count > 1 && (level || outer->describes_host))
            text_append(groups, sizeof groups, ", %d groups %s", count,
                        level < 0 || outer->describes_host ? "within hosts" : "of hosts");
    }
    fprintf(stderr, "fanout: topology from %s%s: %d host%s%s%s\n",
            s->topology_spec ? "FANOUT_TOPOLOGY=" : "",
            outer->topology.kind ? outer->topology.name : "the hosts and bindings", hosts,
            hosts > 1 ? "s" : "", groups, hosts > 1 ? LINKS[topology_link_knowledge(all)] : "");
}

void report_finish(const dropin_settings *s, int size)
{
    static tuning_result decided[MAX_TUNING_RESULTS];
    const bool prints = s->prints_report;
    size_t count, decided_count = 0;
    if (prints)
        print_counts(s->library, size);
    if (!s->policy.adaptive)
        return;
    tuning_results_all(&count);
    if (count == MAX_TUNING_RESULTS)
        warn_once(decided, "only %d of adaptive's choices can be reported or saved",
                  MAX_TUNING_RESULTS);
    const tuning_result *const results = tuning_results_conclude(&count);
    if (prints)
        fprintf(stderr, "fanout: adaptive chose%s\n",
                count ? ":" : " nothing, since no call had a choice");
    for (const tuning_result *r = results; r < results + count; r++) {
        if (prints)
            print_choice(s, r);
        if (r->winner != NO_CANDIDATE)
            decided[decided_count++] = *r;
    }
    if (s->save_path)
        save_tuning(s, decided, decided_count);
}

void warn_once(const void *key, const char *format, ...)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const void *warned[32];
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < LENGTH(warned) && warned[i] && warned[i] != key)
        i++;
    if (i < LENGTH(warned) && !warned[i]) {
        warned[i] = key;
        char text[sizeof(fo_error) + 200];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        fprintf(stderr, "fanout: warning: %s\n", text);
    }
    pthread_mutex_unlock(&lock);
}
