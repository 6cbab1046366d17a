/* Writing gnuplot scripts safely, and running them. */
#ifndef REPORT_PLOT_GNUPLOT_H
#define REPORT_PLOT_GNUPLOT_H

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

#define GNUPLOT_MISSING                                                                            \
    "gnuplot is not installed (its package is gnuplot-nox), so nothing was drawn"

enum { PLOT_SVG = 1, PLOT_PNG = 2, PLOT_PDF = 4, PLOT_TEXT = 8 };
enum { DEFAULT_FORMATS = PLOT_SVG | PLOT_PNG };

typedef struct picture_format {
    const char *name;
    const char *ending;
    const char *trailer; /* near the end of a whole file; text has none */
    unsigned flag;

    /* The pointsize, the legend's spacing and the linewidth that look the same in every format. */
    double marker_size, key_spacing, line_width;
} picture_format;

/* Adds the flags of a list such as "svg,pdf" to `formats`. */
fo_status picture_formats_read(const char *list, unsigned *formats, fo_error *error);

/* Iterates over `formats`. Start with NULL; it returns NULL at the end. */
const picture_format *picture_format_next(unsigned formats, const picture_format *previous);

/* NULL if the path has no picture's ending. */
const picture_format *picture_format_by_ending(const char *path);

#define GNUPLOT_AXES "set border 3 linecolor rgb '#404040'\nset tics nomirror out scale 0.7,0.35\n"

const char *gnuplot_colour(size_t style);
int gnuplot_marker(size_t style);

/* Writes `text` as a string expression that runs nothing, and that shows as typed. Control
 * characters become blanks, and bytes that are not UTF-8 become '?'. It is not for a tick's label,
 * which gnuplot takes for a format. */
void gnuplot_quote(FILE *script, const char *text);

/* The same, between two pieces of script. */
void gnuplot_text(FILE *script, const char *before, const char *text, const char *after);

/* The room that `text` needs in a picture, in average letters. */
int gnuplot_text_width(const char *text);

/* Every format is laid out alike, in the pixels of the SVG, of which 96 make an inch. */
typedef struct gnuplot_page {
    int width, height;
    double font;   /* the size of letters */
    int png_scale; /* a PNG's pixels for each of the SVG's */
} gnuplot_page;

enum { GNUPLOT_FONT = 13, TEXT_ROW_PIXELS = 18 };

/* Directs the next plot to the file STEM.ENDING. The `width` of text is in columns. */
void gnuplot_output_page(FILE *script, const picture_format *format, const char *stem,
                         gnuplot_page page);

/* The same for the screen, with letters of the size GNUPLOT_FONT. */
void gnuplot_output(FILE *script, const picture_format *format, const char *stem, int width,
                    int height);

/* Runs scripts in `folder`, in one process and without a shell. FO_UNSUPPORTED if gnuplot is not
 * installed; FO_FAILED, with its output, if it fails. */
fo_status gnuplot_run(const char *folder, const strings *scripts, fo_error *error);

/* For a command that was asked to draw, a missing gnuplot is a failed job, not bad input. */
static inline fo_status drawing_status(fo_status status)
{
    return status == FO_UNSUPPORTED ? FO_FAILED : status;
}

#endif
