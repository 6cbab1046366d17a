#include "report/profile_report.h"

#include "base/memory.h"
#include "base/number.h"
#include "report/listing.h"
#include "report/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct totals {
    profile_row all;
    double served_calls, served_s;
    double unmatched_s; /* of blocking calls whose waiting is not known */
    bool has_nonblocking;
} totals;

static totals totals_of(const profile *p)
{
    totals t = {0};
    for (const profile_row *row = p->rows; row < p->rows + p->count; row++) {
        profile_row_add(&t.all, row);
        t.served_calls += row->kind.is_served ? (double)row->calls : 0;
        t.served_s += row->kind.is_served ? row->time_s : 0;
        t.unmatched_s += row->kind.is_blocking && isnan(row->waiting_s) ? row->time_s : 0;
        t.has_nonblocking |= !row->kind.is_blocking;
    }
    return t;
}

/* The time for one rank, on average. */
static size_text time_text(const profile *p, double all_ranks_s)
{
    const double us = 1e6 * all_ranks_s / p->ranks;
    const time_unit unit = {.kind = fabs(us) < 999.5    ? UNIT_US
                                    : fabs(us) < 999500 ? UNIT_MS
                                                        : UNIT_S};
    const double value = unit_convert(unit, NULL, us);
    size_text t;
    snprintf(t.text, sizeof t.text, fabs(value) < 999.5 ? "%.3g %s" : "%.0f %s", value,
             unit_name(unit));
    return t;
}

/* It is 100% only for the whole. */
static size_text share_text(double part, double whole)
{
    const double percent = whole > 0 ? 100 * part / whole : 0;
    size_text t = {""};
    if (!isnan(part))
        snprintf(t.text, sizeof t.text, "%.1f%%", part < whole ? fmin(percent, 99.9) : percent);
    return t;
}

static double run_s(const profile *p)
{
    return p->elapsed_s * p->ranks;
}

static void print_summary(const profile *p, const totals *t)
{
    printf("%d %s on %d host%s ran for %s. Calls are summed over them, and times are their mean.\n",
           p->ranks, p->is_mpi ? "ranks" : "PEs", p->hosts, p->hosts > 1 ? "s" : "",
           time_text(p, run_s(p)).text);
    printf("In collectives: %s, %s of the run, in %" PRIu64 " calls\n",
           time_text(p, t->all.time_s).text, share_text(t->all.time_s, run_s(p)).text,
           t->all.calls);
    if (t->all.calls && !isnan(t->all.waiting_s))
        printf("Waiting for late ranks: %s, %s of that time\n", time_text(p, t->all.waiting_s).text,
               share_text(t->all.waiting_s, t->all.time_s).text);
    if (t->unmatched_s > 0)
        printf("The waiting within %s is not known, and counts as none.\n",
               time_text(p, t->unmatched_s).text);
    if (t->has_nonblocking)
        puts("The waiting within non-blocking and persistent calls is not known, and counts as "
             "none.");
    if (t->all.calls)
        printf("Served by fanout: %s of the calls, %s of their time\n",
               share_text(t->served_calls, (double)t->all.calls).text,
               share_text(t->served_s, t->all.time_s).text);
}

static fo_status print_and_free(listing *l, bool as_csv, fo_error *error)
{
    if (!as_csv)
        putchar('\n');
    const fo_status status = listing_print(l, as_csv, error);
    listing_free(l);
    return status;
}

static void add_times(listing *l, const profile *p, const profile_row *row, const totals *t)
{
    listing_add(l, "%" PRIu64, row->calls);
    listing_add(l, "%s", time_text(p, row->time_s).text);
    listing_add(l, "%s", share_text(row->time_s, t->all.time_s).text);
    listing_add(l, "%s", share_text(row->waiting_s, row->time_s).text);
}

/* One line for each routine, or for each routine and reason why it was passed on. */
static fo_status print_routines(const profile *p, const totals *t, bool by_reason, fo_error *error)
{
    static const char *const HEADER[] = {"routine", "calls",   "time",
                                         "share",   "waiting", "passed on, since"};
    profile sums = {.rows = allocate(p->count, sizeof *p->rows), .capacity = p->count};
    for (const profile_row *row = p->rows; sums.rows && row < p->rows + p->count; row++) {
        call_kind *const kind = &sums.rows[sums.count].kind;
        sums.rows[sums.count] = *row;
        sums.count += !by_reason || !row->kind.is_served;
        call_kind_generalize(kind);
        kind->is_served = false;
        if (!by_reason)
            kind->outcome[0] = '\0';
    }
    fo_status status = sums.rows && profile_merge(&sums, NULL, 0) ? FO_OK : FAIL_MEMORY(error);
    if (status == FO_OK && sums.count) {
        listing l = listing_headed(HEADER, LENGTH(HEADER) - !by_reason);
        for (const profile_row *row = sums.rows; row < sums.rows + sums.count; row++) {
            listing_add(&l, "%s", row->kind.routine);
            add_times(&l, p, row, t);
            if (by_reason)
                listing_add(&l, "%s", row->kind.outcome);
        }
        status = print_and_free(&l, false, error);
    }
    free(sums.rows);
    return status;
}

static void add_kind(listing *l, const profile_row *row)
{
    const call_kind *const k = &row->kind;
    listing_add(l, "%s", k->routine);
    if (k->hosts > 1)
        listing_add(l, "%d on %d hosts", k->ranks, k->hosts);
    else
        listing_add(l, "%.0d", k->ranks); /* empty for 0 */
    if (row->min_bytes < row->max_bytes)
        listing_add(l, "%s to %s", number_size(row->min_bytes).text,
                    number_size(row->max_bytes).text);
    else
        listing_add(l, "%s", *k->type || row->max_bytes ? number_size(row->max_bytes).text : "");
    listing_add(l, "%s%s%s", k->type, *k->op ? " " : "", k->op);
}

static fo_status print_rows(const profile *p, const totals *t, const expected_gain *gain,
                            size_t max_rows, fo_error *error)
{
    static const char *const HEADER[] = {"routine",   "ranks",  "size",  "type",
                                         "calls",     "time",   "share", "waiting",
                                         "served by", "winner", "saves"};
    listing l = listing_headed(HEADER, LENGTH(HEADER) - (gain ? 0 : 2));
    for (size_t i = 0; i < MIN(p->count, max_rows); i++) {
        const profile_row *const row = &p->rows[i];
        add_kind(&l, row);
        add_times(&l, p, row, t);
        listing_add(&l, "%s", row->kind.is_served ? row->kind.outcome : "native");
        if (gain) {
            const row_gain g = gain->rows[i];
            listing_add(&l, "%s", g.winner ? g.winner : "");
            listing_add(&l, "%s", g.winner ? time_text(p, g.saved_s).text : "");
        }
    }
    TRY(print_and_free(&l, false, error));
    if (p->count > max_rows)
        printf("and %zu more, which --rows or --format csv shows\n", p->count - max_rows);
    return FO_OK;
}

/* Threads that are in collectives at once can add up to more than the run. */
static void print_speedup(const profile *p, double saved_s, FILE *out)
{
    if (saved_s < run_s(p))
        fprintf(out, ", which makes the run %.3f times as fast", run_s(p) / (run_s(p) - saved_s));
}

static void print_bound(const profile *p, FILE *out)
{
    const totals t = totals_of(p);
    fprintf(out, "Bound: collectives that took no time but for waiting would save %s",
            time_text(p, profile_row_busy_s(&t.all)).text);
    print_speedup(p, profile_row_busy_s(&t.all), out);
    fputs(".\n", out);
}

static void print_mean(const expected_gain *gain, mean_speedup mean, const char *baseline,
                       FILE *out)
{
    if (mean.sizes)
        fprintf(out,
                "Expected gain over %s: %.2f times, the geometric mean of the %s times at %zu of "
                "%zu sizes.\n",
                baseline, mean.ratio, gain->timing, mean.sizes, gain->sizes);
}

static void print_weighted_gain(const expected_gain *gain, const profile *p, FILE *out)
{
    const double time_s = totals_of(p).all.time_s;
    if (gain->covered_s > 0) {
        fprintf(out, "Expected gain for the program: tuning saves %s of %s in collectives",
                time_text(p, gain->saved_s).text, time_text(p, time_s).text);
        print_speedup(p, gain->saved_s, out);
        fprintf(out, ".\nThat rests on %s times, which cover %s of the time in collectives.\n",
                gain->timing, share_text(gain->covered_s, time_s).text);
    } else {
        fputs("Expected gain for the program: not known, since the results time none of its calls "
              "as they were served; sweep with `fanout run --profile`.\n",
              out);
    }
    print_bound(p, out);
}

void gain_report(const expected_gain *gain, const profile *p, FILE *out)
{
    print_mean(gain, gain->over_native, "native", out);
    print_mean(gain, gain->over_auto, "the built-in choice", out);
    if (p)
        print_weighted_gain(gain, p, out);
    else if (!gain->over_native.sizes && !gain->over_auto.sizes)
        fputs("Expected gain: not known, since the sweep lacks native or auto to compare with.\n",
              out);
}

fo_status profile_report(const profile *p, const expected_gain *gain, size_t max_rows,
                         fo_error *error)
{
    const totals t = totals_of(p);
    print_summary(p, &t);
    if (!p->count)
        return FO_OK;
    TRY(print_routines(p, &t, false, error));
    TRY(print_rows(p, &t, gain, max_rows, error));
    TRY(print_routines(p, &t, true, error));
    putchar('\n');
    if (gain) {
        print_weighted_gain(gain, p, stdout);
    } else {
        print_bound(p, stdout);
        puts(
            "For the gain to expect, sweep with `fanout run --profile`, and name the results too.");
    }
    return FO_OK;
}

fo_status profile_report_csv(const profile *p, const expected_gain *gain, fo_error *error)
{
    static const char *const HEADER[] = {"routine",   "collective", "ranks",  "hosts",
                                         "type",      "op",         "bytes",  "min_bytes",
                                         "max_bytes", "calls",      "time_s", "waiting_s",
                                         "served_by", "passed_on",  "winner", "saved_s"};
    listing l = listing_headed(HEADER, LENGTH(HEADER));
    for (size_t i = 0; i < p->count; i++) {
        const profile_row *const row = &p->rows[i];
        const call_kind *const k = &row->kind;
        const row_gain g = gain ? gain->rows[i] : (row_gain){0};
        const uint64_t wholes[] = {profile_row_bytes(row), row->min_bytes, row->max_bytes,
                                   row->calls};
        listing_add(&l, "%s", k->routine);
        listing_add(&l, "%s", k->collective ? collective_name(k->collective) : "");
        listing_add(&l, "%d", k->ranks);
        listing_add(&l, "%d", k->hosts);
        listing_add(&l, "%s", k->type);
        listing_add(&l, "%s", k->op);
        for (size_t j = 0; j < LENGTH(wholes); j++)
            listing_add(&l, "%" PRIu64, wholes[j]);
        listing_add(&l, "%s", number_real(row->time_s).text);
        listing_add(&l, "%s", isnan(row->waiting_s) ? "" : number_real(row->waiting_s).text);
        listing_add(&l, "%s", k->is_served ? k->outcome : "");
        listing_add(&l, "%s", k->is_served ? "" : k->outcome);
        listing_add(&l, "%s", g.winner ? g.winner : "");
        listing_add(&l, "%s", g.winner ? number_real(g.saved_s).text : "");
    }
    return print_and_free(&l, true, error);
}
