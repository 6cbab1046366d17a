#include "backends/sim/memory_limit.h"

#include "backends/epiphany/payload.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

bool topology_is_parallella(const topology *t)
{
    return strcmp(t->kind->name, "parallella") == 0 && chip_check_topology(t, NULL) == FO_OK;
}

fo_status memory_limit_check_buffers(const schedule *s, fo_error *error)
{
    const size_t has = s->request.set->topology->network.memory_bytes;
    uint64_t needed = 0;
    for (int pe = 0; has && pe < schedule_pes(s); pe++)
        needed = MAX(needed, schedule_buffer_bytes(s, pe));
    return needed <= has
               ? FO_OK
               : FAIL(error, FO_TOO_LARGE, "needs %" PRIu64 " bytes, has %zu", needed, has);
}

fo_status memory_limit_check(const schedule *s, const fo_op *op, unsigned calls, fo_error *error)
{
    if (!topology_is_parallella(s->request.set->topology))
        return memory_limit_check_buffers(s, error);
    payload p;
    const fo_status status = payload_make(s, (payload_options){op, .calls = calls}, &p, error);
    payload_free(&p);
    return status;
}
