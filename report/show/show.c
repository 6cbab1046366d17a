#include "report/show/show.h"

#include "base/file.h"
#include "core/schedule_file.h"

static void write_json(const schedule_view *view, FILE *out)
{
    schedule_write_json(&view->recording.schedule, out);
}

const char *const SHOW_FORMAT_NAMES[] = {"summary", "summary-json", "text", "json", "dot", "goal"};

static const struct {
    const char *ending;
    void (*write)(const schedule_view *view, FILE *out);
    bool accepts_wrong;
} FORMATS[SHOW_FORMAT_COUNT] = {
    [SHOW_SUMMARY] = {NULL, write_summary, false},
    [SHOW_SUMMARY_JSON] = {NULL, write_summary_json, false},
    [SHOW_TEXT] = {".txt", write_steps, true},
    [SHOW_JSON] = {".json", write_json, true},
    [SHOW_DOT] = {".dot", write_dot, true},
    [SHOW_GOAL] = {".goal", write_goal, false},
};

fo_status show_choose(show_format format, picture which, const char *out, show_options *o,
                      fo_error *error)
{
    for (show_format f = 0; out && format == SHOW_FORMAT_COUNT && f < SHOW_FORMAT_COUNT; f++)
        if (FORMATS[f].ending && text_ends_with(out, FORMATS[f].ending))
            format = f;
    *o = format == SHOW_FORMAT_COUNT ? (show_options){SHOW_SUMMARY, NULL, out, which}
                                     : (show_options){format, out, NULL, which};
    if (o->file && picture_format_of(o->file))
        return FAIL(error, FO_BAD_INPUT, "--out %s names a picture, but --format %s is text",
                    o->file, SHOW_FORMAT_NAMES[o->format]);
    if (which != EVERY_PICTURE && !o->pictures)
        return FAIL(error, FO_BAD_INPUT,
                    "--picture needs --out with a folder or a .svg, .png or .pdf file, and no "
                    "--format");
    return FO_OK;
}

bool show_accepts_wrong(show_format format)
{
    return FORMATS[format].accepts_wrong;
}

typedef struct output {
    show_format format;
    const schedule_view *view;
} output;

static fo_status write_output(FILE *out, const void *content, fo_error *error)
{
    (void)error;
    const output *const o = content;
    FORMATS[o->format].write(o->view, out);
    return FO_OK;
}

fo_status show_schedule(const show_options *o, schedule_view *view, fo_error *error)
{
    TRY(schedule_view_find_traffic(view, error));
    if (o->format == SHOW_SUMMARY || o->format == SHOW_SUMMARY_JSON)
        TRY(schedule_view_simulate(view, error));
    if (o->pictures)
        TRY(pictures_draw(view, o->picture, o->pictures, error));
    const output content = {o->format, view};
    return o->file ? file_replace_with(o->file, write_output, &content, error)
                   : write_output(stdout, &content, error);
}
