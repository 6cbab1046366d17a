/* Folds a list of entries that is too long for a core into loops. A pipeline repeats a few entries
 * whose words grow by constant amounts, so a loop stores one copy of them and those amounts. */
#ifndef BACKENDS_EPIPHANY_LOOPS_H
#define BACKENDS_EPIPHANY_LOOPS_H

#include "backends/epiphany/entries.h"

/* The size of the folded list: its entries, and then its patches. */
size_t loops_bytes(const entry_list *list);

/* Writes the folded list to `folded`, relocated for `address`. */
void loops_fold(const entry_list *list, uint32_t address, void *folded);

#endif
