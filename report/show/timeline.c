/* What each PE does, and when. Several schedules are drawn one below another, on one axis. */
#include "report/show/plot_script.h"

#include "base/memory.h"
#include "report/plot/gnuplot.h"

/* In pixels. */
enum { LEFT = 70, RIGHT_MARGIN = 160, BOTTOM = 60, PLOT_WIDTH = 680, HEADING_ROW = 30 };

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

/* One schedule's rows of the plot. */
typedef struct band {
    const fo_recording *recording;
    size_t number;  /* ends the names of its blocks */
    int top;        /* the y of its PE 0 */
    double span_us; /* of the axis */
} band;

static bool blends(const fo_recording *r)
{
    return schedule_length(&r->schedule) > MAX_BOXES && schedule_pes(&r->schedule) > 1;
}

static bool draws_messages(const fo_recording *r)
{
    return r->traffic.count <= MAX_MESSAGES;
}

/* A box stops short of its step's end, so that consecutive steps of one colour stay apart. */
static void write_boxes(const band *b, FILE *script)
{
    const schedule *const s = &b->recording->schedule;
    const timing *const t = &b->recording->timing;
    const double gap_us = 2 * b->span_us / PLOT_WIDTH;
    fprintf(script, "# Columns: the row, from, to, and the colour.\n$steps%zu << END\n", b->number);
    for (int pe = 0; pe < schedule_pes(s); pe++)
        for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
            const double begin_us = timing_begin_us(t, s, pe, i), end_us = t->steps[i].end_us;
            if (end_us > begin_us)
                fprintf(script, "%d %.7g %.7g 0x%06X\n", b->top + pe, begin_us,
                        end_us - MIN(gap_us, (end_us - begin_us) / 4),
                        STYLES[activity_of(&s->steps[i])].colour);
        }
    fputs(END_BLOCK, script);
}

/* Each slice mixes the colours of its steps by their shares of it. */
static void write_slices_of(const band *b, int pe, FILE *script)
{
    const schedule *const s = &b->recording->schedule;
    const timing *const t = &b->recording->timing;
    double ink[SLICES][3] = {{0}};
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
        const double begin = timing_begin_us(t, s, pe, i) / b->span_us * SLICES;
        const double end = t->steps[i].end_us / b->span_us * SLICES;
        const unsigned colour = STYLES[activity_of(&s->steps[i])].colour;
        for (int slice = (int)begin; slice < end && slice < SLICES; slice++)
            for (int c = 0; c < 3; c++)
                ink[slice][c] += (MIN(end, slice + 1) - MAX(begin, slice)) *
                                 (255 - (colour >> (16 - 8 * c) & 255));
    }
    for (int slice = 0; slice < SLICES; slice++)
        fprintf(script, "%.7g %d %.0f %.0f %.0f\n", (slice + 0.5) * b->span_us / SLICES,
                b->top + pe, 255 - ink[slice][0], 255 - ink[slice][1], 255 - ink[slice][2]);
}

static void write_slices(const band *b, FILE *script)
{
    fprintf(script, "$steps%zu << END\n", b->number);
    for (int pe = 0; pe < schedule_pes(&b->recording->schedule); pe++)
        write_slices_of(b, pe, script);
    fputs("END\n", script);
}

static void write_messages(const band *b, FILE *script)
{
    const fo_recording *const r = b->recording;
    fprintf(script, "$flights%zu << END\n", b->number);
    for (const message *m = r->traffic.messages; m < r->traffic.messages + r->traffic.count; m++)
        fprintf(script, "%.7g %d\n%.7g %d\n\n", r->timing.steps[m->step].end_us, b->top + m->from,
                r->timing.steps[m->step].landed_us, b->top + m->to);
    fputs(END_BLOCK, script);
}

static void write_path(const band *b, FILE *script)
{
    const fo_recording *const r = b->recording;
    fprintf(script, "$path%zu << END\n", b->number);
    for (size_t i = 0; i < r->timing.length; i++) {
        const path_segment *const seg = &r->timing.path[i];
        fprintf(script, "%.7g %d\n%.7g %d\n", seg->begin_us, b->top + seg->pe,
                r->timing.steps[seg->step].end_us, b->top + seg->pe);
        if (seg->follows_message)
            fprintf(script, "%.7g %d\n", seg->end_us, b->top + r->schedule.steps[seg->step].peer);
    }
    fprintf(script, "\n%s", END_BLOCK);
}

static void write_band(const band *b, int tick_every, FILE *script)
{
    (blends(b->recording) ? write_slices : write_boxes)(b, script);
    if (draws_messages(b->recording))
        write_messages(b, script);
    write_path(b, script);
    for (int pe = 0; pe < schedule_pes(&b->recording->schedule); pe += tick_every)
        fprintf(script, "set ytics %s('%d' %d)\n", pe || b->number ? "add " : "", pe, b->top + pe);
}

static caption omissions(const fo_recording *r)
{
    caption text = {""};
    CAPTION_ADD(text, "%s%s", draws_messages(r) ? "" : "; too many messages to draw",
                blends(r) ? "; steps are blended" : "");
    return text;
}

static void write_heading(const schedule_view *view, double y, FILE *script)
{
    caption heading = {""};
    CAPTION_ADD(heading, "%.60s: %.4g \u00B5s%s", view->label, view->recording.timing.time_us,
                omissions(&view->recording).text);
    gnuplot_text(script, "set label ", heading.text, "");
    fprintf(script, " at graph 0.005, first %g left front\n", y);
}

static void write_key(const schedule_view *views, size_t count, FILE *script)
{
    bool occurs[ACTIVITIES] = {false}, has_messages = false;
    for (const schedule_view *view = views; view < views + count; view++) {
        for (uint32_t i = 0; i < schedule_length(&view->recording.schedule); i++)
            occurs[activity_of(&view->recording.schedule.steps[i])] = true;
        has_messages |= draws_messages(&view->recording);
    }
    for (activity a = 0; a < ACTIVITIES; a++)
        if (occurs[a])
            fprintf(script, "  keyentry with boxes linecolor rgb '#%06X' title '%s', \\\n",
                    STYLES[a].colour, STYLES[a].name);
    if (has_messages)
        fputs("  keyentry with lines linecolor rgb '#505050' linewidth 0.7 title 'message', \\\n",
              script);
    fputs("  keyentry with lines linecolor rgb '#D55E00' linewidth 2 title 'critical path'",
          script);
}

static void write_macro(const schedule_view *views, size_t count, FILE *script)
{
    const bool is_crowded = schedule_pes(&views->recording.schedule) > 64;
    const double half = is_crowded ? 0.5 : 0.34;
    fputs("draw = \"plot \\\n", script);
    for (size_t i = 0; i < count; i++) {
        if (blends(&views[i].recording))
            fprintf(script, "  $steps%zu with rgbimage notitle, \\\n", i);
        else
            fprintf(script,
                    "  $steps%zu using 2:1:2:3:($1-%.2f):($1+%.2f):4 with boxxyerror "
                    "linecolor rgb variable notitle, \\\n",
                    i, half, half);
        if (draws_messages(&views[i].recording))
            fprintf(script,
                    "  $flights%zu with lines linecolor rgb '#505050' linewidth %.1f notitle, \\\n",
                    i, is_crowded ? 0.3 : 0.7);
        fprintf(script, "  $path%zu with lines linecolor rgb '#D55E00' linewidth 2 notitle, \\\n",
                i);
    }
    write_key(views, count, script);
    fputs("\"\n", script);
}

void paint_timeline(const schedule_view *views, size_t count, plot_script *s)
{
    const fo_recording *const first = &views->recording;
    const int pes = schedule_pes(&first->schedule), bands = (int)count;
    const int height = MIN(MAX(24 * pes, 170), MAX(560, 3 * MIN(pes, 342))) * 2 / (bands + 1);
    const int heading_rows = count > 1 ? (HEADING_ROW * pes + height - 1) / height : 0;
    const int rows = heading_rows + pes;
    int tick_every = 1;
    while (14 * pes > height * tick_every)
        tick_every *= 2;
    double span_us = 0;
    for (size_t i = 0; i < count; i++)
        span_us = MAX(span_us, views[i].recording.timing.time_us);
    span_us = span_us > 0 ? span_us : 1;

    CAPTION_ADD(s->subtitle, "Modelled");
    if (count == 1)
        CAPTION_ADD(s->subtitle, ", %.4g \u00B5s", first->timing.time_us);
    CAPTION_ADD(s->subtitle, "; the lower bound is %.4g \u00B5s%s", first->bound.time_us,
                count == 1 ? omissions(first).text : "");
    for (int i = 0; i < bands; i++) {
        const band b = {&views[i].recording, (size_t)i, i * rows + heading_rows, span_us};
        write_band(&b, tick_every, s->script);
        if (count > 1)
            write_heading(&views[i], b.top - 0.5 - 0.35 * heading_rows, s->script);
    }
    plot_script_frame(s, PLOT_WIDTH, (double)height * bands * rows / pes, LEFT, RIGHT_MARGIN,
                      BOTTOM);
    fprintf(s->script,
            GNUPLOT_AXES
            "set xlabel 'Modelled time (\u00B5s)'\nset ylabel 'PE'\n"
            "set xrange [0:%.7g]\nset yrange [%.1f:-0.6]\n"
            "set key at graph 1.02,1 left top Left reverse samplen 2 spacing 1.2 maxcols 1\n"
            "set style fill solid noborder\n",
            span_us * 1.01, bands * rows - 0.4);
    write_macro(views, count, s->script);
}
