/* scripts/testbed preloads this into Slurm's daemons. An ordinary user's namespace has one user and
 * refuses setgroups, which they take as fatal. Jobs keep the groups of the user who made the
 * testbed. */
#include <stddef.h>
#include <sys/types.h>

int setgroups(size_t count, const gid_t *groups);

int setgroups(size_t count, const gid_t *groups)
{
    (void)count;
    (void)groups;
    return 0;
}
