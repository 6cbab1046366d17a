#include "topo/host_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

host_names host_names_own(void)
{
    host_names names = {0};
    const char *const node = getenv("SLURMD_NODENAME");
    gethostname(names.host, sizeof names.host - 1);
    snprintf(names.slurm_node, sizeof names.slurm_node, "%s", node ? node : "");
    return names;
}

/* From the best to the worst. */
typedef enum likeness { SAME_NAME, SHORT_NAME, OTHER_NAME } likeness;

static likeness compare_names(const char *a, const char *b)
{
    while (*a && letter_lowered(*a) == letter_lowered(*b))
        a++, b++;
    return !*a && !*b                                 ? SAME_NAME
           : (!*a && *b == '.') || (!*b && *a == '.') ? SHORT_NAME
                                                      : OTHER_NAME;
}

/* Sets `first_pe` to -1 if no host is that like the name. */
static fo_status find_like(const topology *t, const char *name, likeness wanted, int *first_pe,
                           fo_error *error)
{
    *first_pe = -1;
    for (int pe = 0; *name && pe < t->network.pes; pe++) {
        const char *const host = topology_host(t, pe);
        if (compare_names(host, name) != wanted)
            continue;
        if (*first_pe < 0)
            *first_pe = pe;
        else if (strcmp(host, topology_host(t, *first_pe)) != 0)
            return FAIL(error, FO_BAD_INPUT, "the host %s may be either %s or %s of topology %s",
                        name, topology_host(t, *first_pe), host, t->name);
    }
    return FO_OK;
}

fo_status host_names_find(const topology *t, const host_names *names, host_match *found,
                          fo_error *error)
{
    for (likeness wanted = SAME_NAME; wanted != OTHER_NAME; wanted++)
        for (int by_slurm = 0; by_slurm < 2; by_slurm++) {
            found->is_by_slurm_node = by_slurm;
            TRY(find_like(t, by_slurm ? names->slurm_node : names->host, wanted, &found->first_pe,
                          error));
            if (found->first_pe >= 0)
                return FO_OK;
        }
    fo_fail(error, FO_BAD_INPUT, "the host %s", names->host);
    if (*names->slurm_node && compare_names(names->host, names->slurm_node) != SAME_NAME)
        error_append(error, " (Slurm's node %s)", names->slurm_node);
    error_append(error, " is not in topology %s, whose first host is %s", t->name,
                 topology_host(t, 0));
    return FO_BAD_INPUT;
}

int host_pe(const topology *t, int first_pe, int index)
{
    const char *const name = topology_host(t, first_pe);
    for (int pe = first_pe, count = 0;; pe++) {
        if (pe == t->network.pes) {
            index %= count ? count : 1;
            pe = first_pe;
            count = 0;
        }
        if (strcmp(topology_host(t, pe), name) == 0 && count++ == index)
            return pe;
    }
}
