/* Making a program that only moves bytes, without a schedule, quickly enough to do so for each
 * call. The functions return false if memory runs out. */
#ifndef ENGINE_PROGRAM_BUILDER_H
#define ENGINE_PROGRAM_BUILDER_H

#include "engine/program.h"

/* It starts zeroed, and reuses its program if it begins again. Its user releases the program. */
typedef struct program_builder {
    program *program;
    size_t action_capacity, channel_capacity;
} program_builder;

/* One end of a message or a copy. */
typedef struct data_place {
    size_t offset;        /* in AREA_DST, or among the packer's bytes */
    const packer *packer; /* or NULL */
    bool may_be_too_long; /* a shorter message may fill only the start of it */
} data_place;

bool program_begin(program_builder *b, uint32_t channels);

/* `index` numbers the channel to the peer `other`. A message's envelope holds its own length, and
 * no bytes make no message. A receive may overwrite nothing that the program reads, unless it
 * `replaces_sent`: just what the send before it has read. */
bool program_add_send(program_builder *b, uint32_t index, int other, data_place from, size_t bytes);
bool program_add_receive(program_builder *b, uint32_t index, int other, data_place to, size_t bytes,
                         bool replaces_sent);
bool program_add_copy(program_builder *b, data_place to, data_place from, size_t bytes);

void program_end(program_builder *b);

#endif
