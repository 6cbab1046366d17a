/* What a run keeps on disk. Rows are written in the order of the points, each after its samples,
 * so the number of rows says how far the sweep has come. */
#ifndef RUNNERS_SWEEP_STORE_H
#define RUNNERS_SWEEP_STORE_H

#include "runners/sweep/folder.h"
#include "runners/sweep/journal.h"
#include "runners/sweep/points.h"

typedef struct store {
    results_folder folder;
    const char *swept_costs; /* of any point, for the header; or NULL */
    journal rows_file, samples_file;
    results results; /* one row for each point that has run */
    size_t retries;  /* the rows among them that a resumed run has yet to replace */
} store;

/* Starts a results folder. After this and the next, close `st` whether or not they succeed. */
fo_status store_create(const sweep *s, store *st, fo_error *error);

/* Reads the finished points back from the folder `out`, and removes the others' samples. */
fo_status store_resume(const sweep *s, store *st, fo_error *error);

/* A point that failed because one of its processes was killed is not finished. */
bool store_has_finished(const store *st, size_t point);
size_t store_finished_count(const store *st);

/* `point` and `first_in_case` are indices in the sweep. Launches also count from 0. */
fo_status store_samples(store *st, size_t point, size_t first_in_case, int launch_number,
                        const outcome *o, fo_error *error);

/* Adds the row of the next point, or replaces that of a retried one. It is on disk after
 * journal_commit on `rows_file`. */
fo_status store_row(store *st, size_t point, const result_row *row, fo_error *error);

/* Accepts a zeroed store. */
void store_close(store *st);

#endif
