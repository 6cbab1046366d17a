/* Threads that share one machine of the C API get the results that one thread gets.
 * .ci/check-threads also runs this under ThreadSanitizer. */
#include "base/memory.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 3 };

static const char *const ALGORITHMS[] = {"ring", "binomial:segment=64", "hierarchical", "snake",
                                         "reduce-scatter=ring+allgather=bruck"};

typedef struct worker {
    pthread_t thread;
    const char *spec;
    const fo_machine *shared;
    size_t number;
    double sum; /* of all that it reads, in a fixed order */
    fo_error error;
} worker;

static double score(worker *w, const fo_machine *machine, const char *spec)
{
    const fo_request call = {sizeof call, FO_ALLREDUCE, .bytes = 256};
    fo_recording *r;
    double time_us = 0, bound_us = 0, busy_us = 0;
    const fo_path *path;
    const fo_link_load *link = NULL;
    char file[32];
    snprintf(file, sizeof file, "%zu.json", w->number);
    const bool succeeded =
        !fo_record(machine, &call, spec, &r, &w->error) && !fo_simulate(r, &time_us, &w->error) &&
        !fo_lower_bound(r, &bound_us, NULL, &w->error) && !fo_critical_path(r, &path, &w->error) &&
        !fo_link_loads(r, &link, &w->error) && !fo_recording_write(r, file, &w->error);
    for (; link; link = link->next)
        busy_us += link->busy_us;
    fo_recording_free(r);
    if (succeeded && !fo_record(machine, &call, file, &r, &w->error)) {
        fo_verify(r, NULL, &w->error);
        fo_recording_free(r);
    }
    return time_us + bound_us + busy_us;
}

/* Each thread also opens a machine and loads a plug-in, while the others work. */
static void *work(void *argument)
{
    worker *const w = argument;
    for (size_t i = 0; i < ROUNDS * LENGTH(ALGORITHMS); i++)
        w->sum += score(w, w->shared, ALGORITHMS[i % LENGTH(ALGORITHMS)]);
    fo_machine *own;
    if (fo_topology_open(w->spec, NULL, &own, &w->error) == FO_OK)
        w->sum += score(w, own, FANOUT_SOURCE "/examples/mytree.c");
    fo_topology_close(own);
    return NULL;
}

static void share(const char *spec)
{
    char *const folder = getcwd(NULL, 0);
    setenv("XDG_CACHE_HOME", folder, 1); /* empty at first, so that the threads all compile */
    free(folder);
    fo_machine *machine;
    assert_ok(fo_topology_open(spec, NULL, &machine, &error));
    worker workers[THREADS + 1];
    for (size_t i = 0; i <= THREADS; i++)
        workers[i] = (worker){.spec = spec, .shared = machine, .number = i};
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    work(&workers[THREADS]);
    fo_topology_close(machine);
    for (const worker *w = workers; w <= workers + THREADS; w++) {
        require(w->error.status == FO_OK, "%s: %s", spec, w->error.text);
        assert_true(w->sum > 0 && w->sum == workers[THREADS].sum);
    }
}

static void share_ring_with_chords(const char *routing)
{
    FILE *const file = fopen("graph.json", "w");
    assert_non_null(file);
    fprintf(file, "{\"format\": \"fanout-topology/1\", \"pes\": 12, %s \"links\": [", routing);
    for (int pe = 0; pe < 12; pe++)
        fprintf(file, "{\"from\": %d, \"to\": %d}, {\"from\": %d, \"to\": %d},", pe, (pe + 1) % 12,
                pe, (pe + 4) % 12);
    fputs("]}", file);
    fclose(file);
    share("graph.json");
}

static void graphs_fill_their_route_caches(void **state)
{
    (void)state;
    share_ring_with_chords("");
    share_ring_with_chords("\"routing\": \"balanced\",");
}

static void other_kinds_and_plug_ins(void **state)
{
    (void)state;
    share("parallella");
    share("cluster:2x2x2");
    share(FANOUT_SOURCE "/examples/boards.c:2x4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(graphs_fill_their_route_caches),
        test_in_folder(other_kinds_and_plug_ins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
