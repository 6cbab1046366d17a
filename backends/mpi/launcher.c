#include "backends/mpi/launcher.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* cmake/mpi.cmake defines these. */
#ifndef MPI_LAUNCHER
#define MPI_LAUNCHER ""
#define MPI_COUNT_FLAG ""
#define MPI_PER_NODE_FLAGS ""
#define MPI_INSTALLED_WORKER ""
#define MPI_BUILT_WORKER ""
#endif

#define PES "{pes}"
#define PES_PER_NODE "{pes_per_node}"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static fo_status check_placeholders(const char *word, fo_error *error)
{
    for (const char *brace = word; (brace = strchr(brace, '{')); brace++) {
        const size_t letters = strspn(brace + 1, "abcdefghijklmnopqrstuvwxyz_-");
        if (letters && brace[letters + 1] == '}' && (brace == word || brace[-1] != '$') &&
            !starts_with(brace, PES) && !starts_with(brace, PES_PER_NODE))
            return FAIL(error, FO_BAD_INPUT,
                        "unknown placeholder %.*s; there are " PES " and " PES_PER_NODE,
                        (int)letters + 2, brace);
    }
    return FO_OK;
}

/* Moves `line` past one word, which it copies. */
static fo_status take_word(const char **line, char *word, fo_error *error)
{
    char quote = '\0';
    const char *at = *line;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$", at[1]))))
            *word++ = *++at;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && strchr("'\"", *at))
            quote = *at;
        else
            *word++ = *at;
    }
    *word = '\0';
    *line = at;
    return quote ? FAIL(error, FO_BAD_INPUT, "the quote %c is never closed", quote) : FO_OK;
}

static fo_status add_words(const char *line, char *word, strings *words, fo_error *error)
{
    for (line = text_skip_blanks(line); *line; line = text_skip_blanks(line)) {
        TRY(take_word(&line, word, error));
        TRY(check_placeholders(word, error));
        if (!strings_add(words, "%s", word))
            return FAIL_MEMORY(error);
    }
    return FO_OK;
}

fo_status launcher_split(const char *line, strings *words, fo_error *error)
{
    char *const word = allocate(strlen(line) + 1, 1);
    const fo_status status = word ? add_words(line, word, words, error) : FAIL_MEMORY(error);
    free(word);
    return status;
}

static bool mentions(const strings *words, const char *placeholder)
{
    for (size_t i = 0; i < words->count; i++)
        if (strstr(words->items[i], placeholder))
            return true;
    return false;
}

/* The index of the first word that names a known launcher, or else 0. The words before it are
 * wrappers, such as `nice -n 5`, whose options say nothing about ranks. */
static size_t skip_wrappers(const strings *words)
{
    static const char *const KNOWN[] = {"srun", "mpiexec", "mpirun", "orterun", "prterun"};
    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i], *const name = basename(word);
        const bool is_assignment = word[strcspn(word, "=/")] == '=';
        for (size_t j = 0; !is_assignment && j < LENGTH(KNOWN); j++)
            if (starts_with(name, KNOWN[j]) && strcspn(name, ".-") == strlen(KNOWN[j]))
                return i;
    }
    return 0;
}

/* Whether the launcher is given one of `names`, which ends with NULL. An option's value is the next
 * word, or follows `=`, or follows a one-letter option directly. */
static bool has_option(const strings *launcher, bool needs_number, const char *const *names)
{
    for (size_t i = 1; i < launcher->count; i++)
        for (const char *const *name = names; *name; name++) {
            if (!starts_with(launcher->items[i], *name))
                continue;
            const char *value = launcher->items[i] + strlen(*name);
            if (!*value && i + 1 < launcher->count)
                value = launcher->items[i + 1];
            else if (*value == '=')
                value++;
            else if (strlen(*name) > strlen("-n"))
                continue;
            if (!needs_number || isdigit((unsigned char)*value))
                return true;
        }
    return false;
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define HAS_OPTION(launcher, ...) has_option(launcher, false, NAMES(__VA_ARGS__))

static bool has_count(const strings *launcher)
{
    return has_option(launcher, true, NAMES("-n", "-np", "--np", "--n", "--ntasks")) ||
           mentions(launcher, PES);
}

/* To srun, --ntasks-per-node is only a maximum. Without --nodes it spreads the ranks over the whole
 * allocation, and without planes it evens out nodes that the ranks do not fill. */
static fo_status choose_srun_placement(const strings *launcher, int ranks, int per_node,
                                       strings *flags, fo_error *error)
{
    const int nodes = (ranks - 1) / per_node + 1;
    if (!HAS_OPTION(launcher, "-N", "--nodes", "-w", "--nodelist", "-F", "--nodefile") &&
        !strings_add(flags, "--nodes=%d", nodes))
        return FAIL_MEMORY(error);
    if (!mentions(launcher, PES_PER_NODE) &&
        !HAS_OPTION(launcher, "--ntasks-per-node", "--tasks-per-node"))
        TRY(launcher_split("--ntasks-per-node=" PES_PER_NODE, flags, error));
    if (nodes > 1 && ranks % per_node && !HAS_OPTION(launcher, "-m", "--distribution"))
        TRY(launcher_split("--distribution=plane=" PES_PER_NODE, flags, error));
    return FO_OK;
}

/* Open MPI refuses a second mapping. MPICH's -map-by only orders the ranks within a node. */
static fo_status choose_mpiexec_placement(const strings *launcher, strings *flags, fo_error *error)
{
    const bool is_open_mpi = starts_with(MPI_PER_NODE_FLAGS, "--map-by");
    const bool is_given =
        is_open_mpi ? HAS_OPTION(launcher, "--map-by", "-map-by", "-N", "--npernode", "-npernode",
                                 "--npersocket", "-npersocket", "--rankfile", "-rankfile", "-rf")
                    : HAS_OPTION(launcher, "-ppn", "--ppn", "-perhost");
    return is_given || mentions(launcher, PES_PER_NODE)
               ? FO_OK
               : launcher_split(MPI_PER_NODE_FLAGS, flags, error);
}

static bool fill_in(strings *words, const char *placeholder, int value)
{
    for (size_t i = 0; i < words->count; i++)
        for (const char *at; (at = strstr(words->items[i], placeholder));) {
            char *const filled = text_format("%.*s%d%s", (int)(at - words->items[i]),
                                             words->items[i], value, at + strlen(placeholder));
            if (!filled)
                return false;
            free(words->items[i]);
            words->items[i] = filled;
        }
    return true;
}

/* Moves the words from `first` on to before the word at `position`. */
static void move_back(strings *words, size_t first, size_t position)
{
    for (; first < words->count; first++, position++) {
        char *const word = words->items[first];
        memmove(words->items + position + 1, words->items + position,
                (first - position) * sizeof word);
        words->items[position] = word;
    }
}

/* Adds the flags that the line lacks. srun's follow its name, since its line may end in a wrapper
 * for the ranks. Some mpiexecs take -n only after their other options, so theirs come last. */
static fo_status add_flags(const backend_settings *settings, int ranks, strings *words,
                           strings *flags, fo_error *error)
{
    const size_t start = skip_wrappers(words), end = words->count;
    const strings launcher = {.items = words->items + start, .count = end - start};
    const bool is_srun = strcmp(basename(launcher.items[0]), "srun") == 0;
    const int per_node = settings->pes_per_node;
    if (per_node)
        TRY(is_srun ? choose_srun_placement(&launcher, ranks, per_node, flags, error)
                    : choose_mpiexec_placement(&launcher, flags, error));
    if (!settings->launcher)
        TRY(launcher_split(MPI_COUNT_FLAG " " PES, flags, error));
    else if (!has_count(&launcher))
        TRY(launcher_split("-n " PES, flags, error));
    for (size_t i = 0; i < flags->count; i++)
        if (!strings_add(words, "%s", flags->items[i]))
            return FAIL_MEMORY(error);
    if (is_srun)
        move_back(words, end, start + 1);
    return FO_OK;
}

static fo_status add_counts(const backend_settings *settings, int ranks, strings *words,
                            fo_error *error)
{
    if (!settings->pes_per_node && mentions(words, PES_PER_NODE))
        return FAIL(error, FO_BAD_INPUT, "the launcher has " PES_PER_NODE "; give pes_per_node");
    strings flags = {0};
    const fo_status status = add_flags(settings, ranks, words, &flags, error);
    strings_free(&flags);
    TRY(status);
    return fill_in(words, PES, ranks) && fill_in(words, PES_PER_NODE, settings->pes_per_node)
               ? FO_OK
               : FAIL_MEMORY(error);
}

/* Returns the program's path as a new string, or NULL if there is no such program. */
static char *program_in(const char *folder, const char *name)
{
    struct stat facts;
    char *const path = file_path_in(folder, name);
    if (path && stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0)
        return path;
    free(path);
    return NULL;
}

static char *program_on_path(const char *name)
{
    const char *const search = env_get(ENV_PATH);
    strings folders = {0};
    char *found = NULL;
    strings_split(&folders, search ? search : "/usr/bin:/bin", ':');
    for (size_t i = 0; !found && i < folders.count; i++)
        found = program_in(*folders.items[i] ? folders.items[i] : ".", name);
    strings_free(&folders);
    return found;
}

static fo_status find_launcher(const backend_settings *settings, char **name, fo_error *error)
{
    const bool is_path = strchr(*name, '/');
    char *const path =
        is_path ? program_in(settings->launcher_folder, *name) : program_on_path(*name);
    if (!path)
        return FAIL(error, FO_BAD_INPUT, "the launcher \"%s\" is not %s; name one with --launcher",
                    *name, is_path ? "a program that can be run" : "on the PATH");
    free(*name);
    *name = path;
    return FO_OK;
}

static fo_status add_worker(strings *words, fo_error *error)
{
    char *const self = realpath("/proc/self/exe", NULL);
    char *const folder = self ? file_folder_of(self) : NULL;
    char *worker = folder ? program_in(folder, MPI_INSTALLED_WORKER) : NULL;
    if (folder && !worker)
        worker = program_in(folder, MPI_BUILT_WORKER);
    fo_status status = FO_OK;
    if (!worker)
        status = FAIL(error, FO_BAD_INPUT, "the MPI worker %s/%s is missing",
                      folder ? folder : "/proc/self/exe/..", MPI_INSTALLED_WORKER);
    else if (!strings_add(words, "%s", worker))
        status = FAIL_MEMORY(error);
    free(worker);
    free(folder);
    free(self);
    return status;
}

fo_status launcher_command(const backend_settings *settings, int ranks, strings *words,
                           fo_error *error)
{
    TRY(launcher_split(settings->launcher ? settings->launcher : MPI_LAUNCHER, words, error));
    if (!*MPI_BUILT_WORKER || !words->count)
        return FAIL(error, FO_BAD_INPUT,
                    "this fanout was built without MPI; install an MPI library with its headers, "
                    "and configure and build again");
    TRY(add_counts(settings, ranks, words, error));
    TRY(find_launcher(settings, &words->items[0], error));
    return add_worker(words, error);
}
