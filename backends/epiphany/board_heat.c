#include "backends/epiphany/board_heat.h"

#include "base/environment.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* The Zynq's sensor. The Epiphany, which lies beside it, has none. */
static const char DEFAULT_SENSOR[] = "/sys/bus/iio/devices/iio:device0";

/* The limit is the daemon's default. */
enum { WARNING_CELSIUS = 65, LIMIT_CELSIUS = 70 };

static bool read_value(const char *sensor, const char *name, double *value)
{
    char path[PATH_MAX], line[64], *end = line;
    snprintf(path, sizeof path, "%s/in_temp0_%s", sensor, name);
    FILE *const file = fopen(path, "re");
    if (!file)
        return false;
    if (fgets(line, sizeof line, file))
        *value = strtod(line, &end);
    fclose(file);
    return end != line;
}

static bool read_celsius(const char *sensor, double *celsius)
{
    double raw = 0, offset = 0, scale = 0;
    const bool is_read = read_value(sensor, "raw", &raw) && read_value(sensor, "offset", &offset) &&
                         read_value(sensor, "scale", &scale);
    *celsius = (raw + offset) * scale / 1000;
    return is_read;
}

void board_warn_of_heat(fo_error *note)
{
    const char *const named = env_get(ENV_BOARD_SENSOR);
    const char *const separator = note && *note->text ? "; " : "";
    double celsius;
    const bool is_read = read_celsius(named ? named : DEFAULT_SENSOR, &celsius);
    if (!is_read && named)
        error_append(note, "%scannot read in_temp0_raw, _offset and _scale in %s, from %s",
                     separator, named, ENV_VARIABLES[ENV_BOARD_SENSOR].name);
    if (is_read && celsius >= WARNING_CELSIUS)
        error_append(note,
                     "%sthe board is at %.0f C, and by default its chip is switched off above %d C",
                     separator, celsius, LIMIT_CELSIUS);
}
