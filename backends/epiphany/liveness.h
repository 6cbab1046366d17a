/* Finds the puts whose source is dead afterwards: no later step reads it, and it is no part of the
 * result. What is computed for such a put alone need not be stored in the sender's memory. */
#ifndef BACKENDS_EPIPHANY_LIVENESS_H
#define BACKENDS_EPIPHANY_LIVENESS_H

#include "backends/epiphany/layout.h"

/* Sets an element of `source_dies` for each of the PE's steps. The buffers must fit. */
void liveness_find(const layout *where, int pe, bool *source_dies);

#endif
