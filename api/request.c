#include "api/request.h"

#include "api/machine.h"
#include "api/recording.h"
#include "base/memory.h"

#include <inttypes.h>

fo_status request_check_root(int root, int pes, fo_error *error)
{
    if (root >= 0 && root < pes)
        return FO_OK;
    return FAIL(error, FO_UNSUPPORTED,
                "root %d is outside the set, whose positions run from 0 to %d", root, pes - 1);
}

fo_status request_check_elements(const fo_op *op, const char *type, uint64_t bytes, fo_error *error)
{
    if (bytes % fo_op_element_size(op) == 0)
        return FO_OK;
    return FAIL(error, FO_UNSUPPORTED,
                "%" PRIu64 " B is not a whole number of %s elements; use a multiple of %zu", bytes,
                type, fo_op_element_size(op));
}

fo_status request_check_blocks(const request *r, uint64_t bytes, fo_error *error)
{
    const size_t blocks = collective_blocks(r->collective, r->set->size);
    if (bytes <= SIZE_MAX / 2 / blocks)
        return FO_OK;
    return FAIL(error, FO_TOO_LARGE, "%zu blocks of %s do not fit in the address space", blocks,
                number_size(bytes).text);
}

/* A program built for a later release may run with this one while it leaves the new fields zero. */
static fo_status check_size(const fo_request *given, fo_error *error)
{
    enum { MAX_SIZE = 512 };
    if (given->size < sizeof *given || given->size > MAX_SIZE)
        return FAIL(error, FO_BAD_INPUT,
                    "the request's `size` is %zu; set it to sizeof(fo_request)", given->size);
    for (size_t i = sizeof *given; i < given->size; i++)
        if (((const char *)given)[i])
            return FAIL(error, FO_BAD_INPUT, "the request sets a field that fanout %s lacks",
                        fo_version());
    return FO_OK;
}

static const char *needless_field(const fo_request *given)
{
    const fo_collective c = given->collective;
    return given->root && !collective_has_root(c)             ? "root"
           : given->bytes && !collective_has_data(c)          ? "bytes"
           : given->type && !collective_reduces(c)            ? "type"
           : given->op && !collective_reduces(c)              ? "op"
           : given->shares && !collective_has_block_per_pe(c) ? "shares"
                                                              : NULL;
}

static fo_status check_fields(const fo_request *given, fo_error *error)
{
    TRY(check_size(given, error));
    const unsigned bits = given->collective;
    if (bits > EVERY_COLLECTIVE || __builtin_popcount(bits) != 1)
        return FAIL(error, FO_BAD_INPUT,
                    "the request's `collective` is %u; give one fo_collective, such as FO_BCAST",
                    bits);
    if (needless_field(given))
        return FAIL(error, FO_BAD_INPUT, "%s has no `%s`; leave that field of the request zeroed",
                    collective_name(given->collective), needless_field(given));
    return FO_OK;
}

static fo_status read_elements(const fo_request *given, const fo_op **op, request *r,
                               fo_error *error)
{
    if (collective_reduces(r->collective)) {
        const char *const type = given->type ? given->type : "float";
        TRY(fo_op_find(given->op ? given->op : "sum", type, op, error));
        TRY(request_check_elements(*op, type, given->bytes, error));
        r->element_size = fo_op_element_size(*op);
    }
    r->count = given->bytes / r->element_size;
    return FO_OK;
}

static fo_status read_shares(const fo_request *given, shares *s, request *r, fo_error *error)
{
    if (given->shares)
        TRY(shares_read(given->shares, s, error));
    TRY(shares_check_pes(s, r->set->size, error));
    uint64_t longest;
    if (__builtin_mul_overflow(given->bytes, MAX(s->largest, 1), &longest))
        longest = UINT64_MAX;
    TRY(request_check_blocks(r, longest, error));
    shares_apply(s, r);
    return FO_OK;
}

fo_status request_read(const fo_machine *m, const fo_request *given, fo_recording *owner,
                       request *r, fo_error *error)
{
    TRY(check_fields(given, error));
    const topology *const t = &m->topology;
    TRY(given->set ? set_open(given->set, t, &owner->set, error)
                   : set_open_first(t->network.pes, t, &owner->set, error));
    TRY(request_check_root(given->root, owner->set.size, error));
    *r = (request){given->collective, &owner->set, given->root, .element_size = 1};
    TRY(read_elements(given, &owner->op, r, error));
    TRY(read_shares(given, &owner->shares, r, error));
    if (!given->skew)
        return FO_OK;
    TRY(skew_read(given->skew, &owner->skew, error));
    r->skew = &owner->skew;
    return skew_check_pes(r->skew, owner->set.size, error);
}
