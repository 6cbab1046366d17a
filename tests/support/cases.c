#include "tests/support/cases.h"

#include <stdio.h>

static fo_status take_report(void *listener, case_algorithm *a, const outcome *o, fo_error *fault)
{
    (void)listener, (void)fault;
    case_report *f = a->owner;
    f->reports++;
    f->status = o->status;
    f->samples = o->sample_count;
    f->first_us = o->sample_count ? o->samples_us[0] : 0;
    snprintf(f->note, sizeof f->note, "%s", o->note ? o->note : "");
    return FO_OK;
}

void run_case(const char *backend_name, const benchmark_case *c, int iterations, double timeout_s,
              case_report *findings)
{
    const backend *b;
    assert_ok(backend_find(backend_name, &b, &error));
    for (size_t i = 0; i < c->algorithm_count; i++) {
        findings[i] = (case_report){0};
        c->algorithms[i].owner = &findings[i];
    }
    benchmark_case with_settings = *c;
    with_settings.settings = c->settings ? c->settings : &(backend_settings){0};
    launch l = {.cases = &with_settings,
                .case_count = 1,
                .iterations = iterations,
                .timeout_s = timeout_s,
                .report = take_report};
    assert_ok(b->launch(&l, &error));
    for (size_t i = 0; i < c->algorithm_count; i++)
        assert_int_equal(findings[i].reports, !c->algorithms[i].withdrawn);
}
