/* A calibration in words, and as a costs file. */
#include "report/fit/fit_report.h"

#include "base/file.h"
#include "base/memory.h"
#include "report/caption.h"
#include "report/listing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static caption describe_uncertainty(const calibration *c, size_t which)
{
    const cost_uncertainty *const d = &c->fit.uncertainty[which];
    caption text = {""};
    if (!isnan(cost_of(&c->known, which))) {
        CAPTION_ADD(text, "given");
    } else if (!cost_is_undetermined(d)) {
        CAPTION_ADD(text, "determined");
    } else if (d->is_unused) {
        CAPTION_ADD(text, "not determined: no row's time depends on it");
    } else if (!d->may_be_faster && !d->may_be_slower) {
        CAPTION_ADD(text, "not determined: the best fit has it take no time");
    } else {
        const bool may_be_higher = cost_is_rate(which) ? d->may_be_faster : d->may_be_slower;
        CAPTION_ADD(text, "not determined: %s value fits as well",
                    d->may_be_faster && d->may_be_slower ? "a higher or lower"
                    : may_be_higher                      ? "a higher"
                                                         : "a lower");
        const char *separator = ", if made up for by ";
        for (size_t i = 0; i < COST_COUNT; i++)
            if (d->compensated_by >> i & 1) {
                CAPTION_ADD(text, "%s%s", separator, cost_name(i));
                separator = " and ";
            }
    }
    if (cost_is_undetermined(d))
        CAPTION_ADD(text, "; %s",
                    d->is_kept              ? "kept as it was"
                    : d->follows_other_rate ? "ports and links are kept equal"
                                            : "what it was fits worse");
    return text;
}

static double error_of(const fit_sample *s)
{
    return 100 * fabs(s->predicted_us / s->row->time.median_us - 1);
}

typedef struct errors {
    size_t count;
    double median, p90; /* in percent */
    const fit_sample *worst;
} errors;

/* `buffer` has room for every sample. */
static errors errors_of(const calibration *c, role wanted, double *buffer)
{
    errors e = {0};
    for (const fit_sample *s = c->samples; s < c->samples + c->count; s++)
        if (s->role == wanted) {
            buffer[e.count++] = error_of(s);
            e.worst = e.worst && error_of(e.worst) >= error_of(s) ? e.worst : s;
        }
    if (e.count) {
        summary sorted;
        summarise_medians(buffer, e.count, &sorted);
        e.median = sorted.median_us;
        e.p90 = buffer[divide_up(e.count * 9, 10) - 1];
    }
    return e;
}

static fo_status print_costs(const calibration *c, fo_error *error)
{
    static const char *const HEADER[] = {"cost", "fitted", "was", "the rows say"};
    listing l = listing_headed(HEADER, LENGTH(HEADER));
    for (size_t i = 0; i < COST_COUNT; i++) {
        listing_add(&l, "%s", cost_name(i));
        listing_add(&l, "%.4g", cost_of(&c->fit.costs, i));
        listing_add(&l, "%.4g", cost_of(&c->initial, i));
        listing_add(&l, "%s", describe_uncertainty(c, i).text);
    }
    const fo_status status = listing_print(&l, false, error);
    listing_free(&l);
    return status;
}

static fo_status print_errors(const calibration *c, double *buffer, fo_error *error)
{
    static const char *const HEADER[] = {"prediction error", "rows", "median", "90th percentile",
                                         "worst"};
    static const struct {
        role role;
        const char *name;
    } LINES[] = {{ROLE_HELD_OUT, "held out"}, {ROLE_FITTED, "fitted"}, {ROLE_UNUSED, "not needed"}};
    listing l = listing_headed(HEADER, LENGTH(HEADER));
    for (size_t i = 0; i < LENGTH(LINES); i++) {
        const errors e = errors_of(c, LINES[i].role, buffer);
        if (!e.worst)
            continue;
        const result_row *const row = e.worst->row;
        listing_add(&l, "%s", LINES[i].name);
        listing_add(&l, "%zu", e.count);
        listing_add(&l, "%.1f%%", e.median);
        listing_add(&l, "%.1f%%", e.p90);
        listing_add(&l, "%.1f%% (%s %s, %" PRIu64 " PEs, %s)", error_of(e.worst), row->algorithm,
                    row->collective, row->pes, number_size(row->bytes).text);
    }
    const fo_status status = listing_print(&l, false, error);
    listing_free(&l);
    return status;
}

static caption title_of(const calibration *c)
{
    const result_row *const row = c->samples[0].row;
    caption text = {""};
    CAPTION_ADD(text, "Costs of the topology %s, fitted to %s times from %s", c->samples[0].model,
                row->timing, row->backend);
    return text;
}

fo_status calibration_print(const calibration *c, fo_error *error)
{
    printf("%s\n\n", title_of(c).text);
    TRY(print_costs(c, error));
    putchar('\n');
    double *const buffer = allocate(c->count, sizeof *buffer);
    const fo_status status = buffer ? print_errors(c, buffer, error) : FAIL_MEMORY(error);
    free(buffer);
    return status;
}

/* Every cost is written, since the file may be used on a topology with other costs of its own. */
fo_status calibration_write(const calibration *c, const char *path, fo_error *error)
{
    char comment[2 * sizeof(caption)] = "";
    const char *separator = ". Not determined: ";
    text_append(comment, sizeof comment, "%s", title_of(c).text);
    for (size_t i = 0; i < COST_COUNT; i++) {
        if (cost_is_undetermined(&c->fit.uncertainty[i])) {
            text_append(comment, sizeof comment, "%s%s", separator, cost_name(i));
            separator = ", ";
        }
    }
    json_t *const file =
        json_pack("{s:s, s:o*}", "format", COSTS_FORMAT, "comment", json_string(comment));
    json_t *const values = costs_to_json(&c->fit.costs, &c->link_costs);
    char *const body = json_object_update(file, values) == 0
                           ? json_dumps(file, JSON_INDENT(2) | JSON_REAL_PRECISION(6))
                           : NULL;
    char *const text = body ? text_format("%s\n", body) : NULL;
    const fo_status status = text ? file_replace(path, text, error) : FAIL_MEMORY(error);
    free(text);
    free(body);
    json_decref(values);
    json_decref(file);
    return status;
}
