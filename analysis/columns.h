/* The columns of results.csv. This one table drives writing, reading and selecting. */
#ifndef ANALYSIS_COLUMNS_H
#define ANALYSIS_COLUMNS_H

#include "analysis/results.h"

typedef enum column_kind {
    COLUMN_TEXT,
    COLUMN_WHOLE,
    COLUMN_REAL,
    COLUMN_DERIVED, /* written, and never read */
    COLUMN_STATUS,
    COLUMN_BOOL, /* "yes" or "no" */
    COLUMN_FORMAT
} column_kind;

enum {
    COLUMN_NEEDED = 1,     /* a file without it cannot be read */
    COLUMN_OUTCOME = 2,    /* empty unless the row is ROW_OK */
    COLUMN_ZERO_EMPTY = 4, /* 0 stands for "not known" */
    COLUMN_ONE_LINE = 8,   /* line ends become blanks, so that a row stays a line */
    COLUMN_KEYWORD = 16    /* one of fanout's own words, which is read in any letter case */
};

typedef struct column {
    const char *name;
    column_kind kind;
    unsigned traits;
    size_t offset; /* in a result_row */
    double (*derive)(const result_row *row);
} column;

/* Release 0.1 wrote the columns up to the format. */
enum { FORMAT_COLUMN = 30, COLUMN_COUNT = 36, STATUS_COUNT = ROW_FAILED + 1 };

extern const column COLUMNS[COLUMN_COUNT];
extern const char *const STATUS_NAMES[STATUS_COUNT];

static inline void *column_place(const column *c, result_row *row)
{
    return (char *)row + c->offset;
}

/* Reads "yes", "no", "true" or "false". */
fo_status read_yes_or_no(const char *text, bool *value, fo_error *error);

static inline const char *yes_or_no(bool value)
{
    return value ? "yes" : "no";
}

/* For COLUMN_TEXT, COLUMN_STATUS, COLUMN_BOOL and COLUMN_FORMAT. Never NULL. */
const char *column_text(const column *c, const result_row *row);

uint64_t column_whole(const column *c, const result_row *row);

/* For COLUMN_REAL and COLUMN_DERIVED. NAN if it is not known. */
double column_real(const column *c, const result_row *row);

#endif
