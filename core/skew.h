/* Skew makes PEs start a call late: 3:500+7:20 names positions and their delays in microseconds,
 * and random:500:SEED delays every PE by up to 500. */
#ifndef CORE_SKEW_H
#define CORE_SKEW_H

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

/* The word for no skew, in a list of cases. */
#define NO_SKEW "none"

typedef struct late_pe {
    int pe; /* a position in the set */
    double delay_us;
} late_pe;

/* Zeroed, it starts all PEs at once. */
typedef struct skew {
    char *text; /* in one spelling, so that equal skews have equal texts */
    double max_us;
    late_pe *late; /* by rising position; none if it is random */
    size_t count;
    uint64_t seed;
} skew;

/* Adds a case for each value of a delay's range, as in 3:100..800, or else the text itself. */
fo_status skew_expand(const char *text, strings *cases, fo_error *error);

/* Reads one case. Free `s` whether or not this succeeds. */
fo_status skew_read(const char *text, skew *s, fo_error *error);

void skew_free(skew *s);

/* As a row has it: "" for no skew. */
static inline const char *skew_text(const skew *s)
{
    return s && s->text ? s->text : "";
}

/* FO_UNSUPPORTED if it names a position outside a set of `pes` PEs. */
fo_status skew_check_pes(const skew *s, int pes, fo_error *error);

/* `s` may be NULL. */
double skew_delay_us(const skew *s, int pe);

#endif
