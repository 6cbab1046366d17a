#include "report/plot/lettering.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The first byte of a character stands for all of it. */
static double byte_ems(char byte)
{
    static const struct {
        const char *letters;
        double ems;
    } WIDTHS[] = {{"ijlIJ'", 0.29},         {" .,:;/\\|", 0.33}, {"ftr-()[]!", 0.4},
                  {"csz*_?", 0.55},         {"aeokvxy", 0.61},   {"mwMW%@", 0.98},
                  {"=+<>#^~&DGHNOQU", 0.83}};
    for (size_t i = 0; i < LENGTH(WIDTHS); i++)
        if (strchr(WIDTHS[i].letters, byte))
            return WIDTHS[i].ems;
    if (continues_character(byte))
        return 0;
    return (unsigned char)byte >= 0xE0                   ? 1
           : (byte >= 'A' && byte <= 'Z') || byte & 0x80 ? 0.7
                                                         : 0.64;
}

double text_ems(const char *text)
{
    double ems = 0;
    for (; *text; text++)
        ems += byte_ems(*text);
    return ems;
}

/* A line ends at a blank, or else after a mark within a name, or else anywhere. */
bool text_next_line(const char **text, double ems, caption *line)
{
    const char *const start = *text, *end = start, *blank = NULL, *mark = NULL;
    for (double used = 0; *end; end++) {
        used += byte_ems(*end);
        blank = *end == ' ' && end > start ? end : blank;
        if (used > ems + 1e-9 && end > start && !continues_character(*end))
            break;
        mark = strchr(":-/+,", *end) ? end + 1 : mark;
    }
    if (*end)
        end = blank ? blank : mark ? mark : end;
    *line = (caption){""};
    CAPTION_ADD(*line, "%.*s", (int)(end - start), start);
    *text = end + (*end == ' ');
    return *start;
}

text_block text_measure(const char *text, double ems)
{
    text_block block = {0};
    for (caption line; text_next_line(&text, ems, &line); block.lines++)
        block.ems = fmax(block.ems, text_ems(line.text));
    return block;
}
