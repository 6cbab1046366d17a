/* The rows of results.csv: writing them, and reading them back. */
#ifndef ANALYSIS_RESULTS_H
#define ANALYSIS_RESULTS_H

#include "analysis/statistics.h"
#include "base/text.h"

#define RESULTS_FILE "results.csv"
#define SAMPLES_FILE "samples.csv"
#define MANIFEST_FILE "run.json"
#define RESULTS_FORMAT "fanout-results/1"

enum { MAX_RESULT_ROWS = 1 << 22 };

typedef enum row_status { ROW_OK, ROW_SKIPPED, ROW_FAILED } row_status;

/* A row does not own its texts. NULL is taken as "", and no text is NULL in a `results`. */
typedef struct result_row {
    const char *backend, *topology, *collective;
    uint64_t pes;
    const char *set;
    uint64_t root; /* 0 where there is none */
    const char *type, *op;
    uint64_t bytes;
    const char *mode;
    const char *transport; /* "" unless the backend is mpi */
    const char *algorithm; /* as the user wrote it */
    const char *resolved;  /* what ran, with every parameter */

    /* These three count only if the status is ROW_OK. The bandwidths derive from them. */
    summary time;
    uint64_t voided;
    double bound_us; /* no algorithm can be faster; 0 if that is not known */

    const char *timing; /* "measured", "oversubscribed", "emulated" or "modelled" */
    row_status status;
    const char *note;

    const char *shares; /* "" if every block has `bytes` */
    bool in_place;
    const char *label; /* the name in the descriptor of a user's algorithm; "" for a built-in one */
    const char *skew;  /* "" if all PEs start at once */
    const char *costs; /* those that the sweep varies, as "latency_us=2,nic.bandwidth_gbs=10" */

    /* These are not columns. */
    const char *source;               /* the path that the row was read from */
    struct launch_medians *by_launch; /* NULL without launches_attach */
    bool label_is_whole;              /* labels_apply gave one that stands for the parameters too */
    bool is_labelled_built_in;        /* labels_apply gave a label to a built-in algorithm */
    const char *fixed_algorithm;      /* NULL without rows_compare_by */
    const struct folded_row *folded;  /* NULL unless fold_open made the row */
    bool has_own_cases;               /* it is among a fold's `ran` */
} result_row;

/* Rows with the texts that they point to. It starts zeroed. */
typedef struct results {
    result_row *rows;
    size_t count;
    size_t capacity;
    strings texts;
    strings warnings; /* about what was read, for the user */
} results;

/* Adds a printf-style warning or note to a list, and gives an fo_status. */
#define ADD_MESSAGE(list, error, ...)                                                              \
    (strings_add((list), __VA_ARGS__) ? FO_OK : FAIL_MEMORY(error))

/* Adds a copy of `row` and of its texts. */
fo_status results_add(results *r, const result_row *row, fo_error *error);

void results_free(results *r);

/* Lists each algorithm once, in the order of the rows. */
fo_status results_list_algorithms(const results *r, strings *algorithms, fo_error *error);

/* -1, 0 or 1, for sorting. */
static inline int compare_uint64(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

bool row_is(const result_row *row, const char *collective);

/* FO_BAD_INPUT, with advice, unless they share a backend, topology, transport, mode and costs. */
fo_status rows_check_alike(const result_row *a, const result_row *b, fo_error *error);

/* These follow the descriptor of the row's collective. Results from elsewhere may name one that
 * fanout lacks, which is taken to have one block of data, no root and no operator. */
bool row_has_data(const result_row *row);
bool row_has_root(const result_row *row);
bool row_reduces(const result_row *row);

/* How many times the bandwidths count `bytes`. */
size_t row_blocks(const result_row *row);

/* In GB/s, had the call taken `time_us`. NAN without data, and for a time of 0. */
double row_algbw_at(const result_row *row, double time_us);

/* The same at the median. NAN for a row that is not ROW_OK. */
double row_algbw(const result_row *row);
double row_busbw(const result_row *row);

/* These two return a new line of CSV with its '\n', or NULL without memory. Each cost in a row's
 * `costs` also has a column of its own, so the header needs those of any one row, or NULL. */
char *results_header(const char *costs);
char *results_line(const result_row *row);

/* Adds the rows of a results.csv, or of the one in a results folder, or of a benchmark's output,
 * which may be given as analysis/operand.h says. Rows that are left out are named in
 * `warnings`. Too many rows are FO_TOO_LARGE, and any other fault is FO_BAD_INPUT. */
fo_status results_read(const char *path, results *r, fo_error *error);

#endif
