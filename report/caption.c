#include "report/caption.h"

#include "analysis/labels.h"
#include "base/memory.h"
#include "report/fold_caption.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *text_at(const result_row *row, size_t offset)
{
    return *(const char *const *)(const void *)((const char *)row + offset);
}

static bool is_shared(const curve *curves, size_t count, size_t offset)
{
    const char *const first = text_at(curves[0].points[0].row, offset);
    for (const curve *c = curves; c < curves + count; c++)
        for (size_t i = 0; i < c->count; i++)
            if (strcmp(text_at(c->points[i].row, offset), first) != 0)
                return false;
    return true;
}

#define SHARED(f, member) is_shared((f)->curves, (f)->count, offsetof(result_row, member))

static void add_item(caption *list, const char *label, const char *text, int length)
{
    if (*text)
        CAPTION_ADD(*list, "%s%s%.*s", list->text[0] ? ", " : "", label, length, text);
}

/* Adds the topology, with its size only if all points of these curves share it. */
static void add_topology(caption *list, const curve *curves, size_t count)
{
    const char *const topology = curves[0].points[0].row->topology;
    const bool whole = is_shared(curves, count, offsetof(result_row, topology));
    add_item(list, "", topology, whole ? -1 : (int)strcspn(topology, ":"));
}

caption caption_subject(const families *all, const family *f)
{
    const result_row *const row = family_row(f);
    caption c = {""};
    CAPTION_ADD(c, "%s", row->collective);
    if (all->axis.kind != AXIS_BYTES && row_has_data(row) && !row_is_folded(row, "bytes"))
        CAPTION_ADD(c, " of %s", number_size(row->bytes).text);
    if ((row->op[0] || (row->type[0] && row->folded)) && row_reduces(row))
        CAPTION_ADD(c, " (%s%s%s)", row->type, row->type[0] && row->op[0] ? " " : "", row->op);
    if (row->fixed_algorithm && row->fixed_algorithm[0])
        CAPTION_ADD(c, " by %s", row->fixed_algorithm);
    if (all->axis.kind != AXIS_PES && row->pes) /* it is 0 if it was folded or is compared */
        CAPTION_ADD(c, " on %" PRIu64 " PE%s", row->pes, row->pes == 1 ? "" : "s");
    return c;
}

caption caption_timings(const family *first, size_t count)
{
    caption c = {""};
    for (const family *f = first; f < first + count; f++)
        for (size_t i = 0; i < f->count; i++) {
            const char *const timing = f->curves[i].points[0].row->timing;
            if (!strstr(c.text, timing))
                CAPTION_ADD(c, "%s%s", c.text[0] ? " and " : "", timing);
        }
    return c;
}

caption caption_timing(const family *f)
{
    return caption_timings(f, 1);
}

/* The default set 0:1:N is omitted. Along the PE count, sets are named by their common prefix. */
static void add_set(caption *list, const family *f)
{
    enum { LONGEST_SET = 40 };
    const char *const set = family_row(f)->set, *const colon = strrchr(set, ':');
    if (!*set || strncmp(set, "0:1:", 4) == 0)
        return;
    const bool shared = SHARED(f, set);
    if (!shared && !colon)
        return;
    add_item(list, shared ? "set " : "sets ", set, shared ? LONGEST_SET : (int)(colon + 1 - set));
    if (!shared || strlen(set) > LONGEST_SET)
        CAPTION_ADD(*list, "...");
}

caption caption_setting(const families *all, const family *f)
{
    enum { LONGEST_SHARES = 60 };
    const result_row *const row = family_row(f);
    caption c = {""};
    if (!f->differs.backend)
        add_item(&c, "", row->backend, -1);
    if (!f->differs.transport)
        add_item(&c, "transport ", row->transport, -1);
    if (!f->differs.topology)
        add_topology(&c, f->curves, f->count);
    add_set(&c, f);
    if (all->axis.kind != AXIS_ROOT && row_has_root(row) && !row_lacks_root(row))
        add_item(&c, "root ", caption_x((axis){AXIS_ROOT, .name = "root"}, (double)row->root).text,
                 -1);
    add_item(&c, "shares ", row->shares, LONGEST_SHARES);
    if (strlen(row->shares) > LONGEST_SHARES)
        CAPTION_ADD(c, "...");
    if (all->axis.kind != AXIS_SKEW)
        add_item(&c, "skew ", row->skew, LONGEST_SHARES);
    else /* the first point may have no skew */
        add_item(&c, "late PEs ",
                 axis_late_pes(f->curves->points[f->curves->count - 1].row->skew).text,
                 LONGEST_SHARES);
    add_item(&c, "", axis_other_costs(all->axis, row).text, -1);
    if (row->in_place)
        add_item(&c, "", "in place", -1);
    if (strcmp(row->mode, "throughput") == 0)
        add_item(&c, "", "calls back to back", -1);
    add_item(&c, "", caption_fold(f).text, -1);
    return c;
}

/* A folder is named alike with and without its results.csv. */
static void add_source(caption *list, const char *path)
{
    size_t end = strlen(path);
    if (text_ends_with(path, "/" RESULTS_FILE))
        end -= strlen(RESULTS_FILE);
    while (end > 1 && path[end - 1] == '/')
        end--;
    add_item(list, "", path, (int)end);
}

caption caption_machine(const families *all, const family *f, const curve *c)
{
    const result_row *const row = c->points[0].row;
    caption machine = {""};
    if (f->differs.backend)
        add_item(&machine, "", row->backend, -1);
    if (f->differs.transport)
        add_item(&machine, "", row->transport, -1);
    if (f->differs.topology)
        add_topology(&machine, c, 1);
    if (all->by_source && f->differs.source)
        add_source(&machine, row->source);
    if (f->differs.timing)
        add_item(&machine, "", row->timing, -1);
    return machine;
}

caption caption_curve_as(const char *algorithm, const families *all, const family *f,
                         const curve *c)
{
    const caption machine = caption_machine(all, f, c);
    caption name = {""};
    CAPTION_ADD(name, "%s", algorithm);
    if (machine.text[0])
        CAPTION_ADD(name, " (%s)", machine.text);
    return name;
}

caption caption_curve(const families *all, const family *f, const curve *c)
{
    return caption_curve_as(row_shown_name(c->points->row, c->name).text, all, f, c);
}

caption caption_heading(const families *all, const family *f)
{
    const caption setting = caption_setting(all, f);
    caption heading = caption_subject(all, f);
    if (setting.text[0])
        CAPTION_ADD(heading, " (%s)", setting.text);
    CAPTION_ADD(heading, ", %s", caption_timing(f).text);
    return heading;
}

size_text caption_x(axis a, double x)
{
    if (a.is_folded)
        return (size_text){"all"};
    if (!axis_counts_bytes(a))
        return number_real(x);
    if (x < 1 << 20 || fmod(x, 1 << 19) == 0)
        return number_size((uint64_t)x);
    size_text exact = {""}; /* a rounded size could stand for two points */
    CAPTION_ADD(exact, "%.0f B", x);
    return exact;
}

size_text caption_figure(double value)
{
    size_text t = {""};
    if (!isfinite(value))
        return t;
    const int decimals = value > 0 ? 3 - (int)floor(log10(value * 1.00005)) : 0;
    CAPTION_ADD(t, "%.*f", MAX(0, MIN(decimals, 9)), value);
    return t;
}

int text_columns(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}
