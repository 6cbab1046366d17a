#include "topo/slurm_conf.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { MAX_FILES = 1024, MAX_INCLUDE_DEPTH = 16 };

fo_status slurm_line_locate(const slurm_line *line, fo_status status, fo_error *error)
{
    if (status != FO_OK)
        error_locate(error, "%s:%d", line->path, line->number);
    return status;
}

/* Cuts the next line from `rest` in place, without comments and outer blanks, and joined to the
 * lines that continue it. It counts the lines that it passes. */
static char *cut_line(char **rest, int *lines)
{
    char *const start = *rest + strspn(*rest, BLANKS);
    char *end = start;
    for (bool continues = true; continues && *rest; ++*lines) {
        const char *from = strsep(rest, "\n");
        for (from = MAX(from, start); *from && *from != '#'; from++) {
            from += from[0] == '\\' && from[1] == '#';
            *end++ = *from;
        }
        while (end > start && strchr(BLANKS, end[-1]))
            end--;
        continues = end > start && end[-1] == '\\';
        end -= continues;
    }
    *end = '\0';
    return start;
}

/* Cuts a word or a quoted text from `rest` in place. NULL if a quote is not closed. */
static char *cut_value(char **rest)
{
    const bool is_quoted = **rest == '"';
    char *const value = *rest + is_quoted;
    char *const end = value + strcspn(value, is_quoted ? "\"" : BLANKS);
    if (is_quoted && !*end)
        return NULL;
    *rest = *end ? end + 1 + strspn(end + 1, BLANKS) : end;
    *end = '\0';
    return value;
}

static fo_status read_pair(char **rest, slurm_line *line, fo_error *error)
{
    static const char *const KEYS[SLURM_KEY_COUNT] = {"SwitchName", "BlockName", "BlockSizes",
                                                      "Nodes",      "Switches",  "LinkSpeed"};
    char *const key = *rest, *const key_end = key + strcspn(key, "=" BLANKS);
    char *const equals = key_end + strspn(key_end, BLANKS);
    if (*equals != '=')
        return FAIL(error, FO_BAD_INPUT,
                    "\"%.40s\" is not of the form KEY=VALUE; a list has no blanks unless it is in "
                    "quotes",
                    key);
    *rest = equals + 1 + strspn(equals + 1, BLANKS);
    *key_end = '\0';
    if (names_equal(key, "RingName"))
        return FAIL(error, FO_BAD_INPUT,
                    "RingName is not supported, only switches and blocks; describe rings with "
                    "ring:PES or a graph file");
    size_t index;
    TRY(names_find("key", key, KEYS, SLURM_KEY_COUNT, &index, error));
    if (line->values[index])
        return FAIL(error, FO_BAD_INPUT, "%s is given twice", KEYS[index]);
    if (!(line->values[index] = cut_value(rest)))
        return FAIL(error, FO_BAD_INPUT, "the quote after %s= is not closed", KEYS[index]);
    return FO_OK;
}

static fo_status read_file(const char *path, int depth, slurm_conf *conf, fo_error *error);

static fo_status include(char *rest, const char *from, int depth, slurm_conf *conf, fo_error *error)
{
    const char *const name = cut_value(&rest);
    if (!name || *rest)
        return FAIL(error, FO_BAD_INPUT, "Include takes one file");
    char *const folder = file_folder_of(from);
    char *const path = folder ? file_path_in(folder, name) : NULL;
    fo_status status;
    if (!path)
        status = FAIL_MEMORY(error);
    else if (file_is_same(path, from))
        status = FAIL(error, FO_BAD_INPUT, "the file includes itself");
    else
        status = read_file(path, depth + 1, conf, error);
    free(folder);
    free(path);
    return status;
}

static fo_status read_line(char *text, slurm_line line, int depth, slurm_conf *conf,
                           fo_error *error)
{
    const size_t word = strcspn(text, BLANKS);
    if (word == strlen("include") && text_starts_with(text, "include"))
        return include(text + word + strspn(text + word, BLANKS), line.path, depth, conf, error);
    if (*text == '-' || text_starts_with(text, "%YAML"))
        return FAIL(error, FO_BAD_INPUT,
                    "this looks like topology.yaml, which is not supported; give the same switches "
                    "or blocks in the form of topology.conf");
    while (*text)
        TRY(read_pair(&text, &line, error));
    if (!RESERVE(conf->lines, conf->capacity, conf->count + 1))
        return FAIL_MEMORY(error);
    conf->lines[conf->count++] = line;
    return FO_OK;
}

static fo_status read_file(const char *path, int depth, slurm_conf *conf, fo_error *error)
{
    if (depth > MAX_INCLUDE_DEPTH || conf->paths.count == MAX_FILES)
        return FAIL(error, FO_BAD_INPUT,
                    "Include is over the limit of %d files, or of %d within one another", MAX_FILES,
                    MAX_INCLUDE_DEPTH);
    strings *const texts = &conf->texts;
    if (!strings_add(&conf->paths, "%s", path) ||
        !RESERVE(texts->items, texts->capacity, texts->count + 1))
        return FAIL_MEMORY(error);
    char *rest;
    TRY(file_read_text(path, &rest, error));
    texts->items[texts->count++] = rest;
    slurm_line line = {.path = conf->paths.items[conf->paths.count - 1]};
    for (int lines = 0; rest;) {
        line.number = lines + 1;
        char *const text = cut_line(&rest, &lines);
        if (*text)
            TRY(slurm_line_locate(&line, read_line(text, line, depth, conf, error), error));
    }
    return FO_OK;
}

fo_status slurm_conf_read(const char *path, slurm_conf *conf, fo_error *error)
{
    return read_file(path, 0, conf, error);
}

void slurm_conf_free(slurm_conf *conf)
{
    strings_free(&conf->paths);
    strings_free(&conf->texts);
    free(conf->lines);
}
