/* Self-contained HTML pages. The caller checks the stream for errors. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "base/embedded.h"

#include <stdio.h>

/* Writes all that comes before the body's content. The page has the styles of html.css, and then
 * `style`: the build embeds each NAME.css under report/ as `const embedded NAME_css`. The browser
 * is told to load nothing, so a picture must be inline SVG or a data: URL. */
void html_begin(FILE *out, const char *title, const embedded *style);

/* `script` may be NULL. */
void html_end(FILE *out, const embedded *script);

/* Writes text so that it shows as typed, in an element or in a quoted attribute. */
void html_text(FILE *out, const char *text);

/* Writes a JSON string, with its quotes, that cannot end the script element that holds it. */
void html_json_string(FILE *out, const char *text);

#endif
