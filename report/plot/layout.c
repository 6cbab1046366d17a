#include "report/plot/layout.h"

#include "base/memory.h"
#include "report/plot/chart_text.h"
#include "report/plot/lettering.h"

#include <math.h>

static const double PIXELS_PER_PT = 96.0 / 72, PAPER_FONT_PT = 8, SCREEN_FONT_PT = 9.75;

/* The share of a panel's height that a legend inside it may take. */
static const double MAX_LEGEND_SHARE = 0.65;

static const double GAP = 0.4, PANEL_GAP = 1.4, X_TICKS_HEIGHT = X_TICKS_EMS + 0.7;

/* The sizes of a panel: on the screen, at least, and the narrowest that goes beside another. */
enum { SCREEN_WIDTH = 46, SCREEN_HEIGHT = 30, MIN_WIDTH = 6, MIN_HEIGHT = 4, NARROW_WIDTH = 10 };

/* What the y axis's label and ticks usually take, for choices that must come before them. */
enum { USUAL_LEFT = 5 };

/* The room that is left for the panels, their titles and their axes' ticks and labels. */
typedef struct frame {
    const chart *chart;
    double margin, left, right, top;
    double below; /* the height of a legend there */
    double em_pt;
    bool for_paper; /* the width is given */
} frame;

static size_t row_count(const chart *c, const layout *l)
{
    return divide_up(c->panel_count, l->columns);
}

static double panel_width(const layout *l, double total)
{
    return (total - PANEL_GAP * (double)(l->columns - 1)) / (double)l->columns;
}

/* Returns its height. */
static double fit_text(text_box *t, double left, double top, double width)
{
    const int lines = text_measure(t->text.text, width / t->size).lines;
    t->box = (box){left, top, width, lines * LINE_EMS * t->size};
    return t->box.height;
}

static void name_parts(const frame *f, layout *l)
{
    const chart *const c = f->chart;
    l->title = (text_box){chart_title(c), .size = f->for_paper ? 1 : 1.23};
    l->subtitle = (text_box){chart_subtitle(c), .size = 1};
    l->x_label = (text_box){chart_x_label(c), .size = 1};
    l->y_label = (text_box){chart_y_label(c), .size = 1};
    for (size_t i = 0; i < c->panel_count; i++)
        l->panel_titles[i] = (text_box){chart_panel_title(c, i), .size = 1};
    l->legend_place = c->options->legend ? c->options->legend
                      : f->for_paper     ? LEGEND_BELOW
                                         : LEGEND_RIGHT;
    if (l->legend_place != LEGEND_NONE)
        legend_list(&l->legend, c);
}

/* Without a width, the page grows with its texts, so that the curves keep their room. */
static void choose_width(frame *f, layout *l)
{
    const chart *const c = f->chart;
    const bool is_right = l->legend_place == LEGEND_RIGHT;
    const double given = c->options->width_pt / f->em_pt;
    if (is_right)
        legend_pack(&l->legend, f->for_paper ? given * 0.45 : INFINITY, 1);
    const double beside = 2 * f->margin + (is_right ? l->legend.width + 2 * GAP : 0);
    const size_t fitting =
        f->for_paper ? (size_t)fmax(1, (given - beside - USUAL_LEFT) / (NARROW_WIDTH + PANEL_GAP))
                     : 3;
    const size_t rows = 1 + (c->panel_count - 1) / fitting;
    l->columns = 1 + (c->panel_count - 1) / rows;
    const double panels = SCREEN_WIDTH * (1 + 0.4 * (double)(l->columns - 1));
    const double heading =
        fmax(text_ems(l->title.text.text) * l->title.size, text_ems(l->subtitle.text.text));
    const double width =
        f->for_paper ? given : fmax(beside + USUAL_LEFT + panels, heading + 2 * f->margin + 1);
    l->page.width = (int)(width * l->page.font + 1e-6);
    l->width = l->page.width / l->page.font;
    f->left = f->margin;
    f->right = l->width - beside + f->margin;
}

static void place_heading(frame *f, layout *l)
{
    const double width = l->width - 2 * f->margin;
    f->top = f->margin;
    f->top += fit_text(&l->title, f->margin, f->top, width);
    f->top += fit_text(&l->subtitle, f->margin, f->top, width);
    f->top += f->top > f->margin ? GAP : 0;
    if (l->legend_place != LEGEND_ABOVE && l->legend_place != LEGEND_BELOW)
        return;
    legend_pack(&l->legend, width, l->legend.count);
    l->legend_box.top = f->top;
    *(l->legend_place == LEGEND_ABOVE ? &f->top : &f->below) += l->legend.height + GAP;
}

/* The room above each row of panels: for their titles, or for half the label of the top tick. */
static double fit_panel_titles(const chart *c, layout *l, double width)
{
    double height = 0;
    for (size_t i = 0; i < c->panel_count; i++)
        height = fmax(height, fit_text(&l->panel_titles[i], 0, 0, width));
    return fmax(height + GAP / 2, 0.5);
}

static double usual_panel_height(const frame *f, const layout *l, double width)
{
    const double rows = (double)row_count(f->chart, l);
    const double height = f->for_paper ? fmin(fmax(0.62 * width, 13), 18) : SCREEN_HEIGHT;
    const double legend = l->legend_place == LEGEND_RIGHT ? l->legend.height / rows
                          : legend_is_inside(l)
                              ? fmin((l->legend.height + 2 * GAP) / 0.45, 2 * height)
                              : 0;
    return fmax(rows > 1 ? 0.75 * height : height, legend);
}

/* The widths are estimates from below, since the labels of the y axis follow from the heights. */
static void place_rows(const frame *f, layout *l)
{
    const chart *const c = f->chart;
    const double across = f->right - f->left - USUAL_LEFT - 2, width = panel_width(l, across);
    if (legend_is_inside(l))
        legend_pack(&l->legend, width - 2 * GAP, 1);
    const double above = fit_panel_titles(c, l, width + 1);
    const double rows = (double)row_count(c, l);
    const double fixed = f->top + rows * (above + X_TICKS_HEIGHT) +
                         fit_text(&l->x_label, 0, 0, across) + f->below + f->margin;
    const double given = c->options->height_pt / f->em_pt;
    const double total = given > 0 ? given : fixed + rows * usual_panel_height(f, l, width);
    l->page.height = (int)(total * l->page.font + 1e-6);
    l->height = l->page.height / l->page.font;
    const double height = (l->height - fixed) / rows;
    for (size_t i = 0; i < c->panel_count; i++) {
        const size_t row = i / l->columns;
        const double top = f->top + (double)row * (above + height + X_TICKS_HEIGHT) + above;
        l->panels[i] = (box){.top = top, .width = width, .height = height};
        l->panel_titles[i].box.top = top - GAP / 2 - l->panel_titles[i].box.height;
    }
    l->x_label.box.top = l->panels[c->panel_count - 1].top + height + X_TICKS_HEIGHT;
    if (l->legend_place == LEGEND_BELOW)
        l->legend_box.top = l->x_label.box.top + l->x_label.box.height + GAP;
}

static bool is_left(legend_place place)
{
    return place == LEGEND_TOP_LEFT || place == LEGEND_BOTTOM_LEFT;
}

static bool is_top(legend_place place)
{
    return place == LEGEND_TOP_LEFT || place == LEGEND_TOP_RIGHT;
}

static size_t legend_panel(const layout *l)
{
    return is_left(l->legend_place) ? 0 : l->columns - 1;
}

/* The places on the y axis that lines reach between two places on the x axis. */
typedef struct reach {
    double from, to, low, high;
    double last_x, last_y; /* NAN before a line's first point */
} reach;

static void reach_to(reach *r, const layout *l, double x_value, double y_value)
{
    if (isnan(y_value))
        return;
    const double x = scale_place(&l->x, x_value), y = fmin(fmax(scale_place(&l->y, y_value), 0), 1);
    const double ends[] = {r->from, r->to, x};
    for (size_t i = 0; i < LENGTH(ends); i++) {
        const double at = ends[i];
        if (at < r->from || at > r->to || !(at == x || (at > r->last_x && at < x)))
            continue;
        const double there = at == x ? y : y + (r->last_y - y) * (x - at) / (x - r->last_x);
        r->low = fmin(r->low, there);
        r->high = fmax(r->high, there);
    }
    r->last_x = x;
    r->last_y = y;
}

/* Lengthens the y axis until no curve passes behind the legend. */
static void clear_corner(const chart *c, layout *l)
{
    const size_t panel = legend_panel(l);
    const double across = (l->legend.width + 3 * GAP) / l->panels->width;
    const double share = (l->legend.height + 3 * GAP) / l->panels->height;
    const double from = is_left(l->legend_place) ? 0 : 1 - across;
    reach r = {from, from + across, .low = 1, .high = 0};
    for (const legend_entry *e = l->legend.entries; e < l->legend.entries + l->legend.count; e++) {
        r.last_x = NAN;
        for (size_t i = 0; !e->trace && c->has_bound[panel][e->machine] && i < c->x_count; i++)
            reach_to(&r, l, c->xs[i], chart_bound_at(c, panel, e->machine, c->xs[i]));
        for (size_t i = 0; e->trace && i < chart_point_count(c, e->trace->curves[panel]); i++) {
            const chart_point p = chart_point_at(c, e->trace->curves[panel], i);
            reach_to(&r, l, p.x, p.y);
        }
    }
    if (is_top(l->legend_place))
        scale_extend(&l->y, 0, fmax(1, r.high / (1 - share)));
    else
        scale_extend(&l->y, fmin(0, (r.low - share) / (1 - share)), 1);
}

static void set_x(const chart *c, layout *l)
{
    /* No bandwidth is drawn at 0 bytes. */
    const size_t hidden = c->quantity == QUANTITY_BANDWIDTH && c->x_count > 1 && c->xs[0] == 0 &&
                          c->families->axis.kind == AXIS_BYTES;
    scale_set_x(&l->x, c->families->axis, c->xs + hidden, c->x_count - hidden, l->panels->width);
}

/* How far the labels of the x axis's ticks stand out beyond its right end, or its left end. */
static double overhang(const layout *l, bool at_right)
{
    double most = 0;
    for (const tick *t = l->x.ticks; t < l->x.ticks + l->x.tick_count; t++) {
        const double place = scale_place(&l->x, t->value);
        most = fmax(most, text_ems(t->label.text) / 2 -
                              (at_right ? 1 - place : place) * l->panels->width);
    }
    return most;
}

/* Returns where the first column of panels starts. */
static double place_y_axis(const frame *f, layout *l)
{
    const chart *const c = f->chart;
    set_x(c, l);
    scale_set_y(&l->y, c->values, l->x.logarithmic, c->quantity == QUANTITY_SPEEDUP);
    if (legend_is_inside(l))
        clear_corner(c, l);
    scale_tick_y(&l->y, l->panels->height);
    double widest = 0;
    for (size_t i = 0; i < l->y.tick_count; i++)
        widest = fmax(widest, text_ems(l->y.ticks[i].label.text));
    /* The label is centred on the panels, and may be longer than they are high. */
    const box *const last = &l->panels[c->panel_count - 1];
    const double top = f->top, bottom = l->x_label.box.top + l->x_label.box.height;
    const double needed = text_ems(l->y_label.text.text), length = bottom - top;
    const double middle = (l->panels->top + last->top + last->height) / 2;
    const double start = fmax(top, middle - needed / 2), taken = fmin(needed, length);
    const double thickness = text_measure(l->y_label.text.text, length).lines * LINE_EMS;
    l->y_label.box = (box){f->left, fmin(start, bottom - taken), thickness, taken};
    if (needed > length) /* its lines are shorter, so they may be centred better */
        l->y_label.box.top = top;
    return f->left + thickness + GAP / 2 + widest + Y_TICKS_EMS;
}

/* The ticks and the width depend on each other, so the second round starts from the first's. */
static void place_columns(const frame *f, layout *l)
{
    const chart *const c = f->chart;
    const double left = place_y_axis(f, l);
    double right = 0, gap = PANEL_GAP;
    for (int round = 0; round < 3; round++) {
        l->panels->width =
            (f->right - right - left - gap * (double)(l->columns - 1)) / (double)l->columns;
        if (round == 2 || l->panels->width < MIN_WIDTH)
            break;
        set_x(c, l);
        right = fmax(right, overhang(l, true));
        gap = fmax(gap, right + overhang(l, false) + GAP);
    }
    const double width = l->panels->width;
    for (size_t i = 0; i < c->panel_count; i++) {
        l->panels[i].left = left + (double)(i % l->columns) * (width + gap);
        l->panels[i].width = width;
        box *const title = &l->panel_titles[i].box;
        title->left = l->panels[i].left + (width - title->width) / 2;
    }
    l->x_label.box.left = (left + f->right - right - l->x_label.box.width) / 2;
}

static void place_legend(const frame *f, layout *l)
{
    box *const b = &l->legend_box;
    const box *const panel = &l->panels[legend_panel(l)];
    b->width = l->legend.width;
    b->height = l->legend.height;
    if (legend_is_inside(l)) {
        b->left = panel->left + (is_left(l->legend_place) ? GAP : panel->width - GAP - b->width);
        b->top = panel->top + (is_top(l->legend_place) ? GAP : panel->height - GAP - b->height);
    } else if (l->legend_place == LEGEND_RIGHT) {
        b->left = f->right + 2 * GAP;
        b->top = fmin(panel->top, l->height - f->margin - b->height);
    } else {
        const double centred = (l->panels->left + panel->left + panel->width - b->width) / 2;
        b->left = fmax(f->margin, fmin(centred, l->width - f->margin - b->width));
    }
}

static fo_status fail_no_room(const char *size, fo_error *error)
{
    return FAIL(error, FO_BAD_INPUT,
                "the plot's texts leave no room for its curves; give a greater %s, a smaller font, "
                "fewer curves or another place for the legend",
                size);
}

fo_status layout_chart(const chart *c, layout *l, fo_error *error)
{
    const plot_options *const o = c->options;
    frame f = {.chart = c, .for_paper = o->width_pt > 0};
    f.em_pt = o->font_pt > 0 ? o->font_pt : f.for_paper ? PAPER_FONT_PT : SCREEN_FONT_PT;
    f.margin = f.for_paper ? 0.15 : 1;
    l->page = (gnuplot_page){.font = f.em_pt * PIXELS_PER_PT, .png_scale = f.for_paper ? 4 : 2};
    name_parts(&f, l);
    choose_width(&f, l);
    if (f.right - f.left < USUAL_LEFT + MIN_WIDTH + 2)
        return fail_no_room("width", error);
    place_heading(&f, l);
    place_rows(&f, l);
    if (l->panels->height < MIN_HEIGHT ||
        (legend_is_inside(l) && l->legend.height > MAX_LEGEND_SHARE * l->panels->height) ||
        (l->legend_place == LEGEND_RIGHT && l->legend.height > l->height - f.top - f.margin))
        return fail_no_room("height", error);
    place_columns(&f, l);
    if (l->panels->width < MIN_WIDTH || (legend_is_inside(l) && l->legend.width > l->panels->width))
        return fail_no_room("width", error);
    place_legend(&f, l);
    return FO_OK;
}
