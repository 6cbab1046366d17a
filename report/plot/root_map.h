/* Heat maps of an algorithm's speed-up, by the root's place on a mesh. */
#ifndef REPORT_PLOT_ROOT_MAP_H
#define REPORT_PLOT_ROOT_MAP_H

#include "analysis/fold_comparison.h"
#include "report/plot/plot.h"

/* Draws COLLECTIVE-roots-ALGORITHM as SVG and PNG, with a panel for each size, if the roots are
 * folded. `warnings` says what was not drawn. It fails as plot_draw. */
fo_status root_maps_draw(const fold_comparison *c, const char *folder, plot_report *report,
                         strings *warnings, fo_error *error);

#endif
