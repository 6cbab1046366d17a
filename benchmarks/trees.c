/* How many random trees of 16 PEs the C API records, verifies and simulates in a second of
 * processor time, on one thread. */
#include "base/memory.h"
#include "base/random.h"
#include "fanout.h"

#include <stdio.h>
#include <time.h>

enum { TREES = 20000, MAX_PES = 16 };

static void random_edges(fo_tree *t, const fo_call *c, void *data)
{
    uint64_t *const state = data;
    int order[MAX_PES] = {0};
    for (int pe = 1; pe < c->pes; pe++) {
        const int place = 1 + (int)(hash_mix(++*state) % (uint64_t)pe);
        order[pe] = order[place];
        order[place] = pe;
    }
    for (int i = 1; i < c->pes; i++)
        fo_edge(t, order[hash_mix(++*state) % (uint64_t)i], order[i]);
}

static fo_status measure(const char *spec, const fo_request *call, fo_error *error)
{
    fo_machine *machine;
    fo_status status = fo_topology_open(spec, NULL, &machine, error);
    uint64_t state = 0;
    double sum_us = 0;
    const clock_t start = clock();
    for (int i = 0; i < TREES && status == FO_OK; i++) {
        fo_recording *r;
        double time_us = 0;
        status = fo_record_tree(machine, call, random_edges, &state, NULL, &r, error);
        if (status == FO_OK)
            status = fo_verify(r, NULL, error);
        if (status == FO_OK)
            status = fo_simulate(r, &time_us, error);
        sum_us += time_us;
        fo_recording_free(r);
    }
    if (status == FO_OK)
        printf("%-12s %-10s %6zu %14.0f %19.4g\n", spec,
               call->collective == FO_BCAST ? "bcast" : "allreduce", call->bytes,
               (double)TREES * CLOCKS_PER_SEC / (double)(clock() - start), sum_us / TREES);
    fo_topology_close(machine);
    return status;
}

int main(void)
{
    static const char *const TOPOLOGIES[] = {"mesh:4x4", "cluster:4x4", "parallella"};
    static const fo_request CALLS[] = {{sizeof(fo_request), FO_BCAST, .bytes = 8192},
                                       {sizeof(fo_request), FO_ALLREDUCE, .bytes = 1024}};
    puts("topology     collective  bytes   trees/second   mean us, modelled");
    fo_error error;
    for (size_t i = 0; i < LENGTH(TOPOLOGIES); i++)
        for (size_t j = 0; j < LENGTH(CALLS); j++)
            if (measure(TOPOLOGIES[i], &CALLS[j], &error) != FO_OK) {
                fprintf(stderr, "%s\n", error.text);
                return 1;
            }
    return 0;
}
