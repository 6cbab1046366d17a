#include "analysis/text_numbering.h"

#include <jansson.h>
#include <stdlib.h>

bool text_numbering_get(text_numbering *n, char *key, uint32_t *number)
{
    n->table = n->table ? n->table : json_object();
    const json_t *const known = key ? json_object_get(n->table, key) : NULL;
    *number = known ? (uint32_t)json_integer_value(known) : n->count;
    const bool is_added =
        !known && key && json_object_set_new_nocheck(n->table, key, json_integer(*number)) == 0;
    n->count += is_added;
    free(key);
    return known || is_added;
}

void text_numbering_free(text_numbering *n)
{
    json_decref(n->table);
    *n = (text_numbering){0};
}
