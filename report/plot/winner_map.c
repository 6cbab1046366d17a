#include "report/plot/winner_map.h"

#include "analysis/ranking.h"
#include "analysis/speedup.h"
#include "base/memory.h"
#include "base/names.h"
#include "report/conclusions.h"
#include "report/plot/scale.h"
#include "report/plot/style.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* In pixels. */
enum { MAP_WIDTH = 660, ROW_HEIGHT = 28, KEY_ROW = 22, MARGINS = 130, INDENT = 30, LETTER = 8 };

/* A taller map cannot be read, and gnuplot makes no PNG above 32,767 pixels. */
enum { MAX_ROWS = 48, MAX_WINNERS = 40 };

typedef struct map {
    families families;         /* those drawn, of one collective; it owns nothing */
    size_t cases;              /* with those left out */
    const strings *algorithms; /* a style is a place here, as for the curves */
} map;

/* The style of an entry that stands for no one algorithm. */
#define GREY SIZE_MAX

typedef struct legend {
    strings names;
    size_t *styles;
    size_t capacity;
} legend;

static int by_collective_and_pes(const void *a, const void *b)
{
    const result_row *const left = family_row(a), *const right = family_row(b);
    const int order = compare_groups(left, right);
    return order ? order : (left > right) - (left < right);
}

static bool pes_tell_apart(const families *all)
{
    for (size_t i = 1; i < all->count; i++)
        if (family_row(&all->items[i - 1])->pes == family_row(&all->items[i])->pes)
            return false;
    return !family_row(all->items)->folded && !family_row(all->items)->fixed_algorithm;
}

/* Returns the letters of the longest label. They are not ticks, since gnuplot would take a user's
 * text in a tick for a format. */
static int write_rows(FILE *script, const families *all)
{
    const bool is_brief = pes_tell_apart(all);
    int letters = 0;
    fprintf(script, "set yrange [-0.6:%zu.6]\nset ytics 1 format ''\n", all->count - 1);
    for (size_t i = 0; i < all->count; i++) {
        caption label = is_brief ? (caption){""} : caption_heading(all, &all->items[i]);
        if (is_brief)
            CAPTION_ADD(label, "%" PRIu64 " PEs", family_row(&all->items[i])->pes);
        letters = MAX(letters, gnuplot_text_width(label.text));
        gnuplot_text(script, "set label ", label.text, "");
        fprintf(script, " at graph 0,first %zu right offset -1.5,0\n", i);
    }
    return letters;
}

/* Returns false without memory. */
static bool add_entry(legend *key, const char *name, size_t style)
{
    const size_t place = names_index(&key->names, name);
    if (!RESERVE(key->styles, key->capacity, place + 1) || !key->styles)
        return false;
    key->styles[place] = style;
    return names_add_once(&key->names, name);
}

static bool write_cells(FILE *script, const families *all, const strings *algorithms, legend *key)
{
    fputs("# Columns: bytes, the row, and the winner's place in the legend.\n$cells << END\n",
          script);
    for (size_t i = 0; i < all->count; i++) {
        const family *const f = &all->items[i];
        for (const double *x = f->xs; x < f->xs + f->x_count; x++) {
            const curve *const winner = clear_winner(f, *x);
            caption name = winner ? caption_curve(all, f, winner) : (caption){""};
            size_t style = GREY;
            if (!winner)
                CAPTION_ADD(name, "%s", conclusion_tie(f, *x));
            else if (key->names.count > MAX_WINNERS &&
                     names_index(&key->names, name.text) == key->names.count)
                name = (caption){"another algorithm"};
            else
                style = names_index(algorithms, winner->points[0].row->algorithm);
            if (!add_entry(key, name.text, style))
                return false;
            fprintf(script, "%.0f %zu %zu\n", *x, i, names_index(&key->names, name.text));
        }
    }
    fputs("END\n", script);
    return true;
}

static bool write_sizes(FILE *script, const families *all)
{
    size_t count = 0;
    for (const family *f = all->items; f < all->items + all->count; f++)
        count += f->x_count;
    double *const sizes = allocate(count, sizeof *sizes), *end = sizes;
    if (!sizes)
        return false;
    for (const family *f = all->items; f < all->items + all->count; f++)
        end = mempcpy(end, f->xs, f->x_count * sizeof *sizes);
    scale_write_x(script, all->axis, sizes, xs_sort(sizes, count));
    free(sizes);
    return true;
}

/* Curves of one algorithm on several machines differ in their dashes, and here in their markers.
 * Grey entries are a plus, a cross and a star. */
static int marker_of(const legend *key, size_t entry)
{
    size_t same_style = 0;
    for (size_t i = 0; i < entry; i++)
        same_style += key->styles[i] == key->styles[entry];
    return key->styles[entry] == GREY ? 1 + (int)same_style
                                      : gnuplot_marker(key->styles[entry] + same_style);
}

static void write_markers(FILE *script, const legend *key, const picture_format *format)
{
    fprintf(script, "set key spacing %.2f\nplot ", format->key_spacing * 1.1);
    for (size_t i = 0; i < key->names.count; i++) {
        fprintf(script,
                "%s$cells using (x($1)):($3 == %zu ? $2 : NaN) with points pointtype %d pointsize "
                "%.2f linewidth 1.6 linecolor rgb '%s' title ",
                i ? ", \\\n  " : "", i, marker_of(key, i), 1.8 * format->marker_size,
                key->styles[i] == GREY ? "#A0A0A0" : gnuplot_colour(key->styles[i]));
        gnuplot_quote(script, key->names.items[i]);
    }
    fputc('\n', script);
}

static fo_status write_map(FILE *script, const char *stem, unsigned formats, const void *subject,
                           fo_error *error)
{
    const map *const m = subject;
    const families *const all = &m->families;
    caption title = {""};
    CAPTION_ADD(title, "%s: the winners by %s time", family_row(all->items)->collective,
                caption_timings(all->items, all->count).text);
    if (all->count < m->cases)
        CAPTION_ADD(title, ", in %zu of %zu cases", all->count, m->cases);
    fputs("set xlabel 'Message size'\n" GNUPLOT_AXES
          "set key outside right top Left reverse samplen 1 maxcols 1\n",
          script);
    gnuplot_text(script, "set title ", title.text, " font 'Helvetica,16'\n");
    legend key = {0};
    const bool done = write_cells(script, all, m->algorithms, &key) && write_sizes(script, all);
    int letters = 0;
    for (size_t i = 0; i < key.names.count; i++)
        letters = MAX(letters, gnuplot_text_width(key.names.items[i]));
    const int left = INDENT + LETTER * write_rows(script, all);
    const int width = left + MAP_WIDTH + MARGINS - INDENT + LETTER * letters;
    const int height = MARGINS + (int)MAX(ROW_HEIGHT * all->count, KEY_ROW * key.names.count);
    fprintf(script, "set lmargin at screen %.4f\n", (double)left / width);
    for (const picture_format *f = NULL; done && (f = picture_format_next(formats, f));) {
        gnuplot_output(script, f, stem, width, height);
        write_markers(script, &key, f);
    }
    strings_free(&key.names);
    free(key.styles);
    return done ? FO_OK : FAIL_MEMORY(error);
}

/* Too many families are sampled evenly, and the sample is moved to the front of their array. */
static fo_status add_map(figure_set *figures, map m, strings *notes, fo_error *error)
{
    caption stem = {""};
    for (const char *letter = family_row(m.families.items)->collective; *letter; letter++)
        CAPTION_ADD(stem, "%c", *letter >= 'a' && *letter <= 'z' ? *letter : '_');
    CAPTION_ADD(stem, "-winners");
    m.families.count = MIN(m.cases, (size_t)MAX_ROWS);
    if (m.cases > MAX_ROWS) {
        for (size_t i = 0; i < MAX_ROWS; i++)
            m.families.items[i] = m.families.items[i * (m.cases - 1) / (MAX_ROWS - 1)];
        TRY(ADD_MESSAGE(notes, error, "%s shows %d of %zu cases", stem.text, MAX_ROWS, m.cases));
    }
    return figure_set_add(figures, stem.text, write_map, &m, error);
}

fo_status winner_maps_draw(const families *all, const plot_options *options, plot_report *report,
                           fo_error *error)
{
    family *const sorted = allocate(all->count, sizeof *sorted);
    if (!sorted)
        return FAIL_MEMORY(error);
    memcpy(sorted, all->items, all->count * sizeof *sorted);
    qsort(sorted, all->count, sizeof *sorted, by_collective_and_pes);
    figure_set figures = {options->folder, DEFAULT_FORMATS, .pictures = &report->pictures};
    strings algorithms = {0};
    fo_status status = style_list_algorithms(options->whole, &algorithms, error);
    for (size_t first = 0, end = 0; status == FO_OK && first < all->count; first = end) {
        while (end < all->count &&
               row_is(family_row(sorted + end), family_row(sorted + first)->collective))
            end++;
        map m = {*all, end - first, &algorithms};
        m.families.items = sorted + first;
        status = add_map(&figures, m, &report->notes, error);
    }
    if (status == FO_OK)
        status = figure_set_draw(&figures, error);
    strings_free(&algorithms);
    figure_set_free(&figures);
    free(sorted);
    return status;
}
