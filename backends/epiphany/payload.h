/* All that the host writes to the cores so that they run one schedule. */
#ifndef BACKENDS_EPIPHANY_PAYLOAD_H
#define BACKENDS_EPIPHANY_PAYLOAD_H

#include "backends/epiphany/actions.h"

typedef struct memory_block {
    void *bytes;
    uint32_t address, length;
} memory_block;

/* From the fastest to the smallest. */
typedef enum program_form { COMPILED, INTERPRETED, INTERPRETED_LOOPS } program_form;

typedef struct core_program {
    program_form form;
    memory_block code, entries; /* a compiled program has no entries */
    action_list actions;        /* with their cycles */
} core_program;

typedef struct payload_options {
    const fo_op *op; /* NULL unless the collective reduces */
    uint32_t calls;  /* in a row, for each sample */
    bool software_loops;
} payload_options;

typedef struct payload {
    layout layout;
    payload_options options;
    operator_code op;
    program_form slowest_form;
    core_program programs[MAX_CORES];
} payload;

/* Builds the payload of a valid schedule, whose topology passes chip_check_topology. FO_UNSUPPORTED
 * for an operator that the firmware lacks, and FO_TOO_LARGE, saying "needs X bytes, has Y", if a
 * core is too small. Free `p` whether or not this succeeds. */
fo_status payload_make(const schedule *s, payload_options options, payload *p, fo_error *error);

void payload_free(payload *p);

#endif
