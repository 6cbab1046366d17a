/* For programs that link both libfanout and a drop-in, each of which has fo_put and the like. */
#ifndef TESTS_SUPPORT_BESIDE_DROPIN_H
#define TESTS_SUPPORT_BESIDE_DROPIN_H

#include <fanout.h>

static inline void composed_steps(fo_schedule *s, const fo_call *c, void *spec)
{
    fo_compose(s, c, spec);
}

/* Whether an algorithm takes the same time by its name as through a callback. */
static inline bool library_works(void)
{
    char spec[] = "hierarchical";
    const fo_request call = {sizeof call, FO_ALLREDUCE, .bytes = 64};
    fo_machine *machine;
    fo_recording *named = NULL, *composed = NULL;
    double named_us = 0, composed_us = 0;
    const bool succeeded =
        !fo_topology_open("cluster:2x4", NULL, &machine, NULL) &&
        !fo_record(machine, &call, spec, &named, NULL) &&
        !fo_record_steps(machine, &call, composed_steps, spec, &composed, NULL) &&
        !fo_simulate(named, &named_us, NULL) && !fo_simulate(composed, &composed_us, NULL);
    fo_recording_free(named);
    fo_recording_free(composed);
    fo_topology_close(machine);
    return succeeded && named_us > 0 && named_us == composed_us;
}

#endif
