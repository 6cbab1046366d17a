/* Pictures of one modelled call, drawn by gnuplot. */
#ifndef REPORT_SHOW_PICTURES_H
#define REPORT_SHOW_PICTURES_H

#include "report/plot/gnuplot.h"
#include "report/show/schedule_view.h"

typedef enum picture { PICTURE_TREE, PICTURE_TIMELINE, PICTURE_LINKS, EVERY_PICTURE } picture;

extern const char *const PICTURE_NAMES[EVERY_PICTURE];

/* The format of a path that ends in .svg, .png or .pdf; otherwise NULL. */
const picture_format *picture_format_of(const char *path);

/* Draws into a folder, with the scripts, or as one file if the path has a picture's ending. Several
 * views share one timeline, and have the other pictures each to itself. Unless `which` names one,
 * the file has the tree of one view or the timeline of several. The paths go to stderr. */
fo_status pictures_draw(const schedule_view *views, size_t count, picture which, const char *path,
                        fo_error *error);

#endif
