/* Runs one case on a backend, without a sweep around it. */
#ifndef TESTS_SUPPORT_CASES_H
#define TESTS_SUPPORT_CASES_H

#include "backends/backend.h"
#include "tests/support/schedules.h"

/* What a launch reported for one algorithm. */
typedef struct case_report {
    int reports;
    fo_status status;
    size_t samples;
    double first_us; /* the first sample, if there is one */
    char note[400];
} case_report;

/* Launches once, and fills in a case_report for each algorithm. */
void run_case(const char *backend_name, const benchmark_case *c, int iterations, double timeout_s,
              case_report *findings);

#endif
