/* Reading and writing numbers, sizes and ranges, whatever the locale. Failures are FO_BAD_INPUT. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/error.h"
#include "base/text.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A whole number from `min` to `max`. K, M, G and T are powers of 1024, and may be followed by
 * "B" or "iB": 8K, 8 KiB, 1.5M and 1e3 are all read. */
fo_status number_read(const char *text, uint64_t min, uint64_t max, uint64_t *value,
                      fo_error *error);

/* Like number_read, for an int. `min` must not be negative. */
fo_status number_read_int(const char *text, int min, int max, int *value, fo_error *error);

/* Like number_read, for a size that need not be whole, such as 3.1M. */
fo_status number_read_size(const char *text, double *bytes, fo_error *error);

/* A finite real number with a decimal point. */
fo_status number_read_real(const char *text, double *value, fo_error *error);

/* A growing list. It starts zeroed; free `items`. */
typedef struct numbers {
    uint64_t *items;
    size_t count;
    size_t capacity;
} numbers;

fo_status numbers_add(numbers *list, uint64_t value, fo_error *error);

/* Sorts the list, and removes duplicates. */
void numbers_sort(numbers *list);

bool numbers_contain(const numbers *sorted, uint64_t value);

typedef enum range_step { RANGE_COUNTS, RANGE_DOUBLES } range_step;

enum { RANGE_MAX_VALUES = 1 << 20 };

/* Adds the values of N, A..B, A..B*K or A..B+K to `list`, rising. `default_step` is the step of a
 * bare A..B. A range that multiplies goes from 0 to 1. */
fo_status number_read_range(const char *text, range_step default_step, uint64_t min, uint64_t max,
                            numbers *list, fo_error *error);

/* Adds the texts of the real numbers of such a range, which doubles by default. */
fo_status number_expand_reals(const char *text, strings *values, fo_error *error);

/* A string returned by value, so that a call can be an argument of printf. */
typedef struct size_text {
    char text[32];
} size_text;

/* Formats a size as "512 B", "8 KiB" or "1.5 GiB". Sizes below 1 MiB are exact. */
size_text number_size(uint64_t bytes);

/* Formats a real number with 12 digits, which hides the rounding of a range's steps. */
size_text number_real(double value);

#endif
