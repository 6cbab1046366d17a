#include "report/page/sections.h"

#include "analysis/results.h"
#include "report/html.h"

#include <string.h>

/* What is left out is in run.json. */
enum { MAX_MACHINES = 16, MAX_ITEMS = 64, LONGEST_TEXT = 400 };

static void print_scalar(FILE *out, const json_t *value)
{
    size_text buffer;
    char text[LONGEST_TEXT + 1] = "";
    const char *const whole =
        json_is_boolean(value) ? (json_is_true(value) ? "yes" : "no") : json_scalar(value, &buffer);
    if (json_is_real(value))
        text_append(text, sizeof text, "%.6g", json_real_value(value));
    else
        text_append(text, sizeof text, "%s", whole ? whole : "\u2026");
    html_text(out, text);
    fputs(whole && strlen(whole) > LONGEST_TEXT ? "\u2026" : "", out);
}

/* A list or an object shows its members, and a set of one PE is a list within a list. */
static void print_value(FILE *out, const json_t *value)
{
    const size_t count = json_array_size(value) + json_object_size(value);
    void *member = json_object_iter((json_t *)value);
    if (!json_is_array(value) && !json_is_object(value))
        print_scalar(out, value);
    for (size_t i = 0; i < count && i < MAX_ITEMS; i++) {
        const json_t *const item =
            member ? json_object_iter_value(member) : json_array_get(value, i);
        fputs(i ? ", " : "", out);
        if (member) {
            html_text(out, json_object_iter_key(member));
            fputc('=', out);
            member = json_object_iter_next((json_t *)value, member);
        }
        print_scalar(out, json_array_size(item) == 1 ? json_array_get(item, 0) : item);
    }
    if (count > MAX_ITEMS)
        fprintf(out, " and %zu more", count - MAX_ITEMS);
}

/* Prints nothing if there is no value. */
static void print_entry(FILE *out, const char *term, const json_t *value)
{
    if (!value || json_is_null(value) || (json_is_object(value) && !json_object_size(value)))
        return;
    fputs("<dt>", out);
    html_text(out, term);
    fputs("<dd>", out);
    print_value(out, value);
    fputc('\n', out);
}

static void print_members(FILE *out, const json_t *object, const char *except)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        if (strcmp(key, except) != 0)
            print_entry(out, key, value);
}

/* A machine's small sets may be measured, and its large ones oversubscribed. */
static void print_timings(FILE *out, const json_t *sets)
{
    char timings[LONGEST_TEXT] = "";
    for (size_t i = 0; i < json_array_size(sets); i++) {
        const char *const timing =
            json_string_value(json_member(json_array_get(sets, i), "timing"));
        if (timing && !strstr(timings, timing))
            text_append(timings, sizeof timings, "%s%s", *timings ? ", " : "", timing);
    }
    fputs("<dt>timing<dd>", out);
    html_text(out, timings);
    fputc('\n', out);
}

static void print_machine(FILE *out, const json_t *machine)
{
    const json_t *const sets = json_member(machine, "sets");
    const json_t *const backend = json_member(json_array_get(sets, 0), "backend");
    fputs("<dl class=\"machine\">\n", out);
    print_members(out, machine, "sets");
    print_timings(out, sets);
    print_entry(out, "timer", json_member(backend, "timer"));
    print_entry(out, "library", json_member(backend, "library"));
    fputs("</dl>\n", out);
}

void page_provenance(FILE *out, const json_t *manifest)
{
    fputs("<p>To repeat the sweep, run this in the folder:</p>\n"
          "<pre>fanout run " MANIFEST_FILE " --out repeated</pre>\n"
          "<div class=\"columns\">\n<div>\n<h3>Run</h3>\n<dl>\n",
          out);
    print_entry(out, "fanout", json_member(manifest, "version"));
    print_entry(out, "started", json_member(manifest, "started"));
    print_entry(out, "host", json_member(json_member(manifest, "host"), "name"));
    print_members(out, json_member(manifest, "host"), "name");
    print_entry(out, "kernels", json_member(manifest, "kernels"));
    const json_t *const machines = json_member(manifest, "machines");
    const size_t count = json_array_size(machines);
    fprintf(out, "</dl>\n<h3>Machine%s</h3>\n", count == 1 ? "" : "s");
    for (size_t i = 0; i < count && i < MAX_MACHINES; i++)
        print_machine(out, json_array_get(machines, i));
    if (count > MAX_MACHINES)
        fprintf(out, "<p class=\"aside\">" MANIFEST_FILE " has %zu more.</p>\n",
                count - MAX_MACHINES);
    fputs("</div>\n<div>\n<h3>Config</h3>\n<dl>\n", out);
    print_members(out, json_member(manifest, "config"), "format");
    fputs("</dl>\n</div>\n</div>\n", out);
}
