/* A command of `fanout`: one descriptor, from which parsing, errors, --help, the man page and the
 * completion derive. */
#ifndef RUNNERS_COMMAND_H
#define RUNNERS_COMMAND_H

#include "base/file.h"
#include "base/text.h"

#include <stdint.h>

/* A table of flags ends in one without a name. */
typedef struct flag {
    const char *name;  /* without the dashes */
    const char *value; /* the placeholder in --help, such as "FILE"; NULL if it takes no value */
    const char *help;
    const char *default_value; /* the default, or NULL */
    bool repeats;              /* it may be given more than once */
} flag;

typedef struct arguments {
    strings operands;
    strings names; /* the flags in the order given, as the descriptor spells them */
    strings values;
} arguments;

typedef struct command {
    const char *name;
    const char *operands; /* as --help shows them: "RESULTS..." */
    size_t min_operands;
    size_t max_operands; /* SIZE_MAX for any number */
    const char *summary;
    const flag *flags;

    /* Optional: further flags that several commands share. NULL past the last one. */
    const flag *(*shared_flag)(size_t index);

    /* main() prints the error, and turns the status into the exit status. */
    fo_status (*run)(const arguments *given, fo_error *error);
} command;

/* The command's own flags, then the shared ones. NULL past the last. */
const flag *flag_at(const command *c, size_t index);

/* Reads the words after the command's name. Free `given` whether or not this succeeds. */
fo_status command_parse(const command *c, char *const *words, arguments *given, fo_error *error);

void command_print_help(const command *c);

void arguments_free(arguments *given);

/* The value of a flag, "" for one that takes none, or NULL if it was not given. */
const char *argument(const arguments *given, const char *name);

/* Like argument, for the `nth` occurrence, from 0, of a flag that repeats. */
const char *argument_at(const arguments *given, const char *name, size_t nth);

/* Finds a flag's value among `count` choices. Without the flag it is the first. */
fo_status argument_choice(const arguments *given, const char *name, const char *const *choices,
                          size_t count, size_t *index, fo_error *error);

/* Reads --format, whose choices are `plain`, the default, and "csv". */
fo_status argument_as_csv(const arguments *given, const char *plain, bool *as_csv, fo_error *error);

/* FO_BAD_INPUT if the file could not be written. A long job asks this first. */
fo_status check_output(const char *path, fo_error *error);

/* These write to stdout if `path` is NULL, and otherwise replace that file atomically. */
fo_status write_output(file_writer *write, const void *content, const char *path, fo_error *error);
fo_status write_output_text(const char *text, const char *path, fo_error *error);

/* Prints "fanout: warning: ..." as a line of stderr. */
void warn_user(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
