#include "report/plot/legend.h"

#include "analysis/labels.h"
#include "base/memory.h"
#include "report/plot/chart_text.h"
#include "report/plot/lettering.h"

#include <math.h>

static const double COLUMN_GAP_EMS = 0.9, BOLD_WIDTH = 1.15;

void legend_list(chart_legend *l, const chart *c)
{
    l->count = 0;
    for (const trace *t = c->traces; t < c->traces + c->count; t++)
        l->entries[l->count++] =
            (legend_entry){t, t->machine, t->label, .is_bold = row_is_own(t->first->points->row)};
    for (size_t machine = 0; machine < c->machine_count; machine++) {
        bool has_bound = false;
        for (size_t panel = 0; panel < c->panel_count; panel++)
            has_bound |= c->has_bound[panel][machine];
        if (has_bound)
            l->entries[l->count++] =
                (legend_entry){.machine = machine, .text = chart_bound_label(c, machine)};
    }
}

static void pack_rows(chart_legend *l, double width, size_t rows)
{
    double left = 0, top = 0;
    l->width = l->height = 0;
    for (size_t i = 0; i < l->count; i++) {
        if (i && i % rows == 0) {
            left = l->width + COLUMN_GAP_EMS;
            top = 0;
        }
        legend_entry *const e = &l->entries[i];
        const double stretch = e->is_bold ? BOLD_WIDTH : 1;
        e->room = (width - INDENT_EMS) / stretch;
        e->left = left;
        e->top = top;
        const text_block block = text_measure(e->text.text, e->room);
        top += MAX(block.lines, 1) * LINE_EMS;
        l->width = fmax(l->width, left + INDENT_EMS + block.ems * stretch);
        l->height = fmax(l->height, top);
    }
}

void legend_pack(chart_legend *l, double width, size_t max_columns)
{
    size_t rows = divide_up(l->count, max_columns);
    do
        pack_rows(l, width, rows);
    while (l->width > width && rows++ < l->count);
}
