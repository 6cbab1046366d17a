/* Rows of text for stdout, as aligned columns or as CSV. */
#ifndef REPORT_LISTING_H
#define REPORT_LISTING_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_COLUMNS = 32 };

/* The first row is the header. */
typedef struct listing {
    size_t columns;
    int widths[MAX_COLUMNS];
    char *cells; /* strings, one after another */
    size_t length, capacity, count;
    bool lacks_memory;
} listing;

/* Adds the next cell. A failure is kept for listing_print. */
void listing_add(listing *l, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A listing with these names as its header. */
listing listing_headed(const char *const *names, size_t count);

/* Bit i is set if column i has a cell below its header. The first column always counts. */
uint32_t listing_filled_columns(const listing *l);

fo_status listing_print(const listing *l, bool as_csv, fo_error *error);

void listing_free(listing *l);

#endif
