/* The bash completion. It needs nothing from the package bash-completion. */
#include "base/memory.h"
#include "runners/commands/all.h"
#include "runners/describe/choices.h"
#include "runners/describe/describe.h"
#include "runners/sweep/keys.h"

#include <string.h>

/* Bash splits words at '=' and ':', but not at the commas of a list. */
static const char COMPLETER[] =
    "_fanout() {\n"
    "    local command=${COMP_WORDS[1]} word=$2 at=$COMP_CWORD head='' words files flags found\n"
    "    COMPREPLY=()\n"
    "    [[ ${COMP_WORDS[at]} == [:=] ]] && ((at++))\n"
    "    while [[ ${COMP_WORDS[at - 1]} == [:=] && ${COMP_WORDS[at - 2]} != --* ]]; do\n"
    "        [[ $word == *,* ]] || return 0\n"
    "        ((at -= 2))\n"
    "    done\n"
    "    [[ ${COMP_WORDS[at - 1]} == = ]] && ((at--))\n"
    "    local before=${COMP_WORDS[at - 1]}\n"
    "    ((COMP_CWORD == 1)) && command=fanout\n"
    "    if [[ $before == --* ]] && _fanout_offers \"$command $before\"; then\n"
    "        [[ $word == *,* ]] && head=${word%,*}, word=${word##*,}\n"
    "    else\n"
    "        _fanout_offers \"$command\" || return 0\n"
    "        [[ $word == -* ]] && words=$flags files=\n"
    "    fi\n"
    "    mapfile -t found < <(compgen -W \"$words\" -- \"$word\")\n"
    "    if [[ $files && (-z $words || ($word && ${#found[@]} == 0)) ]]; then\n"
    "        [[ $head ]] || { compopt -o default; return; }\n"
    "        mapfile -t found < <(compgen -d -S / -- \"$word\"; compgen -f -X '!*.*' -- "
    "\"$word\")\n"
    "        compopt -o nospace\n"
    "        found=(\"${found[@]// /\\\\ }\")\n"
    "    fi\n"
    "    for word in \"${found[@]}\"; do\n"
    "        COMPREPLY+=(\"$head$word\")\n"
    "    done\n"
    "}\n\n"
    "complete -F _fanout fanout\n";

static bool is_path_placeholder(const char *value)
{
    static const char *const MARKS[] = {"FILE",  "DIR",    "FOLDER", "PATH",
                                        "COSTS", "CONFIG", "RESULTS"};
    for (size_t i = 0; i < LENGTH(MARKS); i++)
        if (strstr(value, MARKS[i]))
            return true;
    return false;
}

/* The config key whose values a flag takes, as --baseline takes algorithms; or KEY_COUNT. */
static config_key key_of(const flag *f)
{
    if (strcmp(f->name, "algorithm") == 0 || strcmp(f->value, "ALGORITHM") == 0)
        return KEY_ALGORITHMS;
    if (strchr(f->value, '|')) /* it names all its values itself */
        return KEY_COUNT;
    config_key key = 0;
    while (key < KEY_COUNT && strcmp(f->name, CONFIG_KEYS[key].flag.name) != 0)
        key++;
    return key;
}

/* `value` is what --help shows, such as "text|csv" or "FILE". */
static bool put_completions(FILE *out, const char *value, config_key key)
{
    const bool is_key = key < KEY_COUNT;
    fprintf(out, " files=%s words='",
            is_path_placeholder(value) || (is_key && CONFIG_KEYS[key].names_files) ? "yes" : "''");
    for (const char *at = strchr(value, '|') ? value : ""; *at && !strchr(",[", *at); at++)
        fputc(*at == '|' ? ' ' : *at, out);
    strings names = {0};
    const bool listed = !is_key || choices_add(key, &names);
    for (size_t i = 0; i < names.count; i++)
        fprintf(out, "%s%s", i ? " " : "", names.items[i]);
    strings_free(&names);
    fputs("' ;;\n", out);
    return listed;
}

static bool put_command(FILE *out, const command *c)
{
    fprintf(out, "    %s) flags='--help", c->name);
    for (size_t i = 0; flag_at(c, i); i++)
        fprintf(out, " --%s", flag_at(c, i)->name);
    fputc('\'', out);
    bool listed = put_completions(out, c->operands, KEY_COUNT);
    for (size_t i = 0; listed && flag_at(c, i); i++) {
        const flag *const f = flag_at(c, i);
        if (!f->value)
            continue;
        fprintf(out, "    '%s --%s')", c->name, f->name);
        listed = put_completions(out, f->value, key_of(f));
    }
    return listed;
}

bool describe_bash(FILE *out)
{
    fputs("# Written by `fanout describe bash`.\n# shellcheck shell=bash\n\n"
          "# Says what may follow a command, or a command's flag that takes a value.\n"
          "_fanout_offers() {\n    case $1 in\n"
          "    fanout | help) flags='--help --version' files='' words='help",
          out);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, " %s", commands[i]->name);
    fputs("' ;;\n", out);
    for (size_t i = 0; commands[i]; i++)
        if (!put_command(out, commands[i]))
            return false;
    fprintf(out, "    *) return 1 ;;\n    esac\n}\n\n%s", COMPLETER);
    return true;
}
