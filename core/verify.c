#include "core/verify.h"

#include "core/verify/checks.h"

/* Each check relies on those before it. Without races, every interleaving computes the same result,
 * so checking one order is enough. */
static fo_status check(const ordering *o, fo_error *error)
{
    TRY(check_races(o, error));
    const collective_descriptor *const d = collective_of(o->schedule->request.collective);
    if (d->synchronizes)
        TRY(check_entries(o, error));
    return d->source_of ? check_contents(o, error) : FO_OK;
}

fo_status schedule_verify(const schedule *s, fo_verdict *v, fo_error *error)
{
    fo_verdict found = {.in_order = true};
    ordering o;
    fo_status status = ordering_find(s, &found, &o, error);
    if (status == FO_OK)
        status = check(&o, error);
    ordering_free(&o);
    if (v)
        *v = status == FO_WRONG ? found : (fo_verdict){.in_order = found.in_order};
    return status;
}
