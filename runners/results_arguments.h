/* What the commands that read results share. */
#ifndef RUNNERS_RESULTS_ARGUMENTS_H
#define RUNNERS_RESULTS_ARGUMENTS_H

#include "analysis/input.h"
#include "runners/command.h"

#define WHERE_FLAG                                                                                 \
    {                                                                                              \
        "where", "KEY=VALUE,...", "only these rows, as in pes=16,algorithm=ring,star",             \
            .repeats = true                                                                        \
    }

#define LABEL_FLAG                                                                                 \
    {                                                                                              \
        "label", "ALGORITHM=TEXT", "the name to show for an algorithm", .repeats = true            \
    }

#define OVER_FLAG                                                                                  \
    {                                                                                              \
        "over", "AXIS,...", .help = "take geometric means over these axes, as in root,set"         \
    }

#define BY_FLAG                                                                                    \
    {                                                                                              \
        "by", "AXIS", "what to set side by side, such as set, skew or topology",                   \
            .default_value = "algorithm"                                                           \
    }

/* Reads the operands, applies --where, --label, --by and --over, and prints the warnings. It
 * refuses an
 * --out that is one of the operands' files. Free `in` whether or not this succeeds. */
fo_status read_input(const arguments *given, bool with_launches, results_input *in,
                     fo_error *error);

/* The same, except that with --over it leaves `picked` empty, and does not warn about the means. */
fo_status read_cases(const arguments *given, bool with_launches, results_input *in,
                     fo_error *error);

/* Prints each as warn_user does, and empties the list. */
void flush_warnings(strings *warnings);

#endif
