/* A tuning table as it is stored. */
#ifndef TUNING_TABLE_FILE_H
#define TUNING_TABLE_FILE_H

#include "core/algorithm.h"

#include <stdio.h>

#define TUNING_FORMAT "fanout-tuning/1"

typedef enum host_span { ONE_HOST = 1, MANY_HOSTS = 2, ANY_HOSTS = 3 } host_span;

/* It serves from this many PEs and bytes up, until another rule does. */
typedef struct tuning_rule {
    fo_collective collective;
    host_span hosts;
    int pes;
    uint64_t bytes;
    algorithm *algorithm; /* NULL for `native` and `auto` */
    bool is_auto;         /* the built-in choice serves */
} tuning_rule;

typedef struct tuning_rules {
    tuning_rule *items;
    size_t count;
    char *folder; /* absolute; their files are relative to it */
} tuning_rules;

/* `rules` starts zeroed. Free it whether or not this succeeds. */
fo_status tuning_file_read(const char *path, file_cache *files, tuning_rules *rules,
                           fo_error *error);

void tuning_rules_free(tuning_rules *rules);

/* Writes a table. Set `out`, and zero the rest. */
typedef struct tuning_printer {
    FILE *out;
    size_t rules;
} tuning_printer;

/* `spec` stands for the rule's algorithm. */
fo_status tuning_print_rule(tuning_printer *p, const tuning_rule *rule, const char *spec,
                            fo_error *error);

/* Fails if there were no rules, or more than can be read back. */
fo_status tuning_print_end(const tuning_printer *p, fo_error *error);

#endif
