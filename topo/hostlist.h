/* Slurm's hostlists, such as n[01-04,09],login. */
#ifndef TOPO_HOSTLIST_H
#define TOPO_HOSTLIST_H

#include "base/error.h"
#include "base/text.h"

#include <jansson.h>

enum { MAX_HOSTS = 1 << 20, MAX_HOST_NAME = 255 };

/* Adds the names to `names`, in order and with repeats; an empty list adds none. A malformed list,
 * or one that would take `names` past MAX_HOSTS, is FO_BAD_INPUT. */
fo_status hostlist_expand(const char *list, strings *names, fo_error *error);

/* Sets `number` to the name's index in `names`, to which a new name is added. `indices` is an
 * object that maps those names to their indices. Returns false without memory. */
bool name_number(json_t *indices, strings *names, const char *name, int *number);

#endif
