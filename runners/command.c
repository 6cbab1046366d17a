#include "runners/command.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HELP_INDENT = 24, HELP_WIDTH = 100 };

const flag *flag_at(const command *c, size_t index)
{
    size_t own = 0;
    while (c->flags && c->flags[own].name)
        own++;
    if (index < own)
        return &c->flags[index];
    return c->shared_flag ? c->shared_flag(index - own) : NULL;
}

/* `word` is --NAME or --NAME=VALUE. */
static fo_status find_flag(const command *c, const char *word, const flag **found, fo_error *error)
{
    strings names = {0};
    bool listed = strings_add(&names, "%.*s", (int)strcspn(word, "="), word);
    for (size_t i = 0; listed && flag_at(c, i); i++)
        listed = strings_add(&names, "--%s", flag_at(c, i)->name);
    size_t index = 0;
    const fo_status status =
        listed ? names_find("flag", names.items[0], (const char *const *)names.items + 1,
                            names.count - 1, &index, error)
               : FAIL_MEMORY(error);
    strings_free(&names);
    *found = flag_at(c, index);
    return status;
}

/* Leaves `word` at the last word that the flag takes. */
static fo_status read_flag(const command *c, char *const **word, arguments *given, fo_error *error)
{
    const flag *f;
    TRY(find_flag(c, **word, &f, error));
    const char *const equals = strchr(**word, '='), *const next = (*word)[1];
    const char *value = equals ? equals + 1 : "";
    if (equals && !f->value)
        return FAIL(error, FO_BAD_INPUT, "--%s takes no value", f->name);
    if (f->value && !equals && next && strncmp(next, "--", 2) != 0)
        value = *++*word;
    if (f->value && !*value)
        return FAIL(error, FO_BAD_INPUT, "--%s needs a value: --%s %s", f->name, f->name, f->value);
    if (!f->repeats && argument(given, f->name))
        return FAIL(error, FO_BAD_INPUT, "--%s is given twice", f->name);
    if (!strings_add(&given->values, "%s", value) || !strings_add(&given->names, "%s", f->name))
        return FAIL_MEMORY(error);
    return FO_OK;
}

fo_status command_parse(const command *c, char *const *words, arguments *given, fo_error *error)
{
    *given = (arguments){0};
    bool flags_ended = false;
    for (char *const *word = words; *word; word++)
        if (!flags_ended && strcmp(*word, "--") == 0)
            flags_ended = true;
        else if (!flags_ended && (*word)[0] == '-' && (*word)[1])
            TRY(read_flag(c, &word, given, error));
        else if (!strings_add(&given->operands, "%s", *word))
            return FAIL_MEMORY(error);
    if (given->operands.count < c->min_operands)
        return FAIL(error, FO_BAD_INPUT, "%s needs %s", c->name, c->operands);
    if (given->operands.count && !c->max_operands)
        return FAIL(error, FO_BAD_INPUT, "unexpected \"%.200s\"; %s takes only flags",
                    given->operands.items[0], c->name);
    if (given->operands.count > c->max_operands)
        return FAIL(error, FO_BAD_INPUT, "unexpected \"%.200s\"; usage: fanout %s %s [FLAGS]",
                    given->operands.items[c->max_operands], c->name, c->operands);
    return FO_OK;
}

/* Prints words from `column` on, wrapped and indented, and returns the column after them. */
static int print_wrapped(const char *text, int column)
{
    while (*(text = text_skip_blanks(text))) {
        const int length = (int)strcspn(text, " ");
        if (column + 1 + length > HELP_WIDTH)
            column = printf("\n%*s", HELP_INDENT, "") - 1;
        column += printf(" %.*s", length, text);
        text += length;
    }
    return column;
}

static void print_flag(const flag *f)
{
    int column = printf("  --%s %s", f->name, f->value ? f->value : "");
    column += printf("%*s", MAX(HELP_INDENT - column, 0), "");
    column = print_wrapped(f->help, column);
    if (f->default_value) {
        char default_value[HELP_WIDTH];
        snprintf(default_value, sizeof default_value, "(default: %s)", f->default_value);
        print_wrapped(default_value, column);
    }
    putchar('\n');
}

void command_print_help(const command *c)
{
    printf("usage: fanout %s %s%s[FLAGS]\n\n%s\n\n", c->name, c->operands, *c->operands ? " " : "",
           c->summary);
    for (size_t i = 0; flag_at(c, i); i++)
        print_flag(flag_at(c, i));
    print_flag(&(flag){.name = "help", .help = "print this help"});
}

void arguments_free(arguments *given)
{
    strings_free(&given->operands);
    strings_free(&given->names);
    strings_free(&given->values);
}

const char *argument(const arguments *given, const char *name)
{
    return argument_at(given, name, 0);
}

const char *argument_at(const arguments *given, const char *name, size_t nth)
{
    for (size_t i = 0; i < given->names.count; i++)
        if (names_equal(given->names.items[i], name) && nth-- == 0)
            return given->values.items[i];
    return NULL;
}

fo_status argument_choice(const arguments *given, const char *name, const char *const *choices,
                          size_t count, size_t *index, fo_error *error)
{
    const char *const typed = argument(given, name);
    const fo_status status =
        names_find("value", typed ? typed : choices[0], choices, count, index, error);
    if (status != FO_OK)
        error_locate(error, "--%s", name);
    return status;
}

fo_status argument_as_csv(const arguments *given, const char *plain, bool *as_csv, fo_error *error)
{
    size_t index;
    TRY(argument_choice(given, "format", (const char *const[]){plain, "csv"}, 2, &index, error));
    *as_csv = index == 1;
    return FO_OK;
}

fo_status check_output(const char *path, fo_error *error)
{
    char *const folder = file_folder_of(path);
    const bool can_write = folder && access(access(path, F_OK) == 0 ? path : folder, W_OK) == 0;
    free(folder);
    return can_write ? FO_OK
                     : FAIL(error, FO_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
}

fo_status write_output(file_writer *write, const void *content, const char *path, fo_error *error)
{
    return path ? file_replace_with(path, write, content, error) : write(stdout, content, error);
}

fo_status write_output_text(const char *text, const char *path, fo_error *error)
{
    if (path)
        return file_replace(path, text, error);
    fputs(text, stdout);
    return FO_OK;
}

void warn_user(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("fanout: warning: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}
