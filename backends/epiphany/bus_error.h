/* Turns a SIGBUS into an error. The kernel's driver sends one for any access to a chip that has
 * been switched off for its temperature. */
#ifndef BACKENDS_EPIPHANY_BUS_ERROR_H
#define BACKENDS_EPIPHANY_BUS_ERROR_H

#include "base/error.h"

typedef fo_status chip_access(const void *arguments, fo_error *error);

/* Returns what `call` does, or FO_FAILED if a SIGBUS cuts it short. Whatever it holds is then lost.
 * It is for one thread at a time. */
fo_status catch_bus_error(chip_access *call, const void *arguments, fo_error *error);

#endif
