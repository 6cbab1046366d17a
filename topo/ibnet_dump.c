#include "topo/ibnet_dump.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "topo/hostlist.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

enum { MAX_PORTS = 255 };

static bool starts_with_word(const char *text, const char *word)
{
    return text_starts_with(text, word) && strchr(BLANKS, text[strlen(word)]);
}

/* The functions that take `rest` pass over blanks, and then move it past what they read. */

static bool take(char **rest, char letter)
{
    *rest += strspn(*rest, BLANKS);
    if (**rest != letter)
        return false;
    ++*rest;
    return true;
}

static bool take_number(char **rest, int *number)
{
    const long value = strtol(*rest, rest, 10);
    *number = (int)MIN(MAX(value, 0), MAX_PORTS + 1);
    return value >= 1 && value <= MAX_PORTS;
}

static bool take_id(char **rest, const char **id)
{
    if (!take(rest, '"'))
        return false;
    *id = strsep(rest, "\"");
    return *rest && **id;
}

/* [PORT], and then perhaps [ext N] and (GUID). */
static bool take_port(char **rest, int *port)
{
    if (!take(rest, '[') || !take_number(rest, port) || !take(rest, ']'))
        return false;
    while (*rest && (take(rest, '[') || take(rest, '(')))
        strsep(rest, "])");
    return *rest != NULL;
}

/* The text between the comment's outermost quotes, or "". */
static const char *take_description(char **rest)
{
    *rest += strcspn(*rest, "#");
    char *const first = strchr(*rest, '"'), *const last = strrchr(*rest, '"');
    if (first == last)
        return "";
    *last = '\0';
    *rest = last + 1;
    return text_skip_blanks(first + 1);
}

/* The data rate of a word such as 4xEDR among those of `text`, or NaN. */
static double find_rate_gbs(const char *text)
{
    static const struct {
        const char *name;
        double lane_gbits; /* after encoding */
    } SPEEDS[] = {{"xSDR", 2},  {"xDDR", 4},  {"xQDR", 8},   {"xFDR10", 10}, {"xFDR", 13.64},
                  {"xEDR", 25}, {"xHDR", 50}, {"xNDR", 100}, {"xXDR", 200}};
    for (; *text; text = text_skip_blanks(text + strcspn(text, BLANKS))) {
        char *speed;
        const long lanes = strtol(text, &speed, 10);
        for (size_t i = 0; lanes >= 1 && lanes <= 12 && i < LENGTH(SPEEDS); i++)
            if (starts_with_word(speed, SPEEDS[i].name))
                return (double)lanes * SPEEDS[i].lane_gbits / 8;
    }
    return NAN;
}

static fo_status read_header(char *rest, ibnet_node node, ibnet_dump *dump, fo_error *error)
{
    if (!take_number(&rest, &node.ports) || !take_id(&rest, &node.id))
        return FAIL(error, FO_BAD_INPUT,
                    "a record starts with its type, from 1 to %d ports and a quoted ID, as in "
                    "Switch 36 \"S-0a\"",
                    MAX_PORTS);
    node.description = take_description(&rest);
    if (dump->node_count == MAX_HOSTS)
        return FAIL(error, FO_BAD_INPUT, "there are more than the limit of %d records", MAX_HOSTS);
    if (!RESERVE(dump->nodes, dump->node_capacity, dump->node_count + 1))
        return FAIL_MEMORY(error);
    dump->nodes[dump->node_count++] = node;
    return FO_OK;
}

static fo_status read_port(char *rest, int line, ibnet_dump *dump, fo_error *error)
{
    if (!dump->node_count)
        return FAIL(error, FO_BAD_INPUT, "a port comes before the first Switch or Ca line");
    ibnet_port p = {.node = (int)dump->node_count - 1, .line = line};
    if (!take_port(&rest, &p.port) || !take_id(&rest, &p.peer_id) ||
        !take_port(&rest, &p.peer_port))
        return FAIL(error, FO_BAD_INPUT,
                    "write a port as [1] \"H-0b\"[1], with port numbers from 1 to %d", MAX_PORTS);
    p.peer_description = take_description(&rest);
    p.gbs = find_rate_gbs(rest);
    if (!RESERVE(dump->ports, dump->port_capacity, dump->port_count + 1))
        return FAIL_MEMORY(error);
    dump->ports[dump->port_count++] = p;
    return FO_OK;
}

static fo_status read_line(char *text, int line, ibnet_dump *dump, fo_error *error)
{
    static const struct {
        const char *word;
        ibnet_type type;
    } TYPES[] = {{"Switch", IBNET_SWITCH},
                 {"Ca", IBNET_ADAPTER},
                 {"Hca", IBNET_ADAPTER},
                 {"Rt", IBNET_ROUTER}};
    static const char *const HEADINGS[] = {"Chassis", "Non-Chassis", "Hostname:"}; /* from -g */
    if (*text == '[')
        return read_port(text, line, dump, error);
    for (size_t i = 0; i < LENGTH(TYPES); i++)
        if (starts_with_word(text, TYPES[i].word))
            return read_header(text + strlen(TYPES[i].word),
                               (ibnet_node){TYPES[i].type, .line = line}, dump, error);
    bool is_skipped = !*text || *text == '#' || text[strcspn(text, "=" BLANKS)] == '=';
    for (size_t i = 0; i < LENGTH(HEADINGS); i++)
        is_skipped |= starts_with_word(text, HEADINGS[i]);
    if (is_skipped)
        return FO_OK;
    return FAIL(
        error, FO_BAD_INPUT,
        "\"%.40s\" is no line of a record; give what ibnetdiscover prints without -l or -p, "
        "and without its warnings",
        text);
}

fo_status ibnet_dump_read(const char *path, ibnet_dump *dump, fo_error *error)
{
    TRY(file_read_text(path, &dump->text, error));
    char *rest = dump->text;
    for (int line = 1; rest; line++) {
        char *const text = strsep(&rest, "\n");
        const fo_status status = read_line(text + strspn(text, BLANKS), line, dump, error);
        if (status != FO_OK) {
            error_locate(error, "%s:%d", path, line);
            return status;
        }
    }
    return FO_OK;
}

void ibnet_dump_free(ibnet_dump *dump)
{
    free(dump->nodes);
    free(dump->ports);
    free(dump->text);
}
