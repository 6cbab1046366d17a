/* A hash table that numbers texts 0, 1, 2... in the order in which they are first seen. */
#ifndef ANALYSIS_TEXT_NUMBERING_H
#define ANALYSIS_TEXT_NUMBERING_H

#include <stdbool.h>
#include <stdint.h>

/* A zeroed table is empty. */
typedef struct text_numbering {
    struct json_t *table;
    uint32_t count;
} text_numbering;

/* Sets `number` for `key`, and frees the key. Returns false without memory, or if it is NULL. */
bool text_numbering_get(text_numbering *n, char *key, uint32_t *number);

void text_numbering_free(text_numbering *n);

#endif
