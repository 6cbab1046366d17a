/* What each PE does, and when. */
#include "report/show/plot_script.h"

#include "base/memory.h"
#include "report/plot/gnuplot.h"

/* In pixels. */
enum { LEFT = 70, RIGHT_MARGIN = 160, BOTTOM = 60, PLOT_WIDTH = 680 };

/* Past these, messages are left out, and steps are blended into slices of time. */
enum { MAX_MESSAGES = 600, MAX_BOXES = 20000, SLICES = 340 };

typedef enum activity { SENDING, WAITING, COMBINING, COPYING, ACTIVITIES } activity;

static const struct {
    const char *name;
    unsigned colour;
} STYLES[ACTIVITIES] = {
    {"send", 0x56B4E9}, {"wait", 0xE4E4E4}, {"combine", 0x009E73}, {"copy", 0xCC79A7}};

static activity activity_of(const step *st)
{
    switch ((step_kind)st->kind) {
    case STEP_PUT:
    case STEP_SIGNAL:
        return SENDING;
    case STEP_COPY:
        return COPYING;
    case STEP_COMBINE:
        return COMBINING;
    case STEP_WAIT:
        break;
    }
    return WAITING;
}

/* gnuplot warns of a block without points, so each ends with one that is off the page. */
static const char END_BLOCK[] = "-2 -2 -2 0\nEND\n";

static void write_boxes(const schedule_view *view, FILE *script)
{
    const schedule *const s = &view->recording.schedule;
    fputs("# Columns: the PE, from, to, and the colour.\n$steps << END\n", script);
    for (int pe = 0; pe < schedule_pes(s); pe++)
        for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
            const double begin_us = timing_begin_us(&view->recording.timing, s, pe, i);
            if (view->recording.timing.steps[i].end_us > begin_us)
                fprintf(script, "%d %.7g %.7g 0x%06X\n", pe, begin_us,
                        view->recording.timing.steps[i].end_us,
                        STYLES[activity_of(&s->steps[i])].colour);
        }
    fputs(END_BLOCK, script);
}

/* Each slice mixes the colours of its steps by their shares of it. */
static void write_slices_of(const schedule_view *view, int pe, double span_us, FILE *script)
{
    const schedule *const s = &view->recording.schedule;
    double ink[SLICES][3] = {{0}};
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
        const double begin = timing_begin_us(&view->recording.timing, s, pe, i) / span_us * SLICES;
        const double end = view->recording.timing.steps[i].end_us / span_us * SLICES;
        const unsigned colour = STYLES[activity_of(&s->steps[i])].colour;
        for (int slice = (int)begin; slice < end && slice < SLICES; slice++)
            for (int c = 0; c < 3; c++)
                ink[slice][c] += (MIN(end, slice + 1) - MAX(begin, slice)) *
                                 (255 - (colour >> (16 - 8 * c) & 255));
    }
    for (int slice = 0; slice < SLICES; slice++)
        fprintf(script, "%.7g %d %.0f %.0f %.0f\n", (slice + 0.5) * span_us / SLICES, pe,
                255 - ink[slice][0], 255 - ink[slice][1], 255 - ink[slice][2]);
}

static void write_messages(const schedule_view *view, FILE *script)
{
    fputs("$flights << END\n", script);
    for (const message *m = view->recording.traffic.messages;
         m < view->recording.traffic.messages + view->recording.traffic.count; m++)
        fprintf(script, "%.7g %d\n%.7g %d\n\n", view->recording.timing.steps[m->step].end_us,
                m->from, view->recording.timing.steps[m->step].landed_us, m->to);
    fputs(END_BLOCK, script);
}

static void write_path(const schedule_view *view, FILE *script)
{
    fputs("$path << END\n", script);
    for (size_t i = 0; i < view->recording.timing.length; i++) {
        const path_segment *const seg = &view->recording.timing.path[i];
        fprintf(script, "%.7g %d\n%.7g %d\n", seg->begin_us, seg->pe,
                view->recording.timing.steps[seg->step].end_us, seg->pe);
        if (seg->follows_message)
            fprintf(script, "%.7g %d\n", seg->end_us,
                    view->recording.schedule.steps[seg->step].peer);
    }
    fprintf(script, "\n%s", END_BLOCK);
}

static void write_axes(const schedule_view *view, double span_us, plot_script *s)
{
    const int pes = schedule_pes(&view->recording.schedule);
    int every = 1;
    while (pes > 24 * every)
        every *= 2;
    plot_script_frame(s, PLOT_WIDTH, MIN(MAX(24 * pes, 170), MAX(560, 3 * MIN(pes, 342))), LEFT,
                      RIGHT_MARGIN, BOTTOM);
    fprintf(s->script,
            GNUPLOT_AXES
            "set xlabel 'Modelled time (\u00B5s)'\nset ylabel 'PE'\n"
            "set xrange [0:%.7g]\nset yrange [%.1f:-0.6]\nset ytics %d\n"
            "set key at graph 1.02,1 left top Left reverse samplen 2 spacing 1.2 maxcols 1\n"
            "set style fill solid noborder\n",
            span_us * 1.01, pes - 0.4, every);
}

static void write_macro(const schedule_view *view, bool blends, bool draws_messages, FILE *script)
{
    const schedule *const s = &view->recording.schedule;
    const double half = schedule_pes(s) > 64 ? 0.5 : 0.34;
    if (blends)
        fputs("draw = \"plot $steps with rgbimage notitle", script);
    else
        fprintf(script,
                "draw = \"plot $steps using 2:1:2:3:($1-%.2f):($1+%.2f):4 with boxxyerror "
                "linecolor rgb variable notitle",
                half, half);
    bool occurs[ACTIVITIES] = {false};
    for (uint32_t i = 0; i < schedule_length(s); i++)
        occurs[activity_of(&s->steps[i])] = true;
    for (activity a = 0; a < ACTIVITIES; a++)
        if (occurs[a])
            fprintf(script, ", \\\n  keyentry with boxes linecolor rgb '#%06X' title '%s'",
                    STYLES[a].colour, STYLES[a].name);
    if (draws_messages)
        fprintf(
            script,
            ", \\\n  $flights with lines linecolor rgb '#505050' linewidth %.1f title 'message'",
            schedule_pes(s) > 64 ? 0.3 : 0.7);
    fputs(", \\\n  $path with lines linecolor rgb '#D55E00' linewidth 2 title 'critical path'\"\n",
          script);
}

fo_status paint_timeline(const schedule_view *view, plot_script *s, fo_error *error)
{
    (void)error;
    const int pes = schedule_pes(&view->recording.schedule);
    const double span_us = view->recording.timing.time_us > 0 ? view->recording.timing.time_us : 1;
    const bool blends = schedule_length(&view->recording.schedule) > MAX_BOXES && pes > 1;
    const bool draws_messages = view->recording.traffic.count <= MAX_MESSAGES;
    CAPTION_ADD(s->subtitle, "Modelled, %.4g \u00B5s; the lower bound is %.4g \u00B5s%s%s",
                view->recording.timing.time_us, view->recording.bound.time_us,
                draws_messages ? "" : "; too many messages to draw",
                blends ? "; steps are blended" : "");
    if (blends) {
        fputs("$steps << END\n", s->script);
        for (int pe = 0; pe < pes; pe++)
            write_slices_of(view, pe, span_us, s->script);
        fputs("END\n", s->script);
    } else {
        write_boxes(view, s->script);
    }
    if (draws_messages)
        write_messages(view, s->script);
    write_path(view, s->script);
    write_axes(view, span_us, s);
    write_macro(view, blends, draws_messages, s->script);
    return FO_OK;
}
