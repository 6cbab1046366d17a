#include "report/table/notes.h"

#include "analysis/fold.h"
#include "analysis/labels.h"
#include "base/memory.h"
#include "report/caption.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_NOTES = 12, MAX_NAMED = 4 };

/* The rows of one status that share a note. */
typedef struct note_group {
    const result_row *first;
    size_t rows;
    const result_row *algorithms[MAX_NAMED + 1]; /* a row of each */
    size_t algorithm_count;
} note_group;

static void add_row(note_group *group, const result_row *row)
{
    if (!group->rows++)
        group->first = row;
    for (size_t i = 0; i < group->algorithm_count; i++)
        if (strcmp(group->algorithms[i]->algorithm, row->algorithm) == 0)
            return;
    if (group->algorithm_count < LENGTH(group->algorithms))
        group->algorithms[group->algorithm_count++] = row;
}

static fo_status list_group(strings *notes, const char *label, const note_group *group,
                            fo_error *error)
{
    const result_row *const row = group->first;
    caption who = {""}, where = {""};
    for (size_t i = 0; i < group->algorithm_count; i++) {
        const result_row *const named = group->algorithms[i];
        CAPTION_ADD(who, "%s%s", i ? ", " : "",
                    i < MAX_NAMED ? row_shown_name(named, named->algorithm).text : "and others");
    }
    if (group->rows > 1)
        CAPTION_ADD(where, "%zu points, first ", group->rows);
    CAPTION_ADD(where, "%s", row->collective);
    if (row_has_data(row) && !row_is_folded(row, "bytes"))
        CAPTION_ADD(where, " of %s", number_size(row->bytes).text);
    if (row->pes)
        CAPTION_ADD(where, " on %" PRIu64 " PE%s", row->pes, row->pes == 1 ? "" : "s");
    if (row->root)
        CAPTION_ADD(where, ", root %" PRIu64, row->root);
    if (row->shares[0])
        CAPTION_ADD(where, ", shares %.60s", row->shares);
    if (row->skew[0])
        CAPTION_ADD(where, ", skew %.60s", row->skew);
    if (row->costs[0])
        CAPTION_ADD(where, ", %s", row->costs);
    if (row->in_place)
        CAPTION_ADD(where, ", in place");
    return ADD_MESSAGE(notes, error, "%s: %s (%s): %s", label, who.text, where.text,
                       row->note[0] ? row->note : "no reason was given");
}

static fo_status list_status(strings *notes, const results *r, row_status status, const char *label,
                             fo_error *error)
{
    note_group groups[MAX_NOTES] = {{0}};
    size_t unlisted = 0;
    for (size_t i = 0; i < r->count; i++) {
        const result_row *const row = &r->rows[i];
        if (row->status != status || (status == ROW_OK && !row->note[0]))
            continue;
        size_t place = 0;
        while (place < MAX_NOTES && groups[place].rows &&
               strcmp(groups[place].first->note, row->note) != 0)
            place++;
        if (place < MAX_NOTES)
            add_row(&groups[place], row);
        else
            unlisted++;
    }
    for (size_t i = 0; i < MAX_NOTES && groups[i].rows; i++)
        TRY(list_group(notes, label, &groups[i], error));
    if (unlisted)
        TRY(ADD_MESSAGE(notes, error, "%s: %zu more; see the note column of " RESULTS_FILE, label,
                        unlisted));
    return FO_OK;
}

fo_status notes_list(const results *r, strings *notes, fo_error *error)
{
    TRY(list_status(notes, r, ROW_OK, "warning", error));
    TRY(list_status(notes, r, ROW_SKIPPED, "skipped", error));
    return list_status(notes, r, ROW_FAILED, FAILURE_LABEL, error);
}
