#include "report/plot/style.h"

#include "analysis/labels.h"
#include "analysis/selection.h"
#include "base/memory.h"

fo_status style_list_algorithms(const results *r, strings *algorithms, fo_error *error)
{
    results sorted = {0};
    fo_status status = FO_OK;
    for (int own = 1; own >= 0; own--)
        for (const result_row *row = r->rows; status == FO_OK && row < r->rows + r->count; row++)
            if (row_is_own(row) == own && (row == r->rows || row->algorithm != row[-1].algorithm))
                status = select_row(&sorted, row, error);
    if (status == FO_OK)
        status = results_list_algorithms(&sorted, algorithms, error);
    results_free(&sorted);
    return status;
}

/* The count shares no factor with those of the colours and the dashes. */
int style_marker(size_t style)
{
    static const int MARKERS[] = {6, 4, 8, 12, 2, 10, 1, 3, 11, 13, 9, 5, 14};
    return MARKERS[style % LENGTH(MARKERS)];
}

const char *style_dash(size_t style)
{
    static const char *const DASHES[] = {"solid",      "(10,5)",    "(2,4)",
                                         "(10,4,2,4)", "(5,5)",     "(10,4,2,4,2,4)",
                                         "(20,5)",     "(5,4,2,4)", "(4,8)"};
    return DASHES[style % LENGTH(DASHES)];
}
