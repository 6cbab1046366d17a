/* The `fanout` program: finds the command, runs it, and turns its status into the exit status. */
#include "base/names.h"
#include "runners/commands/all.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void print_overview(FILE *out)
{
    fputs("usage: fanout COMMAND [FLAGS]\n\nA workbench for collective algorithms.\n\n", out);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, "  %-11s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`fanout COMMAND --help` lists a command's flags, and `fanout --version` gives the "
          "version.\n",
          out);
}

static fo_status invoke(const command *c, char *const *words, fo_error *error)
{
    for (char *const *word = words; *word && strcmp(*word, "--") != 0; word++)
        if (asks_for_help(*word)) {
            command_print_help(c);
            return FO_OK;
        }
    arguments given;
    fo_status status = command_parse(c, words, &given, error);
    if (status == FO_OK)
        status = c->run(&given, error);
    arguments_free(&given);
    return status;
}

static fo_status dispatch(char *const *words, fo_error *error)
{
    if (!words[0]) {
        print_overview(stderr);
        return FAIL(error, FO_BAD_INPUT, "no command was given");
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("fanout %s\n", fo_version());
        return FO_OK;
    }
    const bool helps = asks_for_help(words[0]) || names_equal(words[0], "help");
    if (helps && !words[1]) {
        print_overview(stdout);
        return FO_OK;
    }
    const command *c;
    TRY(command_find(words[helps], &c, error));
    if (!helps)
        return invoke(c, words + 1, error);
    command_print_help(c);
    return FO_OK;
}

static int exit_status(fo_status status)
{
    if (status == FO_OK)
        return 0;
    return status == FO_WRONG || status == FO_FAILED ? 1 : 2;
}

int main(int count, char **words)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails as a full disk does */
    fo_error error = {0};
    fo_status status = dispatch(words + (count > 0), &error);
    const bool flushed = fflush(stdout) == 0;
    if (status == FO_OK && (!flushed || ferror(stdout)))
        status =
            FAIL(&error, FO_FAILED, "cannot write the output: %s", strerror(flushed ? EIO : errno));
    if (status != FO_OK)
        fprintf(stderr, "fanout: %s\n", error.text);
    return exit_status(status);
}
