#include "report/table/table.h"

#include "report/table/notes.h"
#include "report/table/writer.h"

#include <sys/ioctl.h>

static const table_writer *const WRITERS[] = {[TABLE_TEXT] = &text_writer,
                                              [TABLE_MARKDOWN] = &markdown_writer,
                                              [TABLE_LATEX] = &latex_writer,
                                              [TABLE_HTML] = &html_writer};

table_caption table_describe(const table *t, const char *close_mark)
{
    const bool has_baseline = *t->baseline.text;
    table_caption c = {""};
    if (!has_baseline || t->is_single_point)
        CAPTION_ADD(c, "Time%s%s", t->has_one_unit ? " in " : "",
                    t->has_one_unit ? unit_symbol(t->points->unit) : "");
    if (has_baseline)
        CAPTION_ADD(c, "%s over %s", *c.text ? " and speed-up" : "Speed-up", t->baseline.text);
    CAPTION_ADD(c, " for %s", t->subject.text);
    if (*t->setting.text)
        CAPTION_ADD(c, " (%s)", t->setting.text);
    CAPTION_ADD(c, ". Times are %s.", t->timing.text);
    if (t->kinds & 1U << CELL_FASTEST)
        CAPTION_ADD(c, " Bold marks the fastest%s.", t->machines.count > 1 ? " in each group" : "");
    if (t->kinds & 1U << CELL_CLOSE)
        CAPTION_ADD(c, " %s those that no other clearly beats.", close_mark);
    if (t->kinds & 1U << CELL_SKIPPED)
        CAPTION_ADD(c, " Skipped points have a dash or are left out.");
    return c;
}

fo_status table_write_whole(FILE *out, const table *t, const page *p,
                            void (*print)(FILE *out, const table_grid *g), fo_error *error)
{
    table_grid g;
    const fo_status status = table_arrange(t, p, &g, error);
    if (status == FO_OK && g.rows.count)
        print(out, &g);
    table_grid_free(&g);
    return status;
}

static fo_status write_table(const table *t, void *context, fo_error *error)
{
    table_output *const o = context;
    o->kinds |= t->kinds;
    TRY(WRITERS[o->options->format]->write(o, t, error));
    o->tables++;
    return FO_OK;
}

static fo_status finish(const table_output *o, const results *r, fo_error *error)
{
    strings notes = {0};
    const fo_status status = notes_list(r, &notes, error);
    if (status == FO_OK)
        WRITERS[o->options->format]->finish(o, &notes);
    strings_free(&notes);
    return status;
}

fo_status table_print(FILE *out, const results *r, const table_options *options, fo_error *error)
{
    table_output o = {.out = out, .options = options};
    TRY(tables_visit(r, options, write_table, &o, error));
    return finish(&o, r, error);
}

fo_status print_notes(FILE *out, const results *r, fo_error *error)
{
    const table_options options = {.columns = terminal_columns(out)};
    return finish(&(table_output){.out = out, .options = &options}, r, error);
}

int terminal_columns(FILE *out)
{
    struct winsize size = {0};
    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
