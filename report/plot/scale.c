#include "report/plot/scale.h"

#include "report/caption.h"
#include "report/plot/lettering.h"

#include <math.h>

/* With more values, an axis has ticks at round numbers, or only at those that have labels. */
enum { MAX_VALUES_TICKED = 40 };

/* The least distance between the labels of an upright axis, in units of the font size. */
static const double ROW_EMS = 1.3;

static double page_place(const axis_scale *s, double value)
{
    return s->logarithmic ? log2(value > 0 ? value : s->zero > 0 ? s->zero : s->low) : value;
}

static double value_at(const axis_scale *s, double place)
{
    return s->logarithmic ? exp2(place) : place;
}

double scale_place(const axis_scale *s, double value)
{
    const double low = page_place(s, s->low);
    return (page_place(s, value) - low) / (page_place(s, s->high) - low);
}

void scale_extend(axis_scale *s, double low_place, double high_place)
{
    const double low = page_place(s, s->low), span = page_place(s, s->high) - low;
    s->low = value_at(s, low + span * low_place);
    s->high = value_at(s, low + span * high_place);
}

static void add_tick(axis_scale *s, double value, size_text label)
{
    if (s->tick_count < MAX_TICKS)
        s->ticks[s->tick_count++] = (tick){value, label};
}

static size_text number_label(double value)
{
    size_text label = {""};
    CAPTION_ADD(label, "%.7g", value);
    return label;
}

/* Ticks at the multiples of 1, 2 or 5 times a power of ten that are at least `min_step` apart. */
static void add_round_ticks(axis_scale *s, double min_step)
{
    const double power = pow(10, floor(log10(min_step))), digits = min_step / power;
    const double step = power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
    const double first = ceil(fmax(s->low, 0) / step);
    for (int i = 0; i < MAX_TICKS && (first + i) * step <= s->high; i++)
        add_tick(s, (first + i) * step, number_label((first + i) * step));
}

/* Values that cluster at the low end need a log axis. */
static void set_x_range(axis_scale *s, axis a, const double *xs, size_t count)
{
    const double min = xs[count > 1 && xs[0] == 0], max = xs[count - 1];
    const size_t middle = (count - 1) / 2;
    const bool is_skewed = xs[middle] - min < (max - min) / 3 * (1 + 1e-9) && count > 2;
    *s = (axis_scale){.logarithmic =
                          a.kind != AXIS_ROOT && max >= 4 * min && max != 0 &&
                          (is_skewed || a.kind == AXIS_BYTES || (count == 2 && xs[0] > 0)),
                      .low = xs[0],
                      .high = max};
    if (s->logarithmic && xs[0] == 0)
        s->low = s->zero = min / fmax(2, pow(max / min, 0.1));
    if (count > 1) {
        scale_extend(s, -0.03, 1.03);
    } else {
        s->low -= fmax(1, max / 2);
        s->high += fmax(1, max / 2);
    }
}

/* Labels the data's own values, as many as fit. */
void scale_set_x(axis_scale *s, axis a, const double *xs, size_t count, double ems)
{
    set_x_range(s, a, xs, count);
    double widest = 0;
    for (size_t i = 0; i < count; i++)
        widest = fmax(widest, text_ems(caption_x(a, xs[i]).text));
    const double min_gap = (widest + 0.4) / ems;
    if (!s->logarithmic && !axis_counts_bytes(a) && count > MAX_VALUES_TICKED) {
        add_round_ticks(s, fmax(2 * min_gap * (s->high - s->low), xs[1] - xs[0]));
        return;
    }
    double last = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const bool is_labelled = scale_place(s, xs[i]) - last >= min_gap;
        if (is_labelled)
            last = scale_place(s, xs[i]);
        if (is_labelled || count <= MAX_VALUES_TICKED)
            add_tick(s, xs[i], is_labelled ? caption_x(a, xs[i]) : (size_text){""});
    }
}

void extent_add(extent *e, double value)
{
    e->has_zero |= value == 0;
    if (!(value > 0 && isfinite(value)))
        return;
    value =
        fmin(fmax(value, 1e-30), 1e30); /* the ends of an axis, and their ratio, must be finite */
    e->min = e->max != 0 ? fmin(e->min, value) : value;
    e->max = fmax(e->max, value);
}

void scale_set_y(axis_scale *s, extent e, bool log_x, bool ratios)
{
    /* Under a decade, a log axis has too few ticks and shows no more than a plain one. Beside a
     * plain x it would bend straight lines, so there it needs two decades. */
    *s = (axis_scale){.logarithmic = e.max > (log_x || ratios ? 8 : 100) * e.min};
    if (!s->logarithmic) {
        const double margin = ratios ? fmax(e.max - e.min, e.max / 10) * 0.06 : e.max * 0.08;
        s->low = ratios && !e.has_zero ? fmax(e.min - margin, 0) : 0;
        s->high = e.max != 0 ? e.max + margin : 1;
        return;
    }
    const double margin = pow(e.max / e.min, 0.04);
    s->zero = e.has_zero ? e.min / pow(margin, 5) : 0;
    s->low = (e.has_zero ? s->zero : e.min) / margin;
    s->high = e.max * margin;
}

/* The more room a decade has, the more of its multiples have ticks and labels. */
static void add_log_ticks(axis_scale *s, double ems)
{
    /* The ratio of each digit to the nearest that gets its label earlier, or 1 if it gets none. */
    static const double NEIGHBOURS[] = {1, 1, 2, 1.5, 1.25, 2, 1, 1.4, 1, 1};
    const double decade_ems = ems / log10(s->high / s->low);
    const int stride = (int)ceil(ROW_EMS / decade_ems);
    const double low = s->zero > 0 ? s->zero * pow(10, ROW_EMS / decade_ems) : s->low;
    if (s->zero > 0)
        add_tick(s, 0, number_label(0));
    const bool has_minors = decade_ems > 2.5 && s->high / s->low < 1e12;
    for (int power = (int)floor(log10(low)); power <= (int)floor(log10(s->high)); power++)
        for (int digit = 1; power % stride == 0 && digit <= (has_minors ? 9 : 1); digit++) {
            const double value = digit * pow(10, power);
            const bool is_labelled =
                digit == 1 || (decade_ems * log10(NEIGHBOURS[digit]) > ROW_EMS &&
                               (NEIGHBOURS[digit] == 2 || s->high / s->low < 30));
            if (value >= low && value <= s->high)
                add_tick(s, value, is_labelled ? number_label(value) : (size_text){""});
        }
}

void scale_tick_y(axis_scale *s, double ems)
{
    if (s->logarithmic)
        add_log_ticks(s, ems);
    else
        add_round_ticks(s, (s->high - s->low) / fmin(10, ems / ROW_EMS));
}

void scale_write_ticks(FILE *script, char name, const axis_scale *s, bool with_labels)
{
    fprintf(script, "set %ctics (", name);
    for (const tick *t = s->ticks; t < s->ticks + s->tick_count; t++)
        fprintf(script, "%s'%s' %.15g %d", t > s->ticks ? ", " : "",
                with_labels ? t->label.text : "", t->value > 0 ? t->value : s->zero,
                !t->label.text[0]);
    fputs(")\n", script);
}

void scale_write(FILE *script, char name, const axis_scale *s, bool with_labels)
{
    if (s->logarithmic)
        fprintf(script, "%c(v) = v > 0 ? v : %.17g\nset logscale %c\n", name,
                s->zero > 0 ? s->zero : s->low, name);
    else
        fprintf(script, "%c(v) = v\n", name);
    fprintf(script, "set %crange [%.17g:%.17g]\n", name, s->low, s->high);
    scale_write_ticks(script, name, s, with_labels);
}

void scale_write_x(FILE *script, axis a, const double *xs, size_t count)
{
    enum { SCREEN_EMS = 46 };
    axis_scale s;
    scale_set_x(&s, a, xs, count, SCREEN_EMS);
    scale_write(script, 'x', &s, true);
}
