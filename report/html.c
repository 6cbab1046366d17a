#include "report/html.h"

#include <string.h>

extern const embedded html_css;

void html_begin(FILE *out, const char *title, const embedded *style)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          out);
    html_text(out, title);
    fputs("</title>\n<style>\n", out);
    fwrite(html_css.bytes, 1, html_css.length, out);
    fwrite(style->bytes, 1, style->length, out);
    fputs("</style>\n</head>\n<body>\n", out);
}

void html_end(FILE *out, const embedded *script)
{
    if (script) {
        fputs("<script>\n", out);
        fwrite(script->bytes, 1, script->length, out);
        fputs("</script>\n", out);
    }
    fputs("</body>\n</html>\n", out);
}

void html_text(FILE *out, const char *text)
{
    for (; *text; text++)
        if (strchr("&<>\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
}

void html_json_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || strchr("<\"\\", *text))
            fprintf(out, "\\u%04X", (unsigned)*text);
        else
            fputc(*text, out);
    fputc('"', out);
}
