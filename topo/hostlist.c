#include "topo/hostlist.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS ", \t"

enum { MAX_DIGITS = 18 };

typedef struct number_range {
    uint64_t first, last;
    int width; /* of `first` as written, so that leading zeros are kept */
} number_range;

static bool read_number(const char **text, uint64_t *value)
{
    const size_t digits = strspn(*text, "0123456789");
    *value = strtoull(*text, NULL, 10);
    *text += digits;
    return digits && digits <= MAX_DIGITS;
}

/* Moves `text` from the bracket or comma before a range to the one after it. */
static bool read_range(const char **text, number_range *range)
{
    const char *const start = ++*text;
    if (!read_number(text, &range->first))
        return false;
    range->width = (int)(*text - start);
    range->last = range->first;
    if (**text == '-' && (++*text, !read_number(text, &range->last)))
        return false;
    return **text == ',' || **text == ']';
}

/* Moves `text` past a bracket, and gives how many numbers it holds and their most digits. */
static fo_status check_bracket(const char **text, double *count, size_t *digits, fo_error *error)
{
    const char *const bracket = *text;
    *count = 0;
    *digits = 0;
    while (**text != ']') {
        number_range range;
        if (!read_range(text, &range))
            return FAIL(error, FO_BAD_INPUT,
                        "\"%.40s\" is not a list of numbers and ranges, such as [01-04,09]",
                        bracket);
        if (range.first > range.last)
            return FAIL(error, FO_BAD_INPUT, "the range %" PRIu64 "-%" PRIu64 " runs backwards",
                        range.first, range.last);
        const size_t length = (size_t)snprintf(NULL, 0, "%0*" PRIu64, range.width, range.last);
        *count += (double)(range.last - range.first + 1);
        *digits = MAX(*digits, length);
    }
    ++*text;
    return FO_OK;
}

/* Moves `text` past one pattern, and adds the number of its names to `total`. */
static fo_status check_pattern(const char **text, double *total, fo_error *error)
{
    const char *const pattern = *text;
    double names = 1;
    size_t length = 0;
    while (**text && !strchr(SEPARATORS, **text)) {
        double count = 1;
        size_t letters = 1;
        if (**text == ']')
            return FAIL(error, FO_BAD_INPUT, "\"%.40s\" has a ] without its [", pattern);
        if (**text == '[')
            TRY(check_bracket(text, &count, &letters, error));
        else
            ++*text;
        names *= count;
        length += letters;
    }
    if (length > MAX_HOST_NAME)
        return FAIL(error, FO_BAD_INPUT, "the name \"%.40s...\" is over the limit of %d characters",
                    pattern, MAX_HOST_NAME);
    *total += names;
    return FO_OK;
}

/* Adds the names that start with the `length` characters of `name` and go on as `text` does. */
static bool expand(const char *text, char *name, size_t length, strings *names)
{
    const size_t plain = strcspn(text, "[" SEPARATORS);
    memcpy(name + length, text, plain);
    length += plain;
    text += plain;
    if (*text != '[')
        return strings_add_part(names, name, name + length);
    const char *const rest = strchr(text, ']') + 1;
    for (number_range range; *text != ']' && read_range(&text, &range);)
        for (uint64_t number = range.first; number <= range.last; number++) {
            const int digits = snprintf(name + length, MAX_HOST_NAME + 1 - length, "%0*" PRIu64,
                                        range.width, number);
            if (!expand(rest, name, length + (size_t)digits, names))
                return false;
        }
    return true;
}

fo_status hostlist_expand(const char *list, strings *names, fo_error *error)
{
    while (*(list += strspn(list, SEPARATORS))) {
        const char *const pattern = list;
        double total = (double)names->count;
        TRY(check_pattern(&list, &total, error));
        if (total > MAX_HOSTS)
            return FAIL(error, FO_BAD_INPUT,
                        "with \"%.40s\" there are more than the limit of %d names", pattern,
                        MAX_HOSTS);
        char name[MAX_HOST_NAME + 1];
        if (!expand(pattern, name, 0, names))
            return FAIL_MEMORY(error);
    }
    return FO_OK;
}

bool name_number(json_t *indices, strings *names, const char *name, int *number)
{
    const json_t *const known = json_object_get(indices, name);
    *number = known ? (int)json_integer_value(known) : (int)names->count;
    return known || (json_object_set_new_nocheck(indices, name, json_integer(*number)) == 0 &&
                     strings_add(names, "%s", name));
}
