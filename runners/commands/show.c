/* fanout show: one schedule, as figures, text or pictures. */
#include "report/show/show.h"
#include "runners/sweep/one_point.h"
#include "runners/sweep/points.h"

/* A config's `out` is where its results go, so only the flag counts here. */
static fo_status read_options(const arguments *given, show_options *o, fo_error *error)
{
    size_t format, which;
    TRY(argument_choice(given, "format", SHOW_FORMAT_NAMES, SHOW_FORMAT_COUNT, &format, error));
    TRY(argument_choice(given, "picture", PICTURE_NAMES, EVERY_PICTURE, &which, error));
    return show_choose(argument(given, "format") ? (show_format)format : SHOW_FORMAT_COUNT,
                       argument(given, "picture") ? (picture)which : EVERY_PICTURE,
                       argument(given, "out"), o, error);
}

static fo_status show_task(void *context, const task *t, fo_error *error)
{
    const show_options *const o = context;
    if (o->pictures)
        TRY(pictures_check_pes(t->request.set->size, error));
    schedule_view view = {.label = t->algorithm_list->items[0].label,
                          .type = t->reduction ? t->reduction->type : NULL,
                          .operation = t->reduction ? t->reduction->operation : NULL};
    fo_error fault;
    const fo_status verified = point_prove(t, 0, &view.recording, &fault);
    view.recording.schedule.request = t->request; /* for the title, even if recording failed */
    fo_status status = FO_OK;
    if (verified == FO_OK || (view.recording.schedule.start && show_accepts_wrong(o->format)))
        status = show_schedule(o, &view, error);
    if (status == FO_OK && verified != FO_OK)
        status = FAIL(error, verified, "%s%s%s", schedule_view_title(&view).text,
                      verified == FO_WRONG ? ", is wrong:\n" : ": ", fault.text);
    schedule_view_free(&view);
    return status;
}

static fo_status show(const arguments *given, fo_error *error)
{
    show_options o;
    TRY(read_options(given, &o, error));
    config c = {0};
    sweep s = {0};
    fo_status status = point_open(given, false, &c, &s, error);
    if (status == FO_OK)
        status = points_visit(&s, &(task_visitor){.visit = show_task, .context = &o}, error);
    sweep_close(&s);
    config_free(&c);
    return status;
}

static const flag FLAGS[] = {
    {"format", "summary|summary-json|text|json|dot|goal", .help = "what to print",
     .default_value = "summary"},
    {"picture", "tree|timeline|links", .help = "with --out, draw only this picture"},
    {0},
};

const command show_command = {
    .name = "show",
    .operands = "[CONFIG.json]",
    .max_operands = 1,
    .summary = "Show one schedule: its figures and critical path, its steps, or pictures.",
    .flags = FLAGS,
    .shared_flag = point_flag,
    .run = show,
};
