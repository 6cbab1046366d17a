#include "topo/domains.h"

#include "base/map.h"
#include "base/memory.h"

#include <errno.h>
#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <stdlib.h>
#include <string.h>

/* Slurm may confine the caller to its own CPUs, and the others' are needed too. */
static bool load(hwloc_topology_t machine)
{
#if HWLOC_API_VERSION < 0x20800
    const unsigned long flags = HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM;
#else
    const unsigned long flags = HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED |
                                HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING |
                                HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
                                HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
    return hwloc_topology_set_flags(machine, flags) == 0 && hwloc_topology_load(machine) == 0;
}

/* The smallest object that has all of each process's CPUs. */
static bool find_covers(hwloc_topology_t machine, const cpu_set_t *allowed, int count,
                        hwloc_obj_t *covers)
{
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    if (!cpus)
        return false;
    for (int i = 0; i < count; i++) {
        hwloc_cpuset_from_glibc_sched_affinity(machine, cpus, &allowed[i], sizeof *allowed);
        covers[i] = hwloc_get_obj_covering_cpuset(machine, cpus);
    }
    hwloc_bitmap_free(cpus);
    return true;
}

/* Numbers the objects at `depth` as a domain. Returns the groups, in which a process that is within
 * no such object counts as one, or 0 without memory. */
static int number_domain(hwloc_obj_t const *covers, int count, int depth, int domain,
                         rank_location *locations)
{
    numbering seen = {0};
    int alone = 0;
    bool has_memory = true;
    for (int i = 0; has_memory && i < count; i++) {
        hwloc_obj_t object = covers[i] && covers[i]->depth >= depth ? covers[i] : NULL;
        while (object && object->depth > depth)
            object = object->parent;
        uint32_t number = 0;
        has_memory = !object || numbering_get(&seen, object->gp_index, &number);
        locations[i].domains[domain] = (uint16_t)(object ? number + 1 : 0);
        alone += !object;
    }
    const int groups = has_memory ? (int)seen.count + alone : 0;
    numbering_free(&seen);
    return groups;
}

static bool number_domains(hwloc_topology_t machine, hwloc_obj_t const *covers, int count,
                           rank_location *locations)
{
    int domain = 0;
    for (int depth = 1, groups = 1;
         depth < hwloc_topology_get_depth(machine) && domain < MAX_DOMAINS; depth++) {
        const int found = number_domain(covers, count, depth, domain, locations);
        if (!found)
            return false;
        if (found > groups && found < count) {
            domain++;
            groups = found;
        }
    }
    for (int i = 0; domain < MAX_DOMAINS && i < count; i++)
        locations[i].domains[domain] = 0;
    return true;
}

fo_status domains_find(const cpu_set_t *allowed, int count, rank_location *locations,
                       fo_error *error)
{
    bool are_alike = true;
    for (int i = 1; i < count; i++)
        are_alike &= CPU_EQUAL(&allowed[i], &allowed[0]);
    if (are_alike || count < 3)
        return FO_OK;
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0)
        return FAIL_MEMORY(error);
    hwloc_obj_t *const covers = allocate((size_t)count, sizeof(hwloc_obj_t));
    const fo_status status =
        !load(machine)
            ? FAIL(error, FO_FAILED, "hwloc cannot describe this machine: %s", strerror(errno))
        : covers && find_covers(machine, allowed, count, covers) &&
                number_domains(machine, covers, count, locations)
            ? FO_OK
            : FAIL_MEMORY(error);
    free(covers);
    hwloc_topology_destroy(machine);
    return status;
}
