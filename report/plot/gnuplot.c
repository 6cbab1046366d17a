#include "report/plot/gnuplot.h"

#include "base/memory.h"
#include "base/names.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const picture_format PICTURE_FORMATS[] = {{"svg", "svg", "</svg>", PLOT_SVG, 0.8, 0.92, 1},
                                                 {"png", "png", "IEND", PLOT_PNG, 1.1, 1.15, 1},
                                                 {"pdf", "pdf", "%%EOF", PLOT_PDF, 0.7, 1.15, 1.5},
                                                 {"text", "txt", "", PLOT_TEXT, 1, 1, 1}};

fo_status picture_formats_read(const char *list, unsigned *formats, fo_error *error)
{
    strings names = {0};
    fo_status status = strings_split(&names, list, ',') ? FO_OK : FAIL_MEMORY(error);
    for (size_t i = 0, index; i < names.count && status == FO_OK; i++) {
        status = NAMES_FIND("format", names.items[i], PICTURE_FORMATS, LENGTH(PICTURE_FORMATS),
                            &index, error);
        *formats |= PICTURE_FORMATS[index].flag;
    }
    strings_free(&names);
    return status;
}

const picture_format *picture_format_next(unsigned formats, const picture_format *previous)
{
    for (const picture_format *f = previous ? previous + 1 : PICTURE_FORMATS;
         f < PICTURE_FORMATS + LENGTH(PICTURE_FORMATS); f++)
        if (formats & f->flag)
            return f;
    return NULL;
}

const picture_format *picture_format_by_ending(const char *path)
{
    const char *const dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < LENGTH(PICTURE_FORMATS); i++)
        if (strcasecmp(dot + 1, PICTURE_FORMATS[i].ending) == 0)
            return &PICTURE_FORMATS[i];
    return NULL;
}

/* Okabe and Ito's colours without the faint yellow, and Paul Tol's wine. The two counts share no
 * factor, so 88 algorithms have styles of their own. */
static const char *const COLOURS[] = {"#D55E00", "#0072B2", "#009E73", "#CC79A7",
                                      "#E69F00", "#56B4E9", "#000000", "#882255"};
static const int MARKERS[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2};

const char *gnuplot_colour(size_t style)
{
    return COLOURS[style % LENGTH(COLOURS)];
}

int gnuplot_marker(size_t style)
{
    return MARKERS[style % LENGTH(MARKERS)];
}

/* The bytes of the UTF-8 character at `text`, or 0 if there is none. */
static size_t character_length(const unsigned char *text)
{
    if (*text < 0x80)
        return 1;
    const size_t length = *text < 0xC2 || *text > 0xF4 ? 0 : 2U + (*text >= 0xE0) + (*text >= 0xF0);
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

/* gnuplot copies these into an SVG as they are, where they are markup. */
static bool starts_markup(const char *text)
{
    return strncmp(text, "&#x", 3) == 0 || strncmp(text, "]]>", 3) == 0;
}

/* Between single quotes gnuplot expands no backquote, macro or escape. An apostrophe is joined on
 * in double quotes, since gnuplot misreads a doubled one at the start of a string. */
void gnuplot_quote(FILE *script, const char *text)
{
    fputc('\'', script);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = character_length(at);
        if (*at == '\'')
            fputs("'.\"'\".'", script);
        else if (*at < ' ' || *at == 0x7F)
            fputc(' ', script);
        else if (!length)
            fputc('?', script);
        else
            fwrite(at, 1, length, script);
        if (starts_markup((const char *)at))
            fputs("\u200B", script); /* a space without width */
        at += length ? length : 1;
    }
    fputc('\'', script);
}

void gnuplot_text(FILE *script, const char *before, const char *text, const char *after)
{
    fputs(before, script);
    gnuplot_quote(script, text);
    fputs(after, script);
}

int gnuplot_text_width(const char *text)
{
    size_t halves = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const bool is_wide = (*at >= 'A' && *at <= 'Z') || strchr("mw%&@#<>=+^~", *at);
        halves += character_length(at) > 2 ? 4 : is_wide ? 3 : character_length(at) ? 2 : 0;
    }
    return (int)divide_up(halves, 2);
}

/* Cairo takes a font's size as points at 96 to the inch, which the font scales undo. */
void gnuplot_output_page(FILE *script, const picture_format *format, const char *stem,
                         gnuplot_page page)
{
    const int scale = page.png_scale;
    fputs("set terminal ", script);
    if (format->flag == PLOT_SVG)
        fprintf(script, "svg size %d,%d background 'white'", page.width, page.height);
    else if (format->flag == PLOT_PNG)
        fprintf(script,
                "pngcairo size %d,%d fontscale %g linewidth %d pointscale %d dashlength 1.5",
                scale * page.width, scale * page.height, 0.75 * scale, scale, scale);
    else if (format->flag == PLOT_PDF)
        fprintf(script, "pdfcairo size %d/96.,%d/96. fontscale 0.5625", page.width, page.height);
    else
        fprintf(script, "dumb nofeed size %d,%d", page.width, page.height / TEXT_ROW_PIXELS);
    if (format->flag != PLOT_TEXT)
        fprintf(script, " font 'Helvetica,%.5g'", page.font);
    gnuplot_text(script, " noenhanced\nset output ", stem, "");
    fprintf(script, ".'.%s'\n", format->ending);
}

void gnuplot_output(FILE *script, const picture_format *format, const char *stem, int width,
                    int height)
{
    gnuplot_output_page(script, format, stem, (gnuplot_page){width, height, GNUPLOT_FONT, 2});
}

/* Returns an error number. gnuplot's stdout and stderr go to `output`. */
static int start(const char *folder, char *const *argv, int output, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code)
        return code;
    posix_spawnattr_t attributes;
    sigset_t none; /* the caller may have blocked Ctrl-C */
    sigemptyset(&none);
    if (posix_spawnattr_init(&attributes) || posix_spawnattr_setsigmask(&attributes, &none) ||
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK) ||
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) ||
        posix_spawn_file_actions_addchdir_np(&actions, folder))
        code = ENOMEM;
    else
        code = posix_spawnp(pid, argv[0], &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* Reads gnuplot's output, and kills gnuplot if a blocked SIGINT or SIGTERM is pending. */
static ssize_t read_output(pid_t pid, int from, char *to, size_t size)
{
    enum { POLL_MS = 100 };
    sigset_t pending;
    while (poll(&(struct pollfd){from, .events = POLLIN}, 1, POLL_MS) == 0)
        if (sigpending(&pending) == 0 &&
            (sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM)))
            kill(pid, SIGKILL);
    return read(from, to, size);
}

/* Reads to the end, and keeps the last lines, where gnuplot gives the cause. */
static void collect_output(pid_t pid, int from, char *text, size_t size)
{
    size_t used = 0;
    for (ssize_t got; (got = read_output(pid, from, text + used, size - 1 - used));) {
        if (got < 0 && errno != EINTR)
            break;
        used += (size_t)MAX(got, 0);
        if (used == size - 1) {
            memmove(text, text + used - size / 2, size / 2);
            used = size / 2;
        }
    }
    while (used && (text[used - 1] == '\n' || text[used - 1] == ' '))
        used--;
    text[used] = '\0';
}

static fo_status finish(pid_t pid, int from, fo_error *error)
{
    char text[1024];
    collect_output(pid, from, text, sizeof text);
    int status;
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            return FAIL(error, FO_FAILED, "cannot wait for gnuplot: %s", strerror(errno));
    if (WIFSIGNALED(status))
        return FAIL(error, FO_FAILED, "gnuplot was ended: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status))
        return FAIL(error, FO_FAILED, "gnuplot failed with status %d: %s", WEXITSTATUS(status),
                    text_skip_blanks(text));
    return FO_OK;
}

static fo_status run(const char *folder, char *const *argv, fo_error *error)
{
    int ends[2];
    if (access(folder, X_OK) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, FO_FAILED, "cannot run gnuplot in %s: %s", folder, strerror(errno));
    pid_t pid;
    const int code = start(folder, argv, ends[1], &pid);
    close(ends[1]);
    fo_status status;
    if (code == ENOENT)
        status = FAIL(error, FO_UNSUPPORTED, GNUPLOT_MISSING);
    else if (code)
        status = FAIL(error, FO_FAILED, "cannot start gnuplot: %s", strerror(code));
    else
        status = finish(pid, ends[0], error);
    close(ends[0]);
    return status;
}

fo_status gnuplot_run(const char *folder, const strings *scripts, fo_error *error)
{
    const char **const argv = allocate(scripts->count + 3, sizeof *argv);
    if (!argv)
        return FAIL_MEMORY(error);
    argv[0] = "gnuplot";
    argv[1] = "--default-settings"; /* the user's ~/.gnuplot could change or stop the plots */
    for (size_t i = 0; i < scripts->count; i++)
        argv[i + 2] = scripts->items[i];
    const fo_status status = run(folder, (char *const *)argv, error);
    free(argv);
    return status;
}
