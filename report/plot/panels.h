/* Which families share a chart as its panels, and the words that tell the charts apart. */
#ifndef REPORT_PLOT_PANELS_H
#define REPORT_PLOT_PANELS_H

#include "report/caption.h"
#include "report/plot/options.h"

typedef struct panel_group {
    const family *panels[PLOT_MAX_PANELS];
    size_t count;
} panel_group;

typedef struct panel_groups {
    families families;
    panel_group *items; /* in the order of their first rows */
    size_t count, capacity;
    unsigned varying; /* a bit for each fixed word in which a group's panels may differ */
} panel_groups;

/* `r` has the ROW_OK rows of one collective. Families with fewer than `min_xs` are left out. Free
 * the groups whether or not this succeeds. */
fo_status panels_group(const results *r, axis along, const plot_options *options, size_t min_xs,
                       panel_groups *groups, fo_error *error);

void panel_groups_free(panel_groups *groups);

enum { FIXED_WORD_COUNT = 12 };

/* One of the things that the family's group holds fixed, as a word of a file name; or "". */
caption panels_fixed_word(const panel_groups *groups, const family *f, size_t which);

#endif
