#include "report/show/pictures.h"

#include "base/file.h"
#include "base/memory.h"
#include "report/plot/figure_set.h"
#include "report/show/plot_script.h"

#include <stdlib.h>

const char *const PICTURE_NAMES[] = {"tree", "timeline", "links"};

const picture_format *picture_format_of(const char *path)
{
    const picture_format *const format = picture_format_by_ending(path);
    return format && format->flag != PLOT_TEXT ? format : NULL;
}

typedef struct render_job {
    const schedule_view *views;
    size_t count;
    picture picture;
} render_job;

static fo_status write_script(FILE *script, const char *stem, unsigned formats, const void *subject,
                              fo_error *error)
{
    const render_job *const job = subject;
    plot_script s = {.script = script, .title = schedule_views_title(job->views, job->count)};
    if (job->picture == PICTURE_TIMELINE)
        paint_timeline(job->views, job->count, &s);
    else
        TRY((job->picture == PICTURE_TREE ? paint_tree : paint_links)(job->views, &s, error));
    for (const picture_format *f = NULL; (f = picture_format_next(formats, f));) {
        gnuplot_output(script, f, stem, s.width, s.height);
        fputs("@draw\n", script);
    }
    return FO_OK;
}

static fo_status add_picture(const render_job *job, figure_set *figures, fo_error *error)
{
    const char *const name = PICTURE_NAMES[job->picture];
    if (job->count == 1 || job->picture == PICTURE_TIMELINE)
        return figure_set_add(figures, name, write_script, job, error);
    for (size_t i = 0; i < job->count; i++) {
        char stem[40];
        snprintf(stem, sizeof stem, "%s-%zu", name, i + 1);
        TRY(figure_set_add(figures, stem, write_script,
                           &(render_job){&job->views[i], 1, job->picture}, error));
    }
    return FO_OK;
}

static fo_status draw(const render_job *job, figure_set *figures, fo_error *error)
{
    for (picture each = 0; each < EVERY_PICTURE; each++)
        if (job->picture == each || job->picture == EVERY_PICTURE)
            TRY(add_picture(&(render_job){job->views, job->count, each}, figures, error));
    return figure_set_draw(figures, error);
}

static fo_status draw_in_folder(const render_job *job, figure_set *figures, fo_error *error)
{
    TRY(draw(job, figures, error));
    print_paths("Pictures:", figures->pictures);
    return FO_OK;
}

/* Draws in a temporary folder beside the file, so that the script overwrites nothing. */
static fo_status draw_as_file(const render_job *job, figure_set *figures, char *pattern,
                              const char *path, fo_error *error)
{
    figures->folder = mkdtemp(pattern);
    if (!figures->folder)
        return file_finish(NULL, path, error);
    fo_status status = draw(job, figures, error);
    if (status == FO_UNSUPPORTED) /* its message points to the script */
        return status;
    if (status != FO_OK)
        error_locate(error, "cannot draw %s", path);
    else if (figures->pictures->count)
        status = file_replace_with_copy(path, figures->pictures->items[0], error);
    file_remove_folder(figures->folder);
    if (status == FO_OK)
        fprintf(stderr, "Picture: %s\n", path);
    return status;
}

fo_status pictures_draw(const schedule_view *views, size_t count, picture which, const char *path,
                        fo_error *error)
{
    const picture_format *const format = picture_format_of(path);
    render_job job = {views, count, which};
    if (format && which == EVERY_PICTURE)
        job.picture = count > 1 ? PICTURE_TIMELINE : PICTURE_TREE;
    strings pictures = {0};
    figure_set figures = {path, format ? format->flag : DEFAULT_FORMATS, .pictures = &pictures};
    char *const pattern = text_format("%s.XXXXXX", path);
    const fo_status status = !pattern ? FAIL_MEMORY(error)
                             : format ? draw_as_file(&job, &figures, pattern, path, error)
                                      : draw_in_folder(&job, &figures, error);
    free(pattern);
    figure_set_free(&figures);
    strings_free(&pictures);
    return drawing_status(status);
}
