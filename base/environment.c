#include "base/environment.h"

#include <stdlib.h>

const env_definition ENV_VARIABLES[ENV_COUNT] = {
    [ENV_CC] = {"CC", "The compiler for .c plug-ins; by default cc."},
    [ENV_XDG_CACHE_HOME] = {"XDG_CACHE_HOME", "Compiled plug-ins are kept under it."},
    [ENV_HOME] = {"HOME", "Its folder .cache is the default for XDG_CACHE_HOME."},
    [ENV_TMPDIR] = {"TMPDIR", "The folder for temporary files; by default /tmp."},
    [ENV_PATH] = {"PATH", "Where programs such as the compiler and the MPI launcher are found."},
    [ENV_EPIPHANY_HDF] = {"EPIPHANY_HDF", "The file that describes an Epiphany board."},
    [ENV_EPIPHANY_HOME] = {"EPIPHANY_HOME", "The Epiphany SDK; it has the default EPIPHANY_HDF."},
    [ENV_EHAL_TARGET] = {"EHAL_TARGET", "If sim or esim, the Epiphany board is simulated."},
    [ENV_BOARD_SENSOR] = {"FANOUT_BOARD_SENSOR",
                          "The folder of a Parallella's temperature sensor."},
};

const char *env_get(env_variable variable)
{
    return secure_getenv(ENV_VARIABLES[variable].name);
}
