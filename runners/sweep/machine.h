/* A backend on a topology with one value of each cost, and the PE sets that a config takes from it.
 */
#ifndef RUNNERS_SWEEP_MACHINE_H
#define RUNNERS_SWEEP_MACHINE_H

#include "runners/sweep/config.h"

/* Sets are opened one at a time, since together they may be larger than memory. */
typedef struct set_choice {
    const char *spec; /* NULL for the first `size` PEs */
    int size;
    placement placement; /* zeroed until the set is placed */
    topology cluster;    /* built from the rank locations; it replaces an assumed topology */
} set_choice;

typedef struct machine {
    const backend *backend;
    cost_case costs;
    topology topology;
    strings specs;   /* of the sets, with ranges expanded */
    bool is_assumed; /* a cluster as pes_per_node describes it, until the sets are placed */
    set_choice *sets;
    size_t set_count, set_capacity;
    size_t largest; /* the index of the largest set */
} machine;

/* `item` picks one of the config's topologies; if it names none, the backend's own is taken.
 * `costs` picks a case of its costs. Every set is checked. Close `m` whether or not this succeeds.
 */
fo_status machine_open(const config *c, const backend *b, size_t item, size_t costs, machine *m,
                       fo_error *error);

/* Looks for the backend's hardware. If a launcher places the PEs, runs it once for each set to
 * learn their locations. */
fo_status machine_place(const config *c, const backend_settings *settings, machine *m,
                        fo_error *error);

/* NULL unless the set has been placed. */
const placement *machine_placement(const machine *m, size_t index);

void machine_close(machine *m);

/* Close `set` whether or not this succeeds. */
fo_status machine_open_set(const machine *m, size_t index, pe_set *set, fo_error *error);

#endif
