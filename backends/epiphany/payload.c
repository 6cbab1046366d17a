#include "backends/epiphany/payload.h"

#include "backends/epiphany/layout.h"
#include "backends/epiphany/loops.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint32_t code_end(const payload *p)
{
    return p->handlers.kernel.address + p->handlers.kernel.length;
}

static fo_status check_fit(const payload *p, int pe, uint64_t list_bytes, fo_error *error)
{
    const uint64_t buffers = bytes_from(p->schedule, pe, FO_TMP);
    if (code_end(p) + list_bytes + buffers <= CORE_BYTES)
        return FO_OK;
    fo_fail(error, FO_TOO_LARGE,
            "needs %" PRIu64 " bytes, has %d: on PE %d, %" PRIu64 " for buffers and %u for code",
            code_end(p) + list_bytes + buffers, CORE_BYTES, pe, buffers, code_end(p));
    if (list_bytes)
        error_append(error, ", and %" PRIu64 " for steps", list_bytes);
    return FO_TOO_LARGE;
}

/* The list gets its own bank if there is room, so that neither code nor data contends with it. */
static fo_status place_list(payload *p, int pe, const entry_list *entries, fo_error *error)
{
    const size_t plain_bytes = entries->count * sizeof(entry);
    const bool folds = check_fit(p, pe, plain_bytes, NULL) != FO_OK;
    const size_t bytes = folds ? loops_bytes(entries) : plain_bytes;
    TRY(check_fit(p, pe, bytes, error));
    core_list *const list = &p->lists[pe];
    *list = (core_list){
        .bytes = allocate(bytes, 1),
        .address = MIN(BANK_BYTES, buffer_address(p->schedule, pe, FO_TMP) - (uint32_t)bytes),
        .length = (uint32_t)bytes};
    if (!list->bytes)
        return FAIL_MEMORY(error);
    if (folds)
        loops_fold(entries, &p->handlers, list->address, list->bytes);
    else
        memcpy(list->bytes, entries->items, bytes);
    p->is_folded |= folds;
    p->max_signals = MAX(p->max_signals, entries->max_signals);
    return FO_OK;
}

fo_status payload_make(const schedule *s, const fo_op *op, uint32_t calls, payload *p,
                       fo_error *error)
{
    *p = (payload){.schedule = s, .calls = calls};
    TRY(handlers_find(op, &p->handlers, error));
    int fullest = 0;
    for (int pe = 1; pe < schedule_pes(s); pe++)
        fullest = schedule_buffer_bytes(s, pe) > schedule_buffer_bytes(s, fullest) ? pe : fullest;
    TRY(check_fit(p, fullest, 0, error));
    for (int pe = 0; pe < schedule_pes(s); pe++) {
        entry_list entries = {0};
        fo_status status = entries_make(s, pe, &p->handlers, calls > 1, &entries, error);
        if (status == FO_OK)
            status = place_list(p, pe, &entries, error);
        free(entries.items);
        TRY(status);
    }
    return FO_OK;
}

void payload_free(payload *p)
{
    for (int pe = 0; pe < MAX_CORES; pe++)
        free(p->lists[pe].bytes);
}
