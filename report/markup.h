/* Text and listings as Markdown or as LaTeX. */
#ifndef REPORT_MARKUP_H
#define REPORT_MARKUP_H

#include "report/listing.h"

#include <stdio.h>

/* Writes `length` bytes of the text escaped, so that it shows as typed. */
void markup_write(FILE *out, const char *text, size_t length, bool as_latex);

/* The same for a whole text, on stdout. */
void markup_text(const char *text, bool as_latex);

/* Whether pdfLaTeX can set the UTF-8 character at `text` without a package. It shows any other as
 * its code, such as U+4E2D, whereas XeLaTeX and LuaLaTeX are given the character. */
bool markup_latex_has_letter(const char *text);

/* These two print on stdout, and leave out the columns that have only a header. */

fo_status markdown_table(const listing *l, fo_error *error);

/* `columns` is as for a tabular, such as "llp{5cm}". The text needs no package. */
fo_status latex_table(const listing *l, const char *columns, fo_error *error);

#endif
