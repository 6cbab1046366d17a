#include "report/show/page.h"

#include "base/file.h"
#include "report/html.h"
#include "report/show/page_data.h"

extern const embedded player_css, player_html, player_js;

typedef struct page {
    schedule_view *views;
    size_t count;
    layout layout;
} page;

static fo_status write_page(FILE *out, const void *content, fo_error *error)
{
    const page *const p = content;
    html_begin(out, schedule_views_title(p->views, p->count).text, &player_css);
    fwrite(player_html.bytes, 1, player_html.length, out);
    fputs("<script id=\"data\" type=\"application/json\">\n{\"call\":", out);
    page_data_call(p->views, &p->layout, out);
    for (size_t i = 0; i < p->count; i++) {
        fputs(i ? ",\n" : ",\n\"runs\":[", out);
        TRY(page_data_run(&p->views[i], &p->layout, out, error));
    }
    fputs("]}\n</script>\n", out);
    html_end(out, &player_js);
    return FO_OK;
}

fo_status page_check_steps(double steps, bool is_estimate, fo_error *error)
{
    if (steps <= MAX_PAGE_STEPS)
        return FO_OK;
    return FAIL(error, FO_TOO_LARGE,
                "%s%.0f steps are over the limit of %d for a page; use fewer PEs or larger "
                "segments, or draw --picture timeline, which has no such limit",
                is_estimate ? "an estimated " : "", steps, MAX_PAGE_STEPS);
}

fo_status page_write(schedule_view *views, size_t count, const char *path, fo_error *error)
{
    double steps = 0;
    for (size_t i = 0; i < count; i++)
        steps += schedule_length(&views[i].recording.schedule);
    TRY(page_check_steps(steps, false, error));
    page p = {.views = views, .count = count};
    fo_status status = layout_find(views->recording.schedule.request.set, &p.layout, error);
    if (status == FO_OK)
        status = file_replace_with(path, write_page, &p, error);
    layout_free(&p.layout);
    if (status == FO_OK)
        fprintf(stderr, "Page: %s\n", path);
    return status;
}
