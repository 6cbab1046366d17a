#include "report/plot/root_map.h"

#include "analysis/labels.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "core/set.h"
#include "report/caption.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MAPS = 16, MAX_PANELS = 12, MAX_SIDE = 128 };

/* In pixels. */
enum {
    PANEL_SIDE = 288,
    MAX_CELL = 46,
    MIN_CELL_WITH_VALUE = 32,
    ROW_OF_PANELS = 940,
    GAP = 34,
    MARGIN = 30,
    TOP = 92,
    BOTTOM = 36,
    SCALE_WIDTH = 100,
    LETTER = 7
};

/* The colours never span less than this factor, so that tiny differences stay pale. */
static const double MIN_RANGE = 1.1;

typedef struct cell {
    double logs;
    size_t cases;
} cell;

typedef struct root_map {
    const families *families;
    const family *family;
    const curve *curve, *baseline;
    const topology *mesh;
    size_t panel_count;
    cell *cells;              /* by panel, and then by PE */
    size_t shared, all_cases; /* in all panels */
} root_map;

typedef struct layout {
    int cell, across; /* the side of a cell, and the panels in a row */
    int panel_width, panel_height, width, height;
} layout;

/* Results only name their topology, so only built-in grids are opened, and never a file. */
static bool open_mesh(const char *name, topology *t)
{
    const bool is_grid = text_starts_with(name, "mesh:") || text_starts_with(name, "torus:") ||
                         text_starts_with(name, "parallella");
    return is_grid && !file_is_named(name) &&
           topology_open(name, &(topology_options){0}, t, &(fo_error){0}) == FO_OK &&
           t->network.dimensions == 2 && t->network.extent[0] <= MAX_SIDE &&
           t->network.extent[1] <= MAX_SIDE;
}

/* Too many sizes are sampled evenly. */
static double size_of_panel(const root_map *m, size_t panel)
{
    return m->family->xs[panel ? panel * (m->family->x_count - 1) / (m->panel_count - 1) : 0];
}

static cell *cells_of_panel(const root_map *m, size_t panel)
{
    return m->cells + panel * (size_t)m->mesh->network.pes;
}

/* `set` is that of the case before, which is mostly the same. */
static fo_status find_root(const result_row *row, const topology *mesh, pe_set *set,
                           const char **set_name, int *pe, fo_error *error)
{
    if (!*set_name || strcmp(*set_name, row->set) != 0) {
        set_close(set);
        *set_name = row->set;
        TRY(set_open(row->set, mesh, set, error));
    }
    if (row->root >= (uint64_t)set->size)
        return FAIL(error, FO_BAD_INPUT, "a root is outside its set, %.80s", row->set);
    *pe = set->members[row->root];
    return FO_OK;
}

static fo_status fill_panel(root_map *m, size_t panel, fo_error *error)
{
    const double x = size_of_panel(m, panel);
    pe_set set = {0};
    const char *set_name = NULL;
    fo_status status = FO_OK;
    m->all_cases += family_fastest(m->family, x)->folded->point->cases;
    for (shared_cases s = {curve_at(m->baseline, x), .folded_row = curve_at(m->curve, x)};
         status == FO_OK && shared_cases_next(&s); m->shared++) {
        int pe;
        status = find_root(s.row, m->mesh, &set, &set_name, &pe, error);
        if (status != FO_OK || !shared_case_has_ratio(&s))
            continue;
        cell *const c = &cells_of_panel(m, panel)[pe];
        c->logs += log(speedup_over(s.baseline, s.row).factor);
        c->cases++;
    }
    set_close(&set);
    return status;
}

/* The greatest distance of a cell from 1, as a logarithm. */
static double range_of(const root_map *m)
{
    double range = log(MIN_RANGE);
    for (const cell *c = m->cells; c < cells_of_panel(m, m->panel_count); c++)
        if (c->cases)
            range = fmax(range, fabs(c->logs) / (double)c->cases);
    return range;
}

static layout lay_out(const root_map *m, int min_width)
{
    const int *const extent = m->mesh->network.extent, panels = (int)m->panel_count;
    layout l = {.cell = MIN(PANEL_SIDE / MAX(extent[0], extent[1]), MAX_CELL)};
    l.panel_width = MAX(l.cell * extent[1], 2 * MAX_CELL) + GAP;
    l.panel_height = l.cell * extent[0] + GAP;
    const int fitting = (ROW_OF_PANELS + GAP) / l.panel_width;
    const int down = (panels + fitting - 1) / fitting;
    l.across = (panels + down - 1) / down;
    l.width = MAX(MARGIN + l.across * l.panel_width + SCALE_WIDTH, min_width);
    l.height = TOP + MAX(down * l.panel_height - GAP, 3 * MAX_CELL) + BOTTOM;
    return l;
}

static int panel_left(const layout *l, size_t panel)
{
    return MARGIN + (int)panel % l->across * l->panel_width;
}

static int panel_top(const layout *l, size_t panel)
{
    return TOP + (int)panel / l->across * l->panel_height;
}

static void write_cells(FILE *script, const root_map *m, const layout *l)
{
    const int columns = m->mesh->network.extent[1];
    fputs("# Columns: x and y in pixels, the speed-up, bytes, and the root's row and column.\n"
          "$cells << END\n",
          script);
    for (size_t panel = 0; panel < m->panel_count; panel++)
        for (int pe = 0; pe < m->mesh->network.pes; pe++) {
            const cell *const c = &cells_of_panel(m, panel)[pe];
            const int down = pe / columns, across = pe % columns;
            fprintf(script, "%.1f %.1f %.6g %.0f %d %d\n",
                    panel_left(l, panel) + (across + 0.5) * l->cell,
                    panel_top(l, panel) + (down + 0.5) * l->cell,
                    c->cases ? exp(c->logs / (double)c->cases) : 0, size_of_panel(m, panel), down,
                    across);
        }
    fputs("END\n", script);
}

static void write_label(FILE *script, const char *text, int x, int y, const char *style)
{
    gnuplot_text(script, "set label ", text, "");
    fprintf(script, " at %d,%d left %s\n", x, y, style);
}

static void write_scale(FILE *script, const layout *l, double range)
{
    const int left = MARGIN + l->across * l->panel_width;
    const int height = MIN(l->height - TOP - BOTTOM, PANEL_SIDE);
    fprintf(script,
            "set palette defined (-2 '#b2182b', -1 '#f4a582', 0 '#f7f7f7', 1 '#92c5de', 2 "
            "'#2166ac')\nset cbrange [%.6g:%.6g]\nset cbtics scale 0 (",
            -range, range);
    for (int tick = -2; tick <= 2; tick++)
        fprintf(script, "'%.2f' %.6g%s", exp(range * tick / 2), range * tick / 2,
                tick < 2 ? ", " : ")\n");
    fprintf(script, "set colorbox vertical user origin screen %.4f,%.4f size screen %.4f,%.4f\n",
            (double)left / l->width, 1 - (double)(TOP + height) / l->height, 16.0 / l->width,
            (double)height / l->height);
}

static void write_plot(FILE *script, const layout *l, double range)
{
    const double half = l->cell / 2.0 - (l->cell > LETTER);
    fprintf(script,
            "plot $cells using 1:($3 > 0 ? $2 : NaN):(%.1f):(%.1f):(log($3)) with boxxyerror "
            "fillstyle solid noborder linecolor palette, \\\n"
            "  $cells using 1:($3 > 0 ? NaN : $2) with points pointtype 2 pointsize %.2f "
            "linecolor rgb '#A0A0A0'",
            half, half, l->cell / 100.0);
    if (l->cell >= MIN_CELL_WITH_VALUE)
        fprintf(script,
                ", \\\n  $cells using 1:($3 > 0 ? $2 : NaN):(sprintf($3 < 9.995 ? '%%.2f' : "
                "'%%.0f', $3)):(abs(log($3)) > %.6g ? 0xFFFFFF : 0) with labels textcolor rgb "
                "variable font 'Helvetica,%d'",
                0.75 * range, l->cell < MAX_CELL ? 11 : 13);
    fputc('\n', script);
}

static fo_status write_map(FILE *script, const char *stem, unsigned formats, const void *subject,
                           fo_error *error)
{
    (void)error;
    const root_map *const m = subject;
    const family *const f = m->family;
    caption title = {""}, setting = caption_subject(m->families, f);
    caption key = {"A cell has the cases with the root on that PE. Blue is faster."};
    CAPTION_ADD(title, "%s: %s speed-up over %s", caption_curve(m->families, f, m->curve).text,
                caption_timing(f).text, caption_curve(m->families, f, m->baseline).text);
    CAPTION_ADD(setting, ", %s", caption_setting(m->families, f).text);
    if (m->shared < m->all_cases)
        CAPTION_ADD(key, " Both ran in %zu of %zu cases.", m->shared, m->all_cases);
    const int letters = MAX(gnuplot_text_width(title.text) * 5 / 4,
                            MAX(gnuplot_text_width(setting.text), gnuplot_text_width(key.text)));
    const layout l = lay_out(m, 2 * MARGIN + LETTER * letters);
    const double range = range_of(m);
    write_cells(script, m, &l);
    fprintf(script,
            "unset key\nunset border\nunset xtics\nunset ytics\nset margins 0,0,0,0\n"
            "set xrange [0:%d]\nset yrange [%d:0]\n",
            l.width, l.height);
    write_label(script, title.text, MARGIN, 22, "font 'Helvetica,16'");
    write_label(script, setting.text, MARGIN, 44, "textcolor rgb '#555555'");
    write_label(script, key.text, MARGIN, l.height - BOTTOM / 2, "textcolor rgb '#555555'");
    const bool has_sizes = row_has_data(family_row(f)) && !row_is_folded(family_row(f), "bytes");
    for (size_t panel = 0; has_sizes && panel < m->panel_count; panel++)
        write_label(script, caption_x(SIZE_AXIS, size_of_panel(m, panel)).text,
                    panel_left(&l, panel), panel_top(&l, panel) - 11, "");
    write_scale(script, &l, range);
    for (const picture_format *format = NULL; (format = picture_format_next(formats, format));) {
        gnuplot_output(script, format, stem, l.width, l.height);
        write_plot(script, &l, range);
    }
    return FO_OK;
}

/* Adds only what is safe in any file name. */
static void add_word(caption *stem, const char *word)
{
    enum { LONGEST_WORD = 40 };
    CAPTION_ADD(*stem, "%s", stem->text[0] ? "-" : "");
    for (size_t i = 0; word[i] && i < LONGEST_WORD; i++)
        CAPTION_ADD(*stem, "%c",
                    isalnum((unsigned char)word[i]) || (i && word[i] == '-') ? word[i] : '_');
}

static caption stem_of(const root_map *m, const strings *taken)
{
    const result_row *const row = m->curve->points->row;
    caption stem = {""};
    add_word(&stem, row->collective);
    add_word(&stem, "roots");
    add_word(&stem, row_shown_name(row, m->curve->name).text);
    if (m->families->count > 1)
        add_word(&stem, row->topology);
    if (names_index(taken, stem.text) < taken->count)
        CAPTION_ADD(stem, "-%zu", taken->count + 1);
    return stem;
}

typedef struct drawing {
    figure_set figures;
    size_t wanted;     /* with those above the limit */
    fo_error unplaced; /* why some algorithm has no map */
} drawing;

static fo_status fill_and_add(drawing *d, root_map m, fo_error *error)
{
    m.panel_count = MIN(m.family->x_count, (size_t)MAX_PANELS);
    m.cells = allocate(m.panel_count * (size_t)m.mesh->network.pes, sizeof *m.cells);
    fo_status status = m.cells ? FO_OK : FAIL_MEMORY(error);
    for (size_t panel = 0; status == FO_OK && panel < m.panel_count; panel++)
        status = fill_panel(&m, panel, error);
    if (status == FO_BAD_INPUT) {
        d->unplaced = *error;
        status = FO_OK;
    } else if (status == FO_OK && m.shared && d->wanted++ < MAX_MAPS) {
        status =
            figure_set_add(&d->figures, stem_of(&m, &d->figures.stems).text, write_map, &m, error);
    }
    free(m.cells);
    return status;
}

static fo_status add_map(drawing *d, root_map m, fo_error *error)
{
    const char *const name = m.curve->points->row->topology;
    topology mesh = {0};
    fo_status status = FO_OK;
    m.mesh = &mesh;
    if (!*name || !*m.curve->points->row->folded->cases->row->set)
        fo_fail(&d->unplaced, FO_BAD_INPUT, "it needs one topology, and the rows' sets");
    else if (open_mesh(name, &mesh))
        status = fill_and_add(d, m, error);
    else
        fo_fail(&d->unplaced, FO_BAD_INPUT,
                "%.80s is not a mesh or torus of up to %d rows and columns", name, MAX_SIDE);
    topology_close(&mesh);
    return status;
}

static fo_status add_maps(drawing *d, const families *all, bool of_own, fo_error *error)
{
    for (const family *f = all->items; f < all->items + all->count; f++) {
        root_map m = {all, f, .baseline = baseline_curve(f)};
        if (!m.baseline || !row_has_root(family_row(f)) || !row_is_folded(family_row(f), "root"))
            continue;
        for (m.curve = f->curves; m.curve < f->curves + f->count; m.curve++)
            if (m.curve != m.baseline && row_is_own(m.curve->points->row) == of_own)
                TRY(add_map(d, m, error));
    }
    return FO_OK;
}

static fo_status add_and_draw(drawing *d, const families *all, strings *warnings, fo_error *error)
{
    TRY(add_maps(d, all, true, error));
    TRY(add_maps(d, all, false, error));
    if (d->unplaced.text[0])
        TRY(ADD_MESSAGE(warnings, error, "no map by root: %s", d->unplaced.text));
    if (d->wanted > MAX_MAPS)
        TRY(ADD_MESSAGE(warnings, error, "drew %d of %zu maps by root; choose others with --where",
                        MAX_MAPS, d->wanted));
    return d->wanted ? figure_set_draw(&d->figures, error) : FO_OK;
}

fo_status root_maps_draw(const fold_comparison *c, const char *folder, plot_report *report,
                         strings *warnings, fo_error *error)
{
    drawing d = {.figures = {folder, DEFAULT_FORMATS, .pictures = &report->pictures}};
    const fo_status status = add_and_draw(&d, &c->ran.families, warnings, error);
    figure_set_free(&d.figures);
    return status;
}
