/* Who sends to whom, for Graphviz. */
#include "report/show/schedule_view.h"

#include "core/collective.h"

#include <inttypes.h>

/* Graphviz reads entities, such as &amp;, in every label. */
static void write_quoted(const char *text, FILE *out)
{
    fputc('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc(*text, out);
        if (*text == '&')
            fputs("amp;", out);
    }
    fputc('"', out);
}

static void write_edge(const flow *pair, int order, FILE *out)
{
    fprintf(out, "  %d -> %d [label=\" #%d", pair->from, pair->to, order);
    if (pair->bytes)
        fprintf(out, ": %s", number_size(pair->bytes).text);
    if (pair->messages > 1)
        fprintf(out, " in %" PRIu32 " messages", pair->messages);
    fprintf(out, "\"%s];\n", pair->bytes ? "" : ", style=dashed");
}

void write_dot(const schedule_view *view, FILE *out)
{
    const request *const r = &view->recording.schedule.request;
    fputs("// format: fanout-dot/1\ndigraph schedule {\n  label=", out);
    write_quoted(schedule_view_title(view).text, out);
    fputs(";\n  labelloc=t;\n  fontname=Helvetica;\n"
          "  node [shape=circle, fontname=Helvetica];\n"
          "  edge [fontname=Helvetica, fontsize=10];\n",
          out);
    for (int pe = 0; pe < r->set->size; pe++)
        fprintf(out, "  %d%s;\n", pe,
                collective_has_root(r->collective) && pe == r->root ? " [shape=doublecircle]" : "");
    int order = 0;
    for (size_t i = 0; i < view->pairs.count; i++) {
        const flow *const pair = &view->pairs.items[i];
        order = i && pair[-1].from == pair->from ? order + 1 : 1;
        write_edge(pair, order, out);
    }
    fputs("}\n", out);
}
