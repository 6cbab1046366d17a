#include "report/plot/scale.h"

#include "report/caption.h"

#include <math.h>

/* LETTERS_ACROSS is about the number of letters that fit side by side under a chart. */
enum { LETTERS_ACROSS = 84, MAX_COUNTS_TICKED = 40 };

typedef struct x_scale {
    bool logarithmic;
    double zero; /* where 0 stands */
} x_scale;

static double value_place(x_scale s, double x)
{
    return x > 0 ? x : s.zero;
}

/* The position of `x`, in proportion to the distance on the page. */
static double page_place(x_scale s, double x)
{
    return s.logarithmic ? log2(value_place(s, x)) : x;
}

/* Values that cluster at the low end need a log axis. */
static x_scale choose_x_scale(axis a, const double *xs, size_t count)
{
    const double min = xs[count > 1 && xs[0] == 0], max = xs[count - 1];
    const size_t middle = (count - 1) / 2;
    const bool is_skewed = xs[middle] - min < (max - min) / 3;
    if (a.kind == AXIS_ROOT || max < 4 * min || max == 0 || !(is_skewed || a.kind == AXIS_BYTES))
        return (x_scale){0};
    return (x_scale){true, min / fmax(2, pow(max / min, 0.1))};
}

/* Labels the data's own values, as many as fit. */
static void write_x_ticks(FILE *script, axis a, x_scale s, const double *xs, size_t count)
{
    int letters = 0;
    for (size_t i = 0; i < count; i++)
        letters = (int)fmax(letters, text_columns(caption_x(a, xs[i]).text));
    const double span = page_place(s, xs[count - 1]) - page_place(s, xs[0]);
    const double min_gap = span * (letters + 1.5) / LETTERS_ACROSS;
    double last = -INFINITY;
    fputs("set xtics (", script);
    for (size_t i = 0; i < count; i++) {
        const bool labelled = page_place(s, xs[i]) - last >= min_gap;
        if (labelled)
            last = page_place(s, xs[i]);
        if (labelled || count <= MAX_COUNTS_TICKED)
            fprintf(script, "%s'%s' %.17g %d", i ? ", " : "",
                    labelled ? caption_x(a, xs[i]).text : "", value_place(s, xs[i]), !labelled);
    }
    fputs(")\n", script);
}

bool scale_write_x(FILE *script, axis a, const double *xs, size_t count)
{
    const x_scale s = choose_x_scale(a, xs, count);
    const double first = page_place(s, xs[0]), last = page_place(s, xs[count - 1]);
    const double margin = count > 1 ? (last - first) / 40 : fmax(1, first / 2);
    fprintf(script, "x(v) = v > 0 ? v : %.17g\n", s.zero);
    if (s.logarithmic)
        fprintf(script, "set logscale x 2\nset xrange [%.17g:%.17g]\n", exp2(first - margin),
                exp2(last + margin));
    else
        fprintf(script, "set xrange [%.17g:%.17g]\n", first - margin, last + margin);
    if (s.logarithmic || axis_counts_bytes(a) || count <= MAX_COUNTS_TICKED)
        write_x_ticks(script, a, s, xs, count);
    else
        fputs("set format x '%.0f'\n", script);
    return s.logarithmic;
}

void extent_add(extent *e, double value)
{
    e->has_zero |= value == 0;
    if (!(value > 0 && isfinite(value)))
        return;
    e->min = e->max != 0 ? fmin(e->min, value) : value;
    e->max = fmax(e->max, value);
}

/* Each multiple of each power of ten has a tick; the fewer the decades, the more have labels. */
static void write_y_ticks(FILE *script, double low, double high, double zero)
{
    const double decades = log10(high / low);
    const char *separator = "";
    fputs("set ytics (", script);
    if (zero != 0) {
        fprintf(script, "'0' %.9g", zero);
        separator = ", ";
    }
    for (int power = (int)floor(log10(low)); power <= (int)floor(log10(high)); power++)
        for (int digit = 1; digit <= (decades > 8 ? 1 : 9); digit++) {
            const double value = digit * pow(10, power);
            if (value < low || value > high)
                continue;
            size_text label = {""};
            if (digit == 1 || (decades < 4 && (digit == 2 || digit == 5)))
                CAPTION_ADD(label, "%.7g", value);
            fprintf(script, "%s'%s' %.9g %d", separator, label.text, value, !label.text[0]);
            separator = ", ";
        }
    fputs(")\n", script);
}

void scale_write_y(FILE *script, extent e, bool log_x)
{
    /* Under a decade, a log axis has too few ticks and shows no more than a plain one. Beside a
     * plain x it would bend straight lines, so there it needs two decades. */
    if (e.max <= (log_x ? 8 : 100) * e.min) {
        fprintf(script, "y(v) = v\nset yrange [0:%.9g]\nset format y '%%.7g'\n",
                e.max != 0 ? e.max * 1.08 : 1);
        return;
    }
    const double margin = pow(e.max / e.min, 0.04);
    const double low = e.min / margin, high = e.max * margin;
    const double zero = e.has_zero ? low / pow(margin, 3) : 0;
    const double bottom = zero != 0 ? zero / margin : low;
    fprintf(script, "y(v) = v <= 0 ? %.9g : v\nset logscale y\nset yrange [%.9g:%.9g]\n",
            zero != 0 ? zero : bottom, bottom, high);
    write_y_ticks(script, low, high, zero);
}
