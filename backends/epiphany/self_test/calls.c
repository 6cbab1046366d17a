#include "backends/epiphany/self_test/calls.h"

#include "backends/epiphany/self_test/routines/mailbox.h"

#define ADDRESS_OF(member) (MAILBOX_ADDRESS + (uint32_t)offsetof(mailbox, member))

fo_status calls_start(caller *c, fo_error *error)
{
    TRY(c->chip->load(c->chip, &self_test_image, error));
    for (int core = 0; core < shape_cores(c->chip->shape); core++) {
        TRY(c->chip->write(c->chip, core, MAILBOX_ADDRESS, &(mailbox){0}, sizeof(mailbox), error));
        TRY(c->chip->start(c->chip, core, error));
    }
    return FO_OK;
}

static fo_status post(const caller *c, const core_call *call, fo_error *error)
{
    mailbox m = {.arguments = {call->arguments[0], call->arguments[1], call->arguments[2]}};
    TRY(image_symbol(&self_test_image, call->routine, &m.routine, error));
    TRY(c->chip->write(c->chip, call->core, MAILBOX_ADDRESS, &m, offsetof(mailbox, go), error));
    return c->chip->write(c->chip, call->core, ADDRESS_OF(go), &c->number, sizeof c->number, error);
}

static fo_status await(const caller *c, core_call *call, int *pauses, fo_error *error)
{
    for (;; ++*pauses) {
        uint32_t done;
        TRY(c->chip->read(c->chip, call->core, ADDRESS_OF(done), &done, sizeof done, error));
        call->returned = done == c->number;
        if (call->returned)
            return c->chip->read(c->chip, call->core, ADDRESS_OF(results), call->results,
                                 sizeof call->results, error);
        if (*pauses == c->max_pauses)
            return FO_OK;
        TRY(c->chip->pause(c->chip, error));
    }
}

/* On a board every routine ends within the first pause, so no poll disturbs what it times. */
fo_status calls_try(caller *c, core_call *calls, int count, fo_error *error)
{
    c->number++;
    for (int i = 0; i < count; i++)
        TRY(post(c, &calls[i], error));
    TRY(c->chip->pause(c->chip, error));
    for (int i = 0, pauses = 0; i < count; i++)
        TRY(await(c, &calls[i], &pauses, error));
    return FO_OK;
}

fo_status calls_make(caller *c, core_call *calls, int count, fo_error *error)
{
    TRY(calls_try(c, calls, count, error));
    for (int i = 0; i < count; i++)
        if (!calls[i].returned)
            return FAIL(error, FO_FAILED, "core %d hangs in the routine %s", calls[i].core,
                        calls[i].routine);
    return FO_OK;
}
