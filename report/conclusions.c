#include "report/conclusions.h"

#include "analysis/selection.h"

#include <math.h>
#include <string.h>

enum { MAX_NAMED = 4, MAX_LINES = 6 };

const char *const VERDICTS[] = {[VERDICT_FASTER] = "faster",
                                [VERDICT_SLOWER] = "slower",
                                [VERDICT_EQUAL] = EQUAL_TIMES,
                                [VERDICT_UNCLEAR] = NO_CLEAR_DIFFERENCE};

size_text conclusion_factor(double factor)
{
    size_text t = {""};
    if (!isnan(factor))
        CAPTION_ADD(t, factor < 99.95 ? "%#.3g" : "%.0f", factor);
    return t;
}

const char *conclusion_tie(const family *f, double x)
{
    for (const curve *c = f->curves; c < f->curves + f->count; c++)
        if (shares_lead(f, c, x) && !times_are_equal(curve_at(c, x), family_fastest(f, x)))
            return NO_CLEAR_DIFFERENCE;
    return EQUAL_TIMES;
}

caption conclusion_winner(const families *all, const family *f, double x)
{
    const curve *const winner = clear_winner(f, x);
    if (winner)
        return caption_curve(all, f, winner);
    caption text = {""};
    CAPTION_ADD(text, "%s:", conclusion_tie(f, x));
    size_t count = 0;
    for (const curve *c = f->curves; c < f->curves + f->count; c++)
        if (shares_lead(f, c, x) && count++ < MAX_NAMED)
            CAPTION_ADD(text, "%s %s", count > 1 ? "," : "", caption_curve(all, f, c).text);
    if (count > MAX_NAMED)
        CAPTION_ADD(text, " and %zu more", count - MAX_NAMED);
    return text;
}

/* Rounds a crossover size, since interpolation gives only about two digits. */
static size_text rough_size(uint64_t bytes)
{
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024 && unit < 3; unit++)
        value /= 1024;
    size_text size = {""};
    CAPTION_ADD(size, "%g %s", value < 10 ? round(value * 10) / 10 : round(value), UNITS[unit]);
    return size;
}

static caption tie_at_all_sizes(const family *f)
{
    for (size_t i = 0; i < f->x_count; i++)
        if (strcmp(conclusion_tie(f, f->xs[i]), EQUAL_TIMES) != 0)
            return (caption){NO_CLEAR_DIFFERENCE};
    return (caption){EQUAL_TIMES};
}

/* "ring", "ring or chain", or "ring or 4 others" */
static caption winners_of(const families *all, const family *f, const winning_range *r)
{
    const curve *other = NULL;
    size_t others = 0;
    for (const curve *c = f->curves; c < f->curves + f->count; c++)
        if (c != r->curve && shares_winning_range(f, c, r)) {
            other = c;
            others++;
        }
    if (others && others + 1 == f->count && r->end - r->first == f->x_count)
        return tie_at_all_sizes(f);
    caption text = caption_curve(all, f, r->curve);
    if (others == 1)
        CAPTION_ADD(text, " or %s", caption_curve(all, f, other).text);
    else if (others)
        CAPTION_ADD(text, " or %zu others", others);
    return text;
}

caption conclusion_crossovers(const families *all, const family *f)
{
    enum { ROOM_FOR_THE_REST = 40 };
    caption text = {""};
    size_t unlisted = 0;
    for (winning_range r = {0}; next_winning_range(f, &r);) {
        const caption winners = winners_of(all, f, &r);
        caption change = {""};
        CAPTION_ADD(change, ", then %s from %s", winners.text, rough_size(r.from_bytes).text);
        if (!r.first)
            text = winners;
        else if (unlisted ||
                 strlen(text.text) + strlen(change.text) + ROOM_FOR_THE_REST > sizeof text.text)
            unlisted++;
        else
            CAPTION_ADD(text, "%s", change.text);
    }
    if (unlisted)
        CAPTION_ADD(text, ", and %zu more change%s", unlisted, unlisted > 1 ? "s" : "");
    return text;
}

fo_status conclusions_summarise(FILE *out, const results *r, fo_error *error)
{
    results timed = {0};
    families all = {0};
    fo_status status = select_ok(r, &timed, error);
    if (status == FO_OK)
        status = families_group(&timed, SIZE_AXIS, false, &all, error);
    size_t lines = 0;
    for (size_t i = 0; status == FO_OK && i < all.count; i++) {
        const family *const f = &all.items[i];
        if (f->count > 1 && lines++ < MAX_LINES)
            fprintf(out, "%-9s%s: %s\n", lines > 1 ? "" : "Fastest:", caption_heading(&all, f).text,
                    conclusion_crossovers(&all, f).text);
    }
    if (lines > MAX_LINES)
        fprintf(out, "%9sand %zu more cases, which `fanout compare` gives\n", "",
                lines - MAX_LINES);
    families_free(&all);
    results_free(&timed);
    return status;
}
