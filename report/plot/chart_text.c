#include "report/plot/chart_text.h"

#include "base/memory.h"
#include "base/names.h"
#include "topo/costs.h"

#include <inttypes.h>
#include <string.h>

static const char *const QUANTITIES[] = {
    [QUANTITY_TIME] = "time", [QUANTITY_BANDWIDTH] = "bandwidth", [QUANTITY_SPEEDUP] = "speed-up"};

static caption users_text(const char *text)
{
    caption c = {""};
    if (!names_equal(text, NO_TEXT))
        CAPTION_ADD(c, "%s", text);
    return c;
}

static void add_after(caption *list, const char *separator, const char *text)
{
    if (*text)
        CAPTION_ADD(*list, "%s%s", list->text[0] ? separator : "", text);
}

static caption timings_of(const chart *c)
{
    family panels[PLOT_MAX_PANELS];
    for (size_t i = 0; i < c->panel_count; i++)
        panels[i] = *c->panels[i];
    return caption_timings(panels, c->panel_count);
}

/* The things in which panels may differ, in the order of their titles. */
enum {
    PART_BACKEND,
    PART_TRANSPORT,
    PART_TOPOLOGY,
    PART_SOURCE,
    PART_PES,
    PART_SET,
    PART_ROOT,
    PART_BYTES,
    PART_TIMING,
    PART_COUNT
};

static caption part_of(const chart *c, size_t panel, size_t part)
{
    const family *const f = c->panels[panel];
    const result_row *const row = family_row(f);
    const axis_kind along = c->families->axis.kind;
    caption text = {""};
    if (part == PART_BYTES && along != AXIS_BYTES)
        CAPTION_ADD(text, "%s", number_size(row->bytes).text);
    else if (part == PART_PES && along != AXIS_PES)
        CAPTION_ADD(text, "%" PRIu64 " PE%s", row->pes, row->pes == 1 ? "" : "s");
    else if (part == PART_ROOT && along != AXIS_ROOT)
        CAPTION_ADD(text, "root %" PRIu64, row->root);
    else if (part == PART_SET && along != AXIS_PES && strncmp(row->set, "0:1:", 4) != 0)
        CAPTION_ADD(text, "%.40s", row->set);
    else if (part == PART_TOPOLOGY && !f->differs.topology)
        CAPTION_ADD(text, "%.*s", (int)strcspn(row->topology, c->families->by_topology ? "" : ":"),
                    row->topology);
    else if (part == PART_BACKEND && !f->differs.backend)
        CAPTION_ADD(text, "%s", row->backend);
    else if (part == PART_TRANSPORT && !f->differs.transport)
        CAPTION_ADD(text, "%s", row->transport);
    else if (part == PART_SOURCE && !f->differs.source && c->families->by_source)
        CAPTION_ADD(text, "%s", row->source);
    else if (part == PART_TIMING)
        text = caption_timing(f);
    return text;
}

static bool panels_differ(const chart *c, size_t part)
{
    for (size_t i = 1; i < c->panel_count; i++)
        if (strcmp(part_of(c, i, part).text, part_of(c, 0, part).text) != 0)
            return true;
    return false;
}

caption chart_panel_title(const chart *c, size_t panel)
{
    caption title = {""};
    for (size_t i = 0; i < PART_COUNT; i++)
        if (panels_differ(c, i))
            add_after(&title, ", ", part_of(c, panel, i).text);
    return title;
}

/* Takes a part that the panels' titles give out of the subject, with the word before it. */
static void drop_part(const chart *c, caption *subject, const char *word, size_t part)
{
    caption phrase = {""};
    CAPTION_ADD(phrase, " %s %s", word, part_of(c, 0, part).text);
    char *const start = panels_differ(c, part) ? strstr(subject->text, phrase.text) : NULL;
    if (start)
        memmove(start, start + strlen(phrase.text), strlen(start + strlen(phrase.text)) + 1);
}

caption chart_title(const chart *c)
{
    if (c->options->title)
        return users_text(c->options->title);
    caption title = caption_subject(c->families, c->panels[0]);
    drop_part(c, &title, "of", PART_BYTES);
    drop_part(c, &title, "on", PART_PES);
    CAPTION_ADD(title, ": %s %s", timings_of(c).text, QUANTITIES[c->quantity]);
    if (c->options->baseline)
        CAPTION_ADD(title, " over %s", c->options->baseline);
    return title;
}

/* The items of the first panel's setting that all the others have too. */
static caption shared_setting(const chart *c)
{
    const caption first = caption_setting(c->families, c->panels[0]);
    caption shared = {""};
    for (const char *start = first.text, *end; *start; start = *end ? end + 2 : end) {
        end = strstr(start, ", ") ? strstr(start, ", ") : start + strlen(start);
        caption item = {""};
        CAPTION_ADD(item, ", %.*s, ", (int)(end - start), start);
        bool is_shared = true;
        for (size_t i = 1; i < c->panel_count; i++) {
            caption other = {""};
            CAPTION_ADD(other, ", %s, ", caption_setting(c->families, c->panels[i]).text);
            is_shared &= strstr(other.text, item.text) != NULL;
        }
        if (is_shared)
            CAPTION_ADD(shared, "%s%.*s", shared.text[0] ? ", " : "", (int)(end - start), start);
    }
    return shared;
}

caption chart_subtitle(const chart *c)
{
    if (c->options->title)
        return (caption){""};
    caption subtitle = shared_setting(c);
    bool has_intervals = false;
    for (const trace *t = c->traces; t < c->traces + c->count; t++)
        for (size_t panel = 0; panel < c->panel_count; panel++)
            has_intervals |= curve_has_intervals(t->curves[panel]);
    if (has_intervals)
        add_after(&subtitle, "; ", "medians with 95% intervals");
    if (c->count < c->available)
        CAPTION_ADD(subtitle, "%s%zu of %zu curves", subtitle.text[0] ? "; " : "", c->count,
                    c->available);
    if (c->is_bound_beaten)
        add_after(&subtitle, "; ", "a bound is left out, since a time is below it");
    return subtitle;
}

/* "Link bandwidth (GB/s)", or for a class or a link "Link bandwidth of nic (GB/s)". */
static caption cost_label(const char *key)
{
    static const char *const NAMES[COST_COUNT] = {
        [COST_LATENCY] = "Link latency",     [COST_BANDWIDTH] = "Link bandwidth",
        [COST_INJECTION] = "Injection rate", [COST_OVERHEAD] = "Overhead per message",
        [COST_COPY] = "Copy rate",           [COST_COMBINE] = "Combine rate",
        [COST_WAIT] = "Overhead per wait",   [COST_STEP] = "Overhead per step"};
    const char *const dot = strrchr(key, '.');
    size_t which = 0;
    while (which < COST_COUNT && !names_equal(cost_name(which), dot ? dot + 1 : key))
        which++;
    caption label = {""};
    if (which == COST_COUNT)
        CAPTION_ADD(label, "%s", key);
    else
        CAPTION_ADD(label, "%s%s%.*s (%s)", NAMES[which], dot ? " of " : "",
                    dot ? (int)(dot - key) : 0, key, cost_is_rate(which) ? "GB/s" : "\u00B5s");
    return label;
}

caption chart_x_label(const chart *c)
{
    static const char *const NAMES[] = {[AXIS_BYTES] = "Message size",
                                        [AXIS_PES] = "PEs",
                                        [AXIS_ROOT] = "Root",
                                        [AXIS_SKEW] = "Longest delay of a late PE (\u00B5s)"};
    const axis along = c->families->axis;
    if (c->options->x_label)
        return users_text(c->options->x_label);
    if (along.kind == AXIS_COST)
        return cost_label(along.name);
    caption label = {""};
    CAPTION_ADD(label, "%s",
                along.kind < AXIS_COST     ? NAMES[along.kind]
                : axis_counts_bytes(along) ? "Segment size"
                                           : along.name);
    return label;
}

/* The unit that a label names in round or square brackets, or auto. */
static time_unit unit_in(const char *label)
{
    for (const char *open = label; (open = strpbrk(open, "([")); open++) {
        size_text word = {""};
        CAPTION_ADD(word, "%.*s", (int)strcspn(open + 1, ")],"), open + 1);
        const bool has_mu = !strcmp(word.text, "\u00B5s") || !strcmp(word.text, "\u03BCs");
        time_unit unit;
        if (unit_read(has_mu ? "us" : word.text, &unit, NULL) == FO_OK && unit.kind != UNIT_AUTO)
            return unit;
    }
    return (time_unit){UNIT_AUTO, 0};
}

fo_status unit_from_label(plot_options *options, fo_error *error)
{
    const time_unit named = unit_in(options->y_label ? options->y_label : "");
    if (options->unit.kind == UNIT_AUTO)
        options->unit = named;
    if (named.kind != UNIT_AUTO && named.kind != options->unit.kind)
        return FAIL(error, FO_BAD_INPUT, "the label of the y axis says %s, but the unit is %s",
                    unit_name(named), unit_name(options->unit));
    return FO_OK;
}

static caption quantity_label(const chart *c)
{
    const result_row *const row = family_row(c->panels[0]);
    caption label = {""};
    if (c->quantity == QUANTITY_TIME)
        CAPTION_ADD(label, "time per call");
    else if (c->quantity == QUANTITY_SPEEDUP)
        CAPTION_ADD(label, "speed-up over %s", c->options->baseline);
    else
        CAPTION_ADD(label, "bandwidth%s",
                    row->shares[0]        ? ": sum of shares \u00D7 size / time"
                    : row_blocks(row) > 1 ? ": PEs \u00D7 size / time"
                                          : "");
    return label;
}

caption chart_y_label(const chart *c)
{
    const char *const given = c->options->y_label;
    caption timings = timings_of(c), label = {""};
    if (names_equal(timings.text, "measured") || (given && text_contains(given, timings.text)))
        timings = (caption){""};
    if (given) {
        label = users_text(given);
    } else {
        label = timings;
        add_after(&label, " ", quantity_label(c).text);
    }
    const bool lacks_unit = c->quantity == QUANTITY_TIME
                                ? unit_in(label.text).kind == UNIT_AUTO
                                : c->quantity == QUANTITY_BANDWIDTH && !strstr(label.text, "GB/s");
    if (label.text[0] && lacks_unit)
        CAPTION_ADD(label, " (%s)", c->quantity == QUANTITY_TIME ? unit_symbol(c->unit) : "GB/s");
    if (!given && family_row(c->panels[0])->folded)
        CAPTION_ADD(label, ", geometric mean");
    if (given)
        add_after(&label, ", ", timings.text);
    else if (label.text[0] >= 'a' && label.text[0] <= 'z')
        label.text[0] = (char)(label.text[0] - 'a' + 'A');
    return label;
}

caption chart_bound_label(const chart *c, size_t machine)
{
    caption label = {""};
    CAPTION_ADD(label, "%s bound", c->quantity == QUANTITY_TIME ? "lower" : "upper");
    if (c->machines[machine].text[0])
        CAPTION_ADD(label, " (%s)", c->machines[machine].text);
    return label;
}
