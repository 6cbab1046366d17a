/* A real Parallella, through Adapteva's e-hal. */
#ifndef BACKENDS_EPIPHANY_BOARD_H
#define BACKENDS_EPIPHANY_BOARD_H

#include "backends/epiphany/chip.h"

/* FO_UNSUPPORTED, saying what is missing and pointing to epiphany-emu, if this is no board or
 * its chip has another shape. */
fo_status board_open(chip_shape shape, chip **opened, fo_error *error);

/* Whether EHAL_TARGET sends e-hal to Adapteva's simulator. Its timers count instructions, and its
 * cores are not in step, so its times are no measurement. */
bool board_is_simulated(void);

#endif
