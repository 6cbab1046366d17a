#include "report/table.h"

#include "analysis/selection.h"
#include "analysis/speedup.h"
#include "base/memory.h"
#include "report/caption.h"
#include "report/table_notes.h"

#include <math.h>
#include <string.h>

enum { GAP = 2, WIDEST_NAME = 44 };

typedef struct printer {
    FILE *out;
    comparisons comparisons;
    bool any_fastest, any_close; /* which marks need explaining */
} printer;

typedef struct block {
    printer *printer;
    axis axis;
    const family *family;
} block;

static char mark(const block *b, const curve *c, double x)
{
    const result_row *const row = curve_at(c, x), *const fastest = family_fastest(b->family, x);
    if (b->family->count < 2 || !fastest)
        return ' ';
    if (row->time.median_us <= fastest->time.median_us * (1 + 1e-8)) {
        b->printer->any_fastest = true;
        return '*';
    }
    if (!shares_lead(b->family, c, x))
        return ' ';
    b->printer->any_close = true;
    return '~';
}

/* A cell's text ends in its mark, or in a blank. */
static size_text cell(const block *b, size_t which_curve, size_t which_x)
{
    const curve *const c = &b->family->curves[which_curve];
    const double x = b->family->xs[which_x];
    const result_row *const row = curve_at(c, x);
    size_text t = {""};
    if (row && row->status == ROW_OK)
        CAPTION_ADD(t, "%s%c", caption_figure(row->time.median_us).text, mark(b, c, x));
    else
        CAPTION_ADD(t, "%s ", !row ? "-" : row->status == ROW_SKIPPED ? "skipped" : "FAILED");
    return t;
}

static int name_width(const block *b)
{
    int width = text_columns("algorithm");
    for (size_t i = 0; i < b->family->count; i++)
        width = MAX(width, text_columns(b->family->curves[i].name));
    return MIN(width, WIDEST_NAME);
}

/* A name that is too wide gets a line of its own. */
static void print_name(FILE *out, const char *name, int width)
{
    const int spare = width - text_columns(name);
    fprintf(out, "%s%s%*s", name, spare < 0 ? "\n" : "", spare < 0 ? width : spare, "");
}

/* Right-aligns the text, but not its mark. A blank mark at the end of a line is dropped. */
static void print_cell(FILE *out, const char *text, int width, bool last)
{
    const int length = (int)strlen(text) - (last && text_ends_with(text, " "));
    fprintf(out, "%*s%.*s%s", width - text_columns(text), "", length, text, last ? "\n" : "");
}

static void print_head(FILE *out, const char *text, int width, bool last)
{
    fprintf(out, "%*s%s%c", width - 1 - text_columns(text), "", text, last ? '\n' : ' ');
}

static int curve_width(const block *b, size_t which_curve)
{
    int width = text_columns(b->family->curves[which_curve].name) + 1;
    for (size_t x = 0; x < b->family->x_count; x++)
        width = MAX(width, text_columns(cell(b, which_curve, x).text));
    return width + GAP;
}

static int x_width(const block *b, size_t which_x)
{
    int width = text_columns(caption_x(b->axis, b->family->xs[which_x]).text) + 1;
    for (size_t i = 0; i < b->family->count; i++)
        width = MAX(width, text_columns(cell(b, i, which_x).text));
    return width + GAP - 1;
}

/* A column for each algorithm. Returns false, and prints nothing, if they do not fit. */
static bool print_down(const block *b)
{
    const family *const f = b->family;
    FILE *const out = b->printer->out;
    int first = text_columns(b->axis.name), widths[TABLE_COLUMNS];
    for (size_t x = 0; x < f->x_count; x++)
        first = MAX(first, text_columns(caption_x(b->axis, f->xs[x]).text));
    int total = first;
    for (size_t i = 0; i < f->count; i++) {
        total += widths[i] = curve_width(b, i);
        if (total > TABLE_COLUMNS)
            return false;
    }
    fprintf(out, "%*s", first, b->axis.name);
    for (size_t i = 0; i < f->count; i++)
        print_head(out, f->curves[i].name, widths[i], i + 1 == f->count);
    for (size_t x = 0; x < f->x_count; x++) {
        fprintf(out, "%*s", first, caption_x(b->axis, f->xs[x]).text);
        for (size_t i = 0; i < f->count; i++)
            print_cell(out, cell(b, i, x).text, widths[i], i + 1 == f->count);
    }
    return true;
}

/* A line for each algorithm, wrapped into as many parts as the xs need. */
static void print_across(const block *b)
{
    const family *const f = b->family;
    FILE *const out = b->printer->out;
    const int names = name_width(b);
    for (size_t first = 0, count; first < f->x_count; first += count) {
        int widths[TABLE_COLUMNS], total = names;
        for (count = 0; first + count < f->x_count; count++) {
            total += widths[count] = x_width(b, first + count);
            if (count && total > TABLE_COLUMNS)
                break;
        }
        fprintf(out, "%s%*s", first ? "\n" : "", names, b->axis.name);
        for (size_t x = 0; x < count; x++)
            print_head(out, caption_x(b->axis, f->xs[first + x]).text, widths[x], x + 1 == count);
        for (size_t i = 0; i < f->count; i++) {
            print_name(out, f->curves[i].name, names);
            for (size_t x = 0; x < count; x++)
                print_cell(out, cell(b, i, first + x).text, widths[x], x + 1 == count);
        }
    }
}

/* A single point leaves room for more than the median. */
static void print_point(const block *b)
{
    FILE *const out = b->printer->out;
    const result_row *const fastest = b->family->fastest[0];
    const bool has_interval = fastest && isfinite(fastest->time.low_us);
    const bool has_bandwidth = fastest && row_algbw(fastest) > 0;
    const bool has_ratio = fastest && fastest->time.median_us > 0 && b->family->count > 1;
    const int names = name_width(b);
    fprintf(out, "%-*s%11s%s%s%s\n", names, "algorithm", "median",
            has_interval ? "          95% interval" : "", has_bandwidth ? "       GB/s" : "",
            has_ratio ? "  / fastest" : "");
    for (size_t i = 0; i < b->family->count; i++) {
        const result_row *const row = curve_at(&b->family->curves[i], b->family->xs[0]);
        const bool more =
            row && row->status == ROW_OK && (has_interval || has_bandwidth || has_ratio);
        print_name(out, b->family->curves[i].name, names);
        print_cell(out, cell(b, i, 0).text, 12, !more);
        if (!more)
            continue;
        caption interval = {""};
        if (isfinite(row->time.low_us))
            CAPTION_ADD(interval, "%s to %s", caption_figure(row->time.low_us).text,
                        caption_figure(row->time.high_us).text);
        /* The mark took the first blank of what follows. */
        if (has_interval)
            fprintf(out, " %20s", interval.text);
        if (has_bandwidth)
            fprintf(out, " %*s", 9 + has_interval, caption_figure(row_algbw(row)).text);
        if (has_ratio)
            fprintf(out, " %*.2f", 9 + (has_interval || has_bandwidth),
                    row->time.median_us / fastest->time.median_us);
        fputc('\n', out);
    }
}

static void print_heading(FILE *out, const families *all, const family *f)
{
    families named = *all;
    if (f->x_count == 1) /* the subject then gives the one x too */
        named.axis = (axis){AXIS_PARAMETER, ""};
    const caption setting = caption_setting(&named, f);
    caption heading = caption_subject(&named, f);
    if (setting.text[0])
        CAPTION_ADD(heading, "; %s", setting.text);
    CAPTION_ADD(heading, ": %s time in us", caption_timing(f).text);
    print_wrapped(out, heading.text);
}

static void print_block(printer *p, const families *all, const family *f)
{
    const block b = {p, all->axis, f};
    print_heading(p->out, all, f);
    if (f->x_count == 1)
        print_point(&b);
    else if (!print_down(&b))
        print_across(&b);
    fputc('\n', p->out);
}

static size_t count_single_points(const families *all)
{
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        count += all->items[i].x_count <= 1;
    return count;
}

/* The axis with the fewest blocks is best. A parameter saves none, so it is chosen only if nothing
 * else varies. */
static bool is_better_axis(const families *tried, const families *best)
{
    if (tried->axis.kind != AXIS_PARAMETER)
        return tried->count < best->count;
    return count_single_points(tried) == 0 && count_single_points(best) == best->count;
}

static fo_status print_collective(const results *r, void *context, fo_error *error)
{
    strings axes = {0};
    families best = {0};
    fo_status status = axis_names(r, &axes, error);
    for (size_t i = 0; i < axes.count && status == FO_OK; i++) {
        families tried;
        status = families_group(r, axis_at(&axes, i), false, &tried, error);
        if (status == FO_OK && (!i || is_better_axis(&tried, &best))) {
            families_free(&best);
            best = tried;
        } else {
            families_free(&tried);
        }
    }
    printer *const p = context;
    for (size_t i = 0; i < best.count && status == FO_OK; i++) {
        best.items[i].comparisons = p->comparisons;
        print_block(p, &best, &best.items[i]);
    }
    families_free(&best);
    strings_free(&axes);
    return status;
}

/* Counts over all collectives and along the size, so that the marks agree with the winners. */
static fo_status count_comparisons(const results *r, comparisons *total, fo_error *error)
{
    families all;
    const fo_status status = families_group(r, SIZE_AXIS, false, &all, error);
    if (status == FO_OK && all.count)
        *total = all.items->comparisons;
    families_free(&all);
    return status;
}

fo_status table_print(FILE *out, const results *r, fo_error *error)
{
    printer p = {.out = out};
    TRY(count_comparisons(r, &p.comparisons, error));
    TRY(select_each_collective(r, print_collective, &p, error));
    if (p.any_fastest)
        fprintf(out, "* fastest%s\n", p.any_close ? "   ~ not clearly beaten" : "");
    return print_notes(out, r, error);
}
