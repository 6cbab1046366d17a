/* A chart as a gnuplot script. */
#include "report/plot/chart.h"

#include "analysis/labels.h"
#include "base/memory.h"
#include "report/plot/chart_text.h"
#include "report/plot/layout.h"
#include "report/plot/lettering.h"
#include "report/plot/style.h"

#include <math.h>
#include <stdlib.h>

static const char LETTERS[PLOT_MAX_CURVES + 1] = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghkmnpqrst";

/* The line styles are numbered as the traces are, from 1, and the bounds' come after them. */
enum { BOUND_STYLE = PLOT_MAX_CURVES + 1 };

typedef struct writer {
    FILE *script;
    const chart *chart;
    const layout *layout;
} writer;

/* The number in the name of a trace's or a machine's data. */
static size_t block_number(size_t panel, size_t index)
{
    return 100 * panel + index + 1;
}

static void write_data(const writer *w, size_t panel)
{
    const chart *const c = w->chart;
    for (size_t i = 0; i < c->count; i++) {
        const curve *const each = c->traces[i].curves[panel];
        if (!each)
            continue;
        fprintf(w->script, "$curve%zu << END\n", block_number(panel, i));
        for (size_t j = 0; j < chart_point_count(c, each); j++) {
            const chart_point p = chart_point_at(c, each, j);
            if (!isnan(p.y))
                fprintf(w->script, "%.15g %.9g %.9g %.9g\n", p.x, p.y, p.low, p.high);
        }
        fputs("END\n", w->script);
    }
    for (size_t machine = 0; machine < c->machine_count; machine++) {
        if (!c->has_bound[panel][machine])
            continue;
        fprintf(w->script, "$bound%zu << END\n", block_number(panel, machine));
        for (size_t i = 0; i < c->x_count; i++) {
            const double y = chart_bound_at(c, panel, machine, c->xs[i]);
            if (isfinite(y))
                fprintf(w->script, "%.15g %.9g\n", c->xs[i], y);
        }
        fputs("END\n", w->script);
    }
}

/* The user's own are thick and solid, with filled markers. In an overlay, dashes are machines. */
static void write_styles(const writer *w, const picture_format *format)
{
    const chart *const c = w->chart;
    const double scale = w->layout->page.font / GNUPLOT_FONT;
    const double line = scale * format->line_width,
                 marker = scale * format->marker_size *
                          (format->flag == PLOT_SVG ? 1 : 1.15); /* Cairo strokes them thicker */
    for (size_t i = 0; i < c->count; i++) {
        const trace *const t = &c->traces[i];
        const bool is_own = row_is_own(t->first->points->row);
        fprintf(w->script,
                "set style line %zu linecolor rgb '%s' linewidth %.2f dashtype %s pointtype %d "
                "pointsize %.2f\n",
                i + 1, gnuplot_colour(t->style), (is_own ? 2.8 : 1.2) * line,
                style_dash(c->machine_count > 1 || is_own ? t->machine : t->style),
                is_own ? gnuplot_marker(t->style) : style_marker(t->style), marker);
    }
    for (size_t machine = 0; machine < c->machine_count; machine++)
        fprintf(w->script,
                "set style line %zu linecolor rgb '#A0A0A0' linewidth %.2f dashtype %s pointtype 1 "
                "pointsize %.2f\n",
                BOUND_STYLE + machine, 1.8 * line,
                c->machine_count > 1 ? style_dash(machine) : "(14,8)", marker);
    fprintf(w->script,
            "set border linewidth %.2f\n"
            "set grid xtics ytics linetype 1 linecolor rgb '#E4E4E4' linewidth %.2f\n",
            line, 0.8 * line);
}

static void write_place(const writer *w, const char *before, double left, double top)
{
    fprintf(w->script, "%s screen %.4f,%.4f", before, left / w->layout->width,
            1 - top / w->layout->height);
}

/* `manner` is the rest of gnuplot's command, such as "left". */
static void write_label(const writer *w, const char *text, double left, double top,
                        const char *manner)
{
    gnuplot_text(w->script, "set label ", text, "");
    write_place(w, " at", left, top);
    fprintf(w->script, " %s front\n", manner);
}

/* `across` is 0 for lines that start at the left of the box, and 0.5 for centred ones. */
static void write_text_box(const writer *w, const text_box *t, double across, const char *manner)
{
    const char *rest = t->text.text;
    caption line;
    for (int i = 0; text_next_line(&rest, t->box.width / t->size, &line); i++)
        write_label(w, line.text, t->box.left + across * t->box.width,
                    t->box.top + (i + 0.5) * LINE_EMS * t->size, manner);
}

static void write_texts(const writer *w)
{
    const layout *const l = w->layout;
    caption manner = {""}, line;
    CAPTION_ADD(manner, "left font 'Helvetica,%.4g'", l->page.font * l->title.size);
    write_text_box(w, &l->title, 0, manner.text);
    write_text_box(w, &l->subtitle, 0, "left textcolor rgb '#555555'");
    write_text_box(w, &l->x_label, 0.5, "center");
    for (size_t i = 0; i < w->chart->panel_count; i++)
        write_text_box(w, &l->panel_titles[i], 0.5, "center");
    const box *const b = &l->y_label.box;
    const char *rest = l->y_label.text.text;
    for (int i = 0; text_next_line(&rest, b->height, &line); i++)
        write_label(w, line.text, b->left + (i + 0.5) * LINE_EMS, b->top + b->height / 2,
                    "center rotate");
}

static void write_legend_entry(const writer *w, const legend_entry *e)
{
    const layout *const l = w->layout;
    const double left = l->legend_box.left + e->left;
    const double middle = l->legend_box.top + e->top + LINE_EMS / 2;
    const size_t style =
        e->trace ? (size_t)(e->trace - w->chart->traces) + 1 : BOUND_STYLE + e->machine;
    write_place(w, "set arrow from", left, middle);
    write_place(w, " to", left + SAMPLE_EMS, middle);
    fprintf(w->script, " nohead front linestyle %zu\n", style);
    caption manner = {""}, line;
    CAPTION_ADD(manner, "point linestyle %zu", style);
    if (e->trace || w->chart->x_count == 1)
        write_label(w, "", left + SAMPLE_EMS / 2, middle, manner.text);
    manner = (caption){"left"};
    if (e->is_bold)
        CAPTION_ADD(manner, " font 'Helvetica Bold,%.4g'", l->page.font);
    const char *rest = e->text.text;
    for (int i = 0; text_next_line(&rest, e->room, &line); i++)
        write_label(w, line.text, left + INDENT_EMS, middle + i * LINE_EMS, manner.text);
}

static void write_legend(const writer *w)
{
    const layout *const l = w->layout;
    const box *const b = &l->legend_box;
    if (legend_is_inside(l)) { /* it hides the grid */
        write_place(w, "set object rectangle from", b->left, b->top);
        write_place(w, " to", b->left + b->width, b->top + b->height);
        fputs(" front fillcolor rgb 'white' fillstyle solid noborder\n", w->script);
    }
    for (size_t i = 0; i < l->legend.count; i++)
        write_legend_entry(w, &l->legend.entries[i]);
}

static void write_band(const writer *w, size_t panel, size_t index)
{
    const trace *const t = &w->chart->traces[index];
    if (curve_has_intervals(t->curves[panel]))
        fprintf(w->script, ", \\\n  $curve%zu using (x($1)):%s linecolor rgb '%s'",
                block_number(panel, index),
                chart_point_count(w->chart, t->curves[panel]) == 1
                    ? "(y($2)):(y($3)):(y($4)) with yerrorbars pointtype 0"
                    : "(y($3)):(y($4)) with filledcurves",
                gnuplot_colour(t->style));
}

/* A flat curve is one time, so it has one marker. */
static void write_line(const writer *w, size_t panel, size_t index)
{
    const curve *const each = w->chart->traces[index].curves[panel];
    const size_t markers = (size_t)(w->layout->panels->width / 0.9);
    if (each)
        fprintf(w->script,
                ", \\\n  $curve%zu using (x($1)):(y($2)) with linespoints linestyle %zu "
                "pointinterval %zu",
                block_number(panel, index), index + 1,
                each->flat ? w->chart->x_count : divide_up(each->count, markers));
}

/* The user's own are drawn first, since their thick lines would hide others. */
static void write_panel(const writer *w, size_t panel)
{
    const chart *const c = w->chart;
    const layout *const l = w->layout;
    const box *const b = &l->panels[panel];
    fprintf(w->script,
            "set lmargin at screen %.4f\nset rmargin at screen %.4f\n"
            "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
            b->left / l->width, (b->left + b->width) / l->width, 1 - b->top / l->height,
            1 - (b->top + b->height) / l->height);
    for (const tick *t = l->y.ticks; panel % l->columns == 0 && t < l->y.ticks + l->y.tick_count;
         t++)
        if (t->label.text[0])
            write_label(w, t->label.text, b->left - Y_TICKS_EMS,
                        b->top + b->height * (1 - scale_place(&l->y, t->value)), "right");
    for (const tick *t = l->x.ticks; t < l->x.ticks + l->x.tick_count; t++)
        if (t->label.text[0])
            write_label(w, t->label.text, b->left + b->width * scale_place(&l->x, t->value),
                        b->top + b->height + X_TICKS_EMS, "center");
    fputs("plot NaN", w->script);
    for (size_t i = 0; i < c->count; i++)
        write_band(w, panel, i);
    for (size_t machine = 0; machine < c->machine_count; machine++)
        if (c->has_bound[panel][machine])
            fprintf(w->script, ", \\\n  $bound%zu using (x($1)):(y($2)) with %s linestyle %zu",
                    block_number(panel, machine), c->x_count == 1 ? "points" : "lines",
                    BOUND_STYLE + machine);
    for (size_t i = 0; i < c->count; i++)
        write_line(w, panel, i);
    fputs("\nunset label\n", w->script);
}

static void write_picture(const writer *w, const picture_format *format, const char *stem)
{
    const size_t last = w->chart->panel_count - 1;
    gnuplot_output_page(w->script, format, stem, w->layout->page);
    write_styles(w, format);
    fputs("set multiplot\n", w->script);
    for (size_t panel = 0; panel < last; panel++)
        write_panel(w, panel);
    write_texts(w);
    write_legend(w);
    write_panel(w, last);
    fputs("unset multiplot\nunset arrow\nunset object\n", w->script);
}

static void write_text_plot(const writer *w, size_t panel)
{
    const chart *const c = w->chart;
    const chart_legend *const legend = &w->layout->legend;
    caption heading = chart_panel_title(c, panel);
    CAPTION_ADD(heading, "%s%s", heading.text[0] ? ": " : "", w->layout->y_label.text.text);
    gnuplot_text(w->script, "set label 3 ", heading.text,
                 " at character 1,graph 1 left offset 0,1\nplot NaN notitle");
    for (size_t i = 0; i < c->count; i++)
        if (c->traces[i].curves[panel])
            fprintf(w->script,
                    ", \\\n  $curve%zu using (x($1)):(y($2)) with lines linetype 0 notitle",
                    block_number(panel, i));
    for (size_t i = 0; i < c->count + c->machine_count; i++) {
        const bool is_curve = i < c->count;
        const size_t index = is_curve ? i : i - c->count;
        if (is_curve ? !c->traces[i].curves[panel] : !c->has_bound[panel][index])
            continue;
        fprintf(w->script, ", \\\n  $%s%zu using (x($1)):(y($2)) with points pointtype '%c'",
                is_curve ? "curve" : "bound", block_number(panel, index),
                is_curve ? LETTERS[i] : '_');
        gnuplot_text(w->script, " title ",
                     !legend->count ? ""
                     : is_curve     ? c->traces[i].label.text
                                    : chart_bound_label(c, index).text,
                     "");
    }
    fputc('\n', w->script);
}

/* The panels follow each other. gnuplot would centre a title over the curves, and drop it if it
 * began off the page. */
static void write_as_text(const writer *w, const picture_format *format, const char *stem)
{
    enum { DEFAULT_COLUMNS = 100, MIN_PLOT_COLUMNS = 55, MIN_ROWS = 28, OTHER_ROWS = 8 };
    const layout *const l = w->layout;
    int columns = MAX(text_columns(l->title.text.text), text_columns(l->subtitle.text.text)) + 3;
    for (size_t i = 0; i < l->legend.count; i++)
        columns = MAX(columns, text_columns(l->legend.entries[i].text.text) + MIN_PLOT_COLUMNS);
    gnuplot_output(w->script, format, stem, MAX(columns, DEFAULT_COLUMNS),
                   TEXT_ROW_PIXELS * MAX(MIN_ROWS, (int)l->legend.count + OTHER_ROWS));
    fputs("unset grid\nset margins -1,-1,-1,4\nset tics scale 0\n"
          "set key outside right top Left reverse samplen 1\n",
          w->script);
    scale_write_ticks(w->script, 'x', &l->x, true);
    scale_write_ticks(w->script, 'y', &l->y, true);
    gnuplot_text(w->script, "set xlabel ", l->x_label.text.text, "\n");
    gnuplot_text(w->script, "set label 1 ", l->title.text.text,
                 " at character 1,graph 1 left offset 0,3\n");
    gnuplot_text(w->script, "set label 2 ", l->subtitle.text.text,
                 " at character 1,graph 1 left offset 0,2\n");
    for (size_t panel = 0; panel < w->chart->panel_count; panel++)
        write_text_plot(w, panel);
}

static void write_chart(const writer *w, const char *stem, unsigned formats)
{
    fputs("\n# Columns: x, the median, and the two ends of its 95% interval.\n", w->script);
    for (size_t panel = 0; panel < w->chart->panel_count; panel++)
        write_data(w, panel);
    fputs("\n" GNUPLOT_AXES
          "set tics scale 0.5,0.25\nunset key\nset style fill transparent solid 0.16 noborder\n",
          w->script);
    scale_write(w->script, 'x', &w->layout->x, false);
    scale_write(w->script, 'y', &w->layout->y, false);
    for (const picture_format *f = NULL; (f = picture_format_next(formats, f));) {
        fputc('\n', w->script);
        (f->flag == PLOT_TEXT ? write_as_text : write_picture)(w, f, stem);
    }
}

fo_status chart_write(FILE *script, const char *stem, unsigned formats, const void *subject,
                      fo_error *error)
{
    layout *const l = allocate(1, sizeof *l);
    const fo_status status = l ? layout_chart(subject, l, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        write_chart(&(writer){script, subject, l}, stem, formats);
    free(l);
    return status;
}
