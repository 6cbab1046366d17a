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

/* Reads the operands, applies every --where and --label, and prints the warnings. It refuses an
 * --out that is one of the operands' files. Free `in` whether or not this succeeds. */
fo_status read_input(const arguments *given, bool with_launches, results_input *in,
                     fo_error *error);

/* Prints each as warn_user does, and empties the list. */
void flush_warnings(strings *warnings);

#endif
