/* The syntax of Slurm's topology.conf: lines of KEY=VALUE, comments, continuations and Include. */
#ifndef TOPO_SLURM_CONF_H
#define TOPO_SLURM_CONF_H

#include "base/error.h"
#include "base/text.h"

typedef enum slurm_key {
    SLURM_SWITCH_NAME,
    SLURM_BLOCK_NAME,
    SLURM_BLOCK_SIZES,
    SLURM_NODES,
    SLURM_SWITCHES,
    SLURM_LINK_SPEED,
    SLURM_KEY_COUNT
} slurm_key;

typedef struct slurm_line {
    const char *values[SLURM_KEY_COUNT]; /* NULL where the key is missing */
    const char *path;
    int number;
} slurm_line;

/* The lines that have keys, those of included files among them. It starts zeroed. */
typedef struct slurm_conf {
    slurm_line *lines;
    size_t count, capacity;
    strings paths, texts; /* what the lines point into */
} slurm_conf;

/* Free `conf` whether or not this succeeds. */
fo_status slurm_conf_read(const char *path, slurm_conf *conf, fo_error *error);

/* Puts "FILE:LINE: " before an error's message, and returns `status`. FO_OK passes through. */
fo_status slurm_line_locate(const slurm_line *line, fo_status status, fo_error *error);

void slurm_conf_free(slurm_conf *conf);

#endif
