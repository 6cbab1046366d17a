#include "report/page/sections.h"

#include "base/memory.h"
#include "report/html.h"
#include "report/page/report.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_PLOTS = 12, MAX_PLOT_BYTES = 1 << 20 };

static bool add_folder(const char *folder, strings *paths)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    bool done = true;
    for (int i = 0; i < count; i++) {
        done = done && strings_add(paths, "%s/%s", folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return done;
}

static void copy_as_base64(FILE *in, FILE *out)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t count = 3; count == 3;) {
        unsigned char bytes[3] = {0};
        count = fread(bytes, 1, 3, in);
        const unsigned bits = (unsigned)bytes[0] << 16 | (unsigned)bytes[1] << 8 | bytes[2];
        for (size_t i = 0; count && i < 4; i++)
            fputc(i <= count ? DIGITS[bits >> (18 - 6 * i) & 63] : '=', out);
    }
}

/* As an image, an SVG can run nothing, and its ids cannot clash with another's. */
static bool embed(FILE *out, const char *path, const char *type)
{
    FILE *const in = fopen(path, "rbe");
    if (!in)
        return false;
    fputs("<figure class=\"plot\">\n<img alt=\"", out);
    html_text(out, basename(path));
    fprintf(out, "\" src=\"data:image/%s;base64,", type);
    copy_as_base64(in, out);
    fclose(in);
    fputs("\">\n<figcaption>", out);
    html_text(out, basename(path));
    fputs("</figcaption>\n</figure>\n", out);
    return true;
}

static bool is_named(const char *path, const char *start, const char *ending)
{
    return text_starts_with(basename(path), start) && text_ends_with(path, ending);
}

static size_t count_named(const strings *paths, const char *start, const char *ending)
{
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += is_named(paths->items[i], start, ending);
    return count;
}

static void print_plots(FILE *out, const strings *paths)
{
    const bool has_svg = count_named(paths, "", ".svg");
    const char *const ending = has_svg ? ".svg" : ".png";
    const char *const start = count_named(paths, MEANS_PREFIX "-", ending) ? MEANS_PREFIX "-" : "";
    const size_t count = count_named(paths, "", ending);
    size_t shown = 0;
    off_t room = MAX_PLOT_BYTES;
    for (size_t i = 0; i < paths->count && shown < MAX_PLOTS; i++) {
        const char *const path = paths->items[i];
        struct stat info;
        if (is_named(path, start, ending) && stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
            info.st_size <= room && embed(out, path, has_svg ? "svg+xml" : "png")) {
            shown++;
            room -= info.st_size;
        }
    }
    if (!count)
        fputs("<p class=\"aside\">No plot was drawn as SVG or PNG. <code>fanout plot</code> draws "
              "them with gnuplot, and <code>fanout run --resume</code> also adds them to this "
              "page.</p>\n",
              out);
    else if (shown < count)
        fprintf(out, "<p class=\"aside\">This page has %zu of the folder's %zu plots.</p>\n", shown,
                count);
}

fo_status page_plots(FILE *out, const char *folder, const strings *pictures, fo_error *error)
{
    strings found = {0};
    const bool is_listed = pictures->count || add_folder(folder, &found);
    if (is_listed)
        print_plots(out, pictures->count ? pictures : &found);
    strings_free(&found);
    return is_listed ? FO_OK : FAIL_MEMORY(error);
}
