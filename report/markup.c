#include "report/markup.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

enum { MICRO_SIGN = 0xB5, GREEK_ALPHA = 0x3B1, EN_DASH = 0x2013 };

typedef struct character {
    uint32_t code; /* '?' for a byte that is not UTF-8 */
    size_t length;
} character;

static character read_character(const char *text)
{
    const unsigned char first = (unsigned char)*text;
    if (first < 0xC2 || first > 0xF4)
        return (character){first < 0x80 ? first : '?', 1};
    const size_t length = 2U + (first >= 0xE0) + (first >= 0xF0);
    uint32_t code = first & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return (character){'?', 1};
        code = code << 6 | (text[i] & 0x3F);
    }
    return (character){code, length};
}

/* The name of a small Greek letter in LaTeX's mathematics, or NULL. */
static const char *greek_name(uint32_t code)
{
    static const char *const NAMES[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta", "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      NULL,   "pi",   "rho",   "varsigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",  "omega"};
    if (code == MICRO_SIGN)
        return "mu";
    return code - GREEK_ALPHA < LENGTH(NAMES) ? NAMES[code - GREEK_ALPHA] : NULL;
}

bool markup_latex_has_letter(const char *text)
{
    /* The default font encoding lacks these of the Latin letters and signs. */
    static const char MISSING[] = "«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų";
    const character c = read_character(text);
    return c.code == EN_DASH || greek_name(c.code) ||
           (c.code >= 0xA0 && c.code < 0x17F && !memmem(MISSING, sizeof MISSING, text, c.length));
}

static void write_latex_character(FILE *out, const char *text, character c)
{
    if (greek_name(c.code))
        fprintf(out, "$\\%s$", greek_name(c.code));
    else if (c.code == EN_DASH)
        fputs("--", out);
    else if (c.length > 1 && markup_latex_has_letter(text))
        fwrite(text, 1, c.length, out);
    else if (c.length > 1)
        fprintf(out, "\\ifdefined\\Umathchar %.*s\\else U+%04X\\fi{}", (int)c.length, text,
                (unsigned)c.code);
    else if (strchr("\\~^<>|\"", *text))
        fprintf(out, "\\texttt{\\char%d}", *text);
    else if (strchr("&%$#_{}", *text))
        fprintf(out, "\\%c", *text);
    else if (strchr("[*`", *text)) /* \\ would take it as an argument, and !` is a ligature */
        fprintf(out, "{%c}", *text);
    else /* two would be set as one dash or quotation mark */
        fprintf(out, "%c%s", (int)c.code, strchr("-',", *text) && text[1] == *text ? "{}" : "");
}

void markup_write(FILE *out, const char *text, size_t length, bool as_latex)
{
    enum { LONGEST_WORD = 24 }; /* a longer one may be broken, so that it stays in its paragraph */
    size_t word = 0;
    for (const char *const end = text + length; text < end;) {
        const character c = read_character(text);
        word = c.code <= ' ' ? 0 : word + c.length;
        if (as_latex && word > LONGEST_WORD) {
            fputs("\\hspace{0pt}", out);
            word = LONGEST_WORD / 2;
        }
        if (c.code < ' ' || c.code == 0x7F)
            fputc(' ', out);
        else if (as_latex)
            write_latex_character(out, text, c);
        else
            fprintf(out, "%s%.*s", strchr("\\|*_`<[$&~", *text) ? "\\" : "", (int)c.length, text);
        text += c.length;
    }
}

void markup_text(const char *text, bool as_latex)
{
    markup_write(stdout, text, strlen(text), as_latex);
}

/* Returns the cell after the row. */
static const char *print_row(const listing *l, const char *cell, uint32_t filled, bool as_latex)
{
    for (size_t column = 0; column < l->columns; column++, cell += strlen(cell) + 1) {
        if (!(filled >> column & 1))
            continue;
        if (column || !as_latex)
            fputs(as_latex ? " & " : column ? " | " : "| ", stdout);
        markup_text(cell, as_latex);
    }
    puts(as_latex ? " \\\\" : " |");
    return cell;
}

fo_status markdown_table(const listing *l, fo_error *error)
{
    if (l->lacks_memory)
        return FAIL_MEMORY(error);
    const uint32_t filled = listing_filled_columns(l);
    const char *cell = print_row(l, l->cells, filled, false);
    for (size_t i = 0; i < l->columns; i++)
        fputs(filled >> i & 1 ? "|---" : "", stdout);
    puts("|");
    while (cell < l->cells + l->length)
        cell = print_row(l, cell, filled, false);
    return FO_OK;
}

static void print_column_types(const char *columns, uint32_t filled)
{
    for (size_t length; *columns; columns += length, filled >>= 1) {
        length = columns[1] == '{' ? strcspn(columns, "}") + 1 : 1;
        if (filled & 1)
            fwrite(columns, 1, length, stdout);
    }
}

/* A tabular cannot cross a page, so a long table becomes several. */
fo_status latex_table(const listing *l, const char *columns, fo_error *error)
{
    enum { MAX_ROWS = 25 };
    if (l->lacks_memory)
        return FAIL_MEMORY(error);
    const uint32_t filled = listing_filled_columns(l);
    const char *cell = NULL, *const end = l->cells + l->length;
    while (cell != end) {
        printf("%s\\smallskip\\noindent{\\footnotesize\\setlength{\\tabcolsep}{4pt}%%\n"
               "\\begin{tabular}{@{}",
               cell ? "\n" : "");
        print_column_types(columns, filled);
        puts("@{}}");
        const char *const body = print_row(l, l->cells, filled, true);
        puts("\\hline");
        cell = cell ? cell : body;
        for (size_t row = 0; row < MAX_ROWS && cell != end; row++)
            cell = print_row(l, cell, filled, true);
        puts("\\end{tabular}}\\medskip");
    }
    return FO_OK;
}
