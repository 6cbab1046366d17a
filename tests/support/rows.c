#include "tests/support/rows.h"

#include <math.h>
#include <stdio.h>

result_row made_up_row(const char *algorithm, uint64_t bytes, double time_us)
{
    return (result_row){
        .backend = "sim",
        .topology = "parallella",
        .collective = "bcast",
        .pes = 16,
        .set = "0:1:16",
        .bytes = bytes,
        .mode = "latency",
        .algorithm = algorithm,
        .time = {time_us, NAN, NAN, time_us, time_us, time_us, time_us, time_us, 1, 1},
        .timing = "modelled",
    };
}

void add_row_to(results *r, result_row row)
{
    assert_ok(results_add(r, &row, &error));
}

const char *save_rows(const char *path, results *r)
{
    FILE *const file = fopen(path, "w");
    require(file, "cannot write %s", path);
    for (size_t i = 0; i <= r->count; i++) {
        char *const line = i ? results_line(&r->rows[i - 1]) : results_header(NULL);
        fputs(line, file);
        free(line);
    }
    assert_int_equal(fclose(file), 0);
    results_free(r);
    return path;
}
