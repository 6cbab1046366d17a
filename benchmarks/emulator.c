/* How fast the Epiphany emulator runs the firmware on 16 cores, in core-cycles per second of CPU
 * time. The cases take turns, and each figure is the median over the rounds. */
#include "backends/epiphany/emulator.h"
#include "analysis/statistics.h"
#include "backends/epiphany/abi.h"
#include "backends/epiphany/driver.h"
#include "base/memory.h"
#include "core/algorithm.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 9, TIMEOUT_S = 600 };

typedef struct workload {
    const char *algorithm;
    fo_collective collective;
    size_t count, element_size;
} workload;

/* A sample of each takes far longer than its start, whose cycles are not counted. */
static const workload WORKLOADS[] = {
    {"binomial", FO_BCAST, 8192, 1},
    {"recursive-doubling", FO_ALLREDUCE, 512, sizeof(float)},
    {"pairwise", FO_ALLTOALL, 512, 1},
};

static fo_status time_payload(chip *c, const payload *p, double *us_each, fo_error *error)
{
    driver d;
    chip_time time;
    const clock_t start = clock();
    TRY(driver_start(&d, c, p, error));
    TRY(driver_sample(&d, TIMEOUT_S, &time, error));
    *us_each =
        1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / time.cycles / shape_cores(c->shape);
    return FO_OK;
}

static fo_status time_workload(chip *c, const pe_set *set, const workload *w, double *us_each,
                               fo_error *error)
{
    const request r = {.collective = w->collective,
                       .set = set,
                       .count = w->count,
                       .element_size = w->element_size};
    const fo_op *sum = NULL;
    if (w->collective == FO_ALLREDUCE)
        TRY(fo_op_find("sum", "float", &sum, error));
    algorithm *a;
    TRY(algorithm_open(w->algorithm, NULL, &a, error));
    schedule s = {0};
    payload p = {0};
    fo_status status = algorithm_record(a, &r, &s, error);
    if (status == FO_OK)
        status = payload_make(&s, (payload_options){sum, .calls = MAX_CALLS}, &p, error);
    if (status == FO_OK)
        status = time_payload(c, &p, us_each, error);
    payload_free(&p);
    schedule_free(&s);
    algorithm_close(a);
    return status;
}

static fo_status report(chip *c, const pe_set *set, fo_error *error)
{
    double us_each[LENGTH(WORKLOADS)][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < LENGTH(WORKLOADS); i++)
            TRY(time_workload(c, set, &WORKLOADS[i], &us_each[i][round], error));
    printf("%-20s %6s %22s\n", "algorithm", "bytes", "million core-cycles/s");
    for (size_t i = 0; i < LENGTH(WORKLOADS); i++) {
        summary each;
        TRY(summarise(&(launch_samples){us_each[i], ROUNDS}, 1, &each, error));
        printf("%-20s %6zu %22.0f\n", WORKLOADS[i].algorithm,
               WORKLOADS[i].count * WORKLOADS[i].element_size, 1 / each.median_us);
    }
    return FO_OK;
}

int main(void)
{
    static topology parallella;
    static pe_set all;
    fo_error error;
    chip *c = NULL;
    const bool done =
        topology_open("parallella", &(topology_options){0}, &parallella, &error) == FO_OK &&
        set_open_first(parallella.network.pes, &parallella, &all, &error) == FO_OK &&
        emulator_open(&(emulator_options){0}, &c, &error) == FO_OK &&
        report(c, &all, &error) == FO_OK;
    if (!done)
        fprintf(stderr, "%s\n", error.text);
    if (c)
        c->close(c);
    set_close(&all);
    topology_close(&parallella);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
