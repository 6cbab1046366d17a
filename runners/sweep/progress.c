#include "runners/sweep/progress.h"

#include "base/clock.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_NS = 100000000, DEFAULT_COLUMNS = 80 };

static const char BAR[] = "########################";

progress progress_start(size_t points, size_t done)
{
    return (progress){.visible = isatty(STDERR_FILENO),
                      .points = points,
                      .done = (double)done,
                      .started_ns = clock_ns()};
}

/* One column stays free, since some terminals wrap on filling the last. */
static int usable_columns(void)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return (size.ws_col ? size.ws_col : DEFAULT_COLUMNS) - 1;
}

static void draw(progress *p, const result_row *current)
{
    const double share = MIN(p->done / (double)p->points, 1);
    const int seconds = (int)((p->drawn_ns - p->started_ns) / 1000000000), bar = (int)strlen(BAR);
    char line[160];
    snprintf(line, sizeof line, "[%-*.*s] %3d%% of %zu points  %d:%02d  %s, %d PEs", bar,
             (int)(share * bar), BAR, (int)(share * 100), p->points, seconds / 60, seconds % 60,
             current->collective, (int)current->pes);
    if (row_has_data(current))
        text_append(line, sizeof line, ", %s", number_size(current->bytes).text);
    const int columns = usable_columns();
    p->drawn_width = MIN(MAX(p->drawn_width, (int)strlen(line)), columns);
    fprintf(stderr, "\r%-*.*s", p->drawn_width, p->drawn_width, line);
}

void progress_advance(progress *p, double points, const result_row *current)
{
    p->done += points;
    if (!p->visible || (p->drawn_width && clock_ns() - p->drawn_ns < REDRAW_NS))
        return;
    p->drawn_ns = clock_ns();
    draw(p, current);
}

void progress_end(progress *p)
{
    if (p->drawn_width)
        fprintf(stderr, "\r%*s\r", p->drawn_width, "");
    p->drawn_width = 0;
}
