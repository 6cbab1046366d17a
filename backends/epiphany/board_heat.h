/* The board's temperature, from the sensor that Adapteva's parallella-thermald watches. */
#ifndef BACKENDS_EPIPHANY_BOARD_HEAT_H
#define BACKENDS_EPIPHANY_BOARD_HEAT_H

#include "base/error.h"

/* Appends a warning to `note` if the board is near the temperature at which its chip is switched
 * off, or if a sensor that the user named cannot be read. */
void board_warn_of_heat(fo_error *note);

#endif
