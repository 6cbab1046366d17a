#include "report/listing.h"

#include "base/csv.h"
#include "base/memory.h"
#include "report/caption.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 2 };

void listing_add(listing *l, const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    l->lacks_memory |=
        length < 0 || !RESERVE(l->cells, l->capacity, l->length + (size_t)length + 1);
    if (!l->lacks_memory) {
        memcpy(l->cells + l->length, text, (size_t)length + 1);
        l->length += (size_t)length + 1;
        int *const width = &l->widths[l->count++ % l->columns];
        *width = MAX(*width, text_columns(text));
    }
    if (length >= 0)
        free(text);
}

listing listing_headed(const char *const *names, size_t count)
{
    listing l = {.columns = count};
    for (size_t i = 0; i < count; i++)
        listing_add(&l, "%s", names[i]);
    return l;
}

uint32_t listing_filled_columns(const listing *l)
{
    uint32_t filled = 1;
    const char *cell = l->cells;
    for (size_t i = 0; i < l->count; i++, cell += strlen(cell) + 1)
        filled |= (uint32_t)(i / l->columns && *cell) << i % l->columns;
    return filled;
}

fo_status listing_print(const listing *l, bool as_csv, fo_error *error)
{
    if (l->lacks_memory)
        return FAIL_MEMORY(error);
    const char *cell = l->cells;
    int blanks = 0; /* written only before a cell, so that no line ends in blanks */
    for (size_t i = 0; i < l->count; i++, cell += strlen(cell) + 1) {
        const size_t column = i % l->columns;
        if (as_csv) {
            fputs(column ? "," : "", stdout);
            csv_write_field(stdout, cell);
        } else if (*cell) {
            printf("%*s%s", blanks, "", cell);
            blanks = -text_columns(cell);
        }
        blanks += l->widths[column] + GAP;
        if (column + 1 == l->columns) {
            putchar('\n');
            blanks = 0;
        }
    }
    return FO_OK;
}

void listing_free(listing *l)
{
    free(l->cells);
    *l = (listing){0};
}
