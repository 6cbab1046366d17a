/* Searches for a fast broadcast tree, and writes its schedule to best.json.
 * Try it: cc examples/tree_search.c $(pkg-config --cflags --libs fanout) -o tree_search */
#include <fanout.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PES = 16, TRIALS = 20000 };

/* The i-th edge leads to pe[i] from pe[above[i]], and above[i] < i. So every value is a tree. */
typedef struct tree {
    int pe[PES], above[PES];
} tree;

static fo_error error;

static void check(fo_status status)
{
    if (status != FO_OK) {
        fprintf(stderr, "%s\n", error.text);
        exit(1);
    }
}

static void edges(fo_tree *t, const fo_call *c, void *data)
{
    const tree *const candidate = data;
    for (int i = 1; i < c->pes; i++)
        fo_edge(t, candidate->pe[candidate->above[i]], candidate->pe[i]);
}

int main(void)
{
    fo_machine *machine;
    check(fo_topology_open("mesh:4x4", "overhead_us=0.5", &machine, &error));
    const fo_request bcast = {sizeof bcast, FO_BCAST, .bytes = 8192};
    tree best = {0};
    for (int i = 0; i < PES; i++)
        best.pe[i] = i;
    fo_recording *kept = NULL, *recording;
    double best_us = INFINITY, time_us;
    for (int trial = 0; trial < TRIALS; trial++) {
        tree candidate = best;
        const int i = 1 + rand() % (PES - 1), j = rand() % 2 ? i : 1 + rand() % (PES - 1);
        candidate.above[i] = rand() % i;
        candidate.pe[i] = best.pe[j];
        candidate.pe[j] = best.pe[i];
        check(fo_record_tree(machine, &bcast, edges, &candidate, NULL, &recording, &error));
        check(fo_simulate(recording, &time_us, &error)); /* verifies it first */
        fo_recording_free(time_us <= best_us ? kept : recording);
        if (time_us <= best_us) {
            best = candidate;
            best_us = time_us;
            kept = recording;
        }
    }
    check(fo_recording_write(kept, "best.json", &error));
    printf("The best of %d trees takes %g us (modelled).\n", TRIALS, best_us);
    fo_recording_free(kept);
    fo_topology_close(machine);
    return 0;
}
