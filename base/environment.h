/* The environment variables that the command and libfanout read. The man page lists this table. */
#ifndef BASE_ENVIRONMENT_H
#define BASE_ENVIRONMENT_H

typedef enum env_variable {
    ENV_CC,
    ENV_XDG_CACHE_HOME,
    ENV_HOME,
    ENV_TMPDIR,
    ENV_PATH,
    ENV_EPIPHANY_HDF,
    ENV_EPIPHANY_HOME,
    ENV_EHAL_TARGET,
    ENV_BOARD_SENSOR,
    ENV_COUNT
} env_variable;

typedef struct env_definition {
    const char *name, *help;
} env_definition;

extern const env_definition ENV_VARIABLES[ENV_COUNT];

/* NULL if the variable is unset, or if the program is set-user-ID. */
const char *env_get(env_variable variable);

#endif
