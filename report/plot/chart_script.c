/* A chart as a gnuplot script. */
#include "report/plot/chart.h"

#include "base/memory.h"
#include "report/plot/scale.h"

#include <math.h>

/* The line pattern of each machine in an overlay. The long dash is kept for the lower bound. */
static const char *const DASHES[] = {"solid", "(2,4)", "(10,4,2,4)", "(6,4)", "(10,4,2,4,2,4)"};

static const struct {
    const char *name, *label, *unit;
} QUANTITIES[] = {[QUANTITY_TIME] = {"time", "Time per call (\u00B5s)", "us"},
                  [QUANTITY_BANDWIDTH] = {"bandwidth", "Bandwidth: size / time (GB/s)", "GB/s"},
                  [QUANTITY_SPEEDUP] = {"speed-up", "Speed-up", "x"}};

static const char LETTERS[] = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghkmnpqrst";

/* In pixels. */
enum { LEFT = 92, TOP = 62, BOTTOM = 66, PLOT_WIDTH = 600, PLOT_HEIGHT = 390 };
enum { KEY_ROW = 20, KEY_SAMPLE = 70 };

/* With more than MANY_CURVES, the markers are smaller. */
enum { MAX_MARKERS = 33, MANY_CURVES = 12 };

/* A time that equals its bound may differ from it by this share in a results file. */
static const double ROUNDING = 1e-5;

static bool has_band(const trace *t)
{
    for (size_t i = 0; i < t->curve->count; i++)
        if (isfinite(t->curve->points[i].row->time.low_us))
            return true;
    return false;
}

/* The row of this machine that gives the highest bound at `x`, or NULL. */
static const result_row *highest_bound(const chart *c, size_t machine, double x)
{
    const result_row *best = NULL;
    for (const trace *t = c->traces; t < c->traces + c->count; t++) {
        const result_row *const row = t->machine_index == machine ? curve_at(t->curve, x) : NULL;
        if (row && row->bound_us > (best ? best->bound_us : 0))
            best = row;
    }
    return best;
}

/* NAN if there is none. */
static double bound_at(const chart *c, size_t machine, double x)
{
    const result_row *const best = highest_bound(c, machine, x);
    return best ? chart_value(c, best, best->bound_us) : NAN;
}

/* Whether some time on the machine is below its bound, whose costs then do not describe it. */
static bool beats_bound(const chart *c, size_t machine)
{
    for (const trace *t = c->traces; t < c->traces + c->count; t++)
        for (size_t i = 0; t->machine_index == machine && i < t->curve->count; i++) {
            const curve_point p = t->curve->points[i];
            const result_row *const bound = highest_bound(c, machine, p.x);
            if (bound && p.row->time.median_us < bound->bound_us * (1 - ROUNDING))
                return true;
        }
    return false;
}

/* A trace of the machine, if that has a bound which holds; otherwise NULL. */
static const trace *bounded(const chart *c, size_t machine)
{
    if (beats_bound(c, machine))
        return NULL;
    const trace *t = c->traces;
    while (t->machine_index != machine)
        t++;
    for (size_t i = 0; i < c->family->x_count; i++)
        if (isfinite(bound_at(c, machine, c->family->xs[i])))
            return t;
    return NULL;
}

static caption bound_label(const chart *c, const trace *t)
{
    caption label = {""};
    CAPTION_ADD(label, "%s bound", c->quantity == QUANTITY_TIME ? "lower" : "upper");
    if (t->machine.text[0])
        CAPTION_ADD(label, " (%s)", t->machine.text);
    return label;
}

static void write_point(const chart *c, FILE *script, curve_point p, extent *seen)
{
    const summary *const time = &p.row->time;
    const double y = chart_value(c, p.row, time->median_us);
    const double a = chart_value(c, p.row, time->low_us), b = chart_value(c, p.row, time->high_us);
    if (!isfinite(y))
        return;
    const double low = fmin(y, fmin(a, b)), high = fmax(y, fmax(a, b));
    fprintf(script, "%.15g %.9g %.9g %.9g\n", p.x, y, low, high);
    /* One very wide interval must not flatten the curves. */
    extent_add(seen, fmax(low, y / 2));
    extent_add(seen, fmin(high, y * 2));
}

static extent write_data(const chart *c, FILE *script)
{
    const family *const f = c->family;
    extent seen = {0};
    fprintf(script, "\n# Columns: x, the median, and the two ends of its 95%% interval.\n");
    for (size_t i = 0; i < c->count; i++) {
        const curve *const each = c->traces[i].curve;
        fprintf(script, "$curve%zu << END\n", i + 1);
        for (size_t j = 0; j < (each->flat ? f->x_count : each->count); j++)
            write_point(c, script,
                        each->flat ? (curve_point){f->xs[j], each->points[0].row} : each->points[j],
                        &seen);
        fputs("END\n", script);
    }
    for (size_t machine = 0; machine < c->machine_count; machine++) {
        if (!bounded(c, machine))
            continue;
        fprintf(script, "$bound%zu << END\n", machine + 1);
        for (size_t i = 0; i < f->x_count; i++) {
            const double y = bound_at(c, machine, f->xs[i]);
            if (isfinite(y))
                fprintf(script, "%.15g %.9g\n", f->xs[i], y);
            extent_add(&seen, y);
        }
        fputs("END\n", script);
    }
    fputc('\n', script);
    return seen;
}

static caption title_of(const chart *c)
{
    caption title = caption_subject(c->families, c->family);
    CAPTION_ADD(title, ": %s %s", caption_timing(c->family).text, QUANTITIES[c->quantity].name);
    if (c->baseline)
        CAPTION_ADD(title, " over %s", c->baseline);
    return title;
}

static caption subtitle_of(const chart *c)
{
    caption subtitle = caption_setting(c->families, c->family);
    bool bands = false;
    for (size_t i = 0; i < c->count; i++)
        bands |= has_band(&c->traces[i]);
    if (bands)
        CAPTION_ADD(subtitle, "%smedians with 95%% intervals", subtitle.text[0] ? "; " : "");
    if (c->count < c->family->count)
        CAPTION_ADD(subtitle, "; the best %zu of %zu curves", c->count, c->family->count);
    bool beaten = false;
    for (size_t machine = 0; machine < c->machine_count; machine++)
        beaten |= beats_bound(c, machine);
    if (beaten)
        CAPTION_ADD(subtitle, "%sa bound is left out, since a time is below it",
                    subtitle.text[0] ? "; " : "");
    return subtitle;
}

static const char *x_label(axis along)
{
    static const char *const NAMES[] = {[AXIS_BYTES] = "Message size",
                                        [AXIS_PES] = "PEs",
                                        [AXIS_ROOT] = "Root",
                                        [AXIS_SKEW] = "Longest delay of a late PE (us)"};
    if (along.kind < AXIS_COST)
        return NAMES[along.kind];
    return axis_counts_bytes(along) ? "Segment size" : along.name;
}

static const char *y_label(const chart *c)
{
    if (c->quantity == QUANTITY_BANDWIDTH && family_row(c->family)->shares[0])
        return "Bandwidth: sum of shares \u00D7 size / time (GB/s)";
    if (c->quantity == QUANTITY_BANDWIDTH && row_blocks(family_row(c->family)) > 1)
        return "Bandwidth: PEs \u00D7 size / time (GB/s)";
    return QUANTITIES[c->quantity].label;
}

static void write_axes(const chart *c, FILE *script, extent seen)
{
    const axis along = c->families->axis;
    gnuplot_text(script, "title = ", title_of(c).text, "\n");
    gnuplot_text(script, "subtitle = ", subtitle_of(c).text, "\n");
    gnuplot_text(script, "set xlabel ", x_label(along), "\n");
    fputs(GNUPLOT_AXES, script);
    /* No bandwidth is drawn at 0 bytes. */
    const family *const f = c->family;
    const size_t hidden = c->quantity == QUANTITY_BANDWIDTH && f->x_count > 1 && f->xs[0] == 0;
    const bool log_x = scale_write_x(script, along, f->xs + hidden, f->x_count - hidden);
    scale_write_y(script, seen, log_x);
}

static void write_bands(const chart *c, FILE *script)
{
    for (size_t i = 0; i < c->count; i++) {
        const trace *const t = &c->traces[i];
        if (!has_band(t))
            continue;
        const bool lone = c->family->x_count == 1 || (t->curve->count == 1 && !t->curve->flat);
        fprintf(script, "  $curve%zu using (x($1)):%s linecolor rgb '%s' notitle, \\\n", i + 1,
                lone ? "(y($2)):(y($3)):(y($4)) with yerrorbars pointtype 0"
                     : "(y($3)):(y($4)) with filledcurves",
                gnuplot_colour(t->style));
    }
}

static void write_line(const chart *c, FILE *script, size_t index, bool text)
{
    const trace *const t = &c->traces[index];
    /* A flat curve is one time, so it has one marker. */
    const size_t every =
        t->curve->flat ? c->family->x_count : divide_up(t->curve->count, MAX_MARKERS);
    fprintf(script, "  $curve%zu using (x($1)):(y($2)) with ", index + 1);
    if (text)
        fprintf(script, "points pointtype '%c'", LETTERS[index]);
    else
        fprintf(script,
                "linespoints linecolor rgb '%s' linewidth 1.6 dashtype %s pointtype %d "
                "pointsize size pointinterval %zu",
                gnuplot_colour(t->style), DASHES[t->machine_index % LENGTH(DASHES)],
                gnuplot_marker(t->style), every);
    gnuplot_text(script, " title ", t->label.text, "");
}

static void write_plot(const chart *c, FILE *script, bool text)
{
    fputs("plot \\\n", script);
    if (text)
        fprintf(
            script,
            "  for [i=1:%zu] '$curve'.i using (x($1)):(y($2)) with lines linetype 0 notitle, \\\n",
            c->count);
    else
        write_bands(c, script);
    for (size_t i = 0; i < c->count; i++) {
        fputs(i ? ", \\\n" : "", script);
        write_line(c, script, i, text);
    }
    for (size_t machine = 0; machine < c->machine_count; machine++) {
        const trace *const t = bounded(c, machine);
        if (!t)
            continue;
        fprintf(script, ", \\\n  $bound%zu using (x($1)):(y($2)) with %s", machine + 1,
                text ? "points pointtype '_'"
                : c->family->x_count == 1
                    ? "points pointtype 1 linecolor rgb '#808080'"
                    : "lines linecolor rgb '#808080' linewidth 1.6 dashtype (14,8)");
        gnuplot_text(script, " title ", bound_label(c, t).text, "");
    }
    fputc('\n', script);
}

typedef struct key_size {
    int letters, rows;
} key_size;

static key_size measure_key(const chart *c)
{
    key_size key = {.rows = (int)c->count};
    for (size_t i = 0; i < c->count; i++)
        key.letters = MAX(key.letters, gnuplot_text_width(c->traces[i].label.text));
    for (size_t machine = 0; machine < c->machine_count; machine++) {
        const trace *const t = bounded(c, machine);
        key.rows += t != NULL;
        key.letters = MAX(key.letters, t ? gnuplot_text_width(bound_label(c, t).text) : 0);
    }
    return key;
}

/* The page grows with the legend, so that the curves keep their room. */
static void write_layout(const chart *c, FILE *script, int *width, int *height)
{
    const key_size key = measure_key(c);
    const int heading =
        MAX(10 * gnuplot_text_width(title_of(c).text), 8 * gnuplot_text_width(subtitle_of(c).text));
    *width = LEFT + MAX(PLOT_WIDTH + KEY_SAMPLE + key.letters * 15 / 2 + 10, heading);
    *height = TOP + MAX(PLOT_HEIGHT, (key.rows + 1) * KEY_ROW) + BOTTOM;
    const double w = *width, h = *height;
    fprintf(script,
            "set lmargin at screen %.4f\nset rmargin at screen %.4f\n"
            "set bmargin at screen %.4f\nset tmargin at screen %.4f\n"
            "set label 1 title at screen %.4f,%.4f left font 'Helvetica,16'\n"
            "set label 2 subtitle at screen %.4f,%.4f left textcolor rgb '#555555'\n",
            LEFT / w, (LEFT + PLOT_WIDTH) / w, BOTTOM / h, 1 - TOP / h, LEFT / w, 1 - 21 / h,
            LEFT / w, 1 - 43 / h);
    fputs("set key at graph 1.02,1 left top Left reverse samplen 3 maxcols 1\n"
          "set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth 0.8\n"
          "set style fill transparent solid 0.16 noborder\n",
          script);
    fprintf(script, "set label 3 '%s' at screen %.4f,graph 0.5 center rotate\n", y_label(c),
            18 / w);
}

static int columns_as_text(const chart *c)
{
    enum { DEFAULT_COLUMNS = 100, MIN_PLOT_COLUMNS = 55 };
    const int heading = MAX(text_columns(title_of(c).text), text_columns(subtitle_of(c).text));
    return MAX(DEFAULT_COLUMNS, MAX(measure_key(c).letters + MIN_PLOT_COLUMNS, heading + 3));
}

/* gnuplot would centre a title over the curves, and drop it if it began off the page. */
static void write_text_layout(const chart *c, FILE *script)
{
    fputs("unset label\nunset grid\nset margins -1,-1,-1,4\nset tics scale 0\n"
          "set key default\nset key outside right top Left reverse samplen 1\n"
          "set label 1 title at character 1,graph 1 left offset 0,3\n"
          "set label 2 subtitle at character 1,graph 1 left offset 0,2\n",
          script);
    fprintf(script, "set label 3 '%s' at character 1,graph 1 left offset 0,1\n",
            QUANTITIES[c->quantity].unit);
}

fo_status chart_write(FILE *script, const char *stem, unsigned formats, const void *subject,
                      fo_error *error)
{
    (void)error;
    const chart *const c = subject;
    write_axes(c, script, write_data(c, script));
    int width, height;
    write_layout(c, script, &width, &height);
    bool plotted = false;
    for (const picture_format *f = NULL; (f = picture_format_next(formats, f));) {
        const bool text = f->flag == PLOT_TEXT;
        fputc('\n', script);
        gnuplot_output(script, f, stem, text ? columns_as_text(c) : width, height);
        if (text)
            write_text_layout(c, script);
        else
            fprintf(script, "set key spacing %.2f\nsize = %.2f\n", f->key_spacing,
                    f->marker_size * (c->count > MANY_CURVES ? 0.75 : 1));
        if (plotted && !text)
            fputs("replot\n", script);
        else
            write_plot(c, script, text);
        plotted = true;
    }
    return FO_OK;
}
