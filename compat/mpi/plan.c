/* The public plans. Each has an endpoint and a task of its own, and so shares nothing with another.
 */
#include "fanout/mpi.h"

#include "base/memory.h"
#include "base/names.h"
#include "compat/mpi/library.h"
#include "compat/mpi/members.h"
#include "core/collective.h"
#include "engine/mpi/transport.h"
#include "engine/task.h"
#include "ops/op.h"
#include "tuning/digest.h"

#include <stdlib.h>
#include <string.h>

struct fo_mpi_plan {
    coll_task task;
    program *program;
    bool is_connected;
    mpi_endpoint mpi;
    char *algorithm;
};

/* What is needed only until the plan is made. */
typedef struct plan_builder {
    MPI_Comm comm;
    const fo_mpi_call *call;
    members members;
    file_cache files;
    algorithm *named; /* NULL for `auto` */
    fo_mpi_plan *plan;
} plan_builder;

static size_t element_size_of(const fo_mpi_call *c)
{
    return c->op ? c->op->element_size : 1;
}

static fo_status check_call(const fo_mpi_call *c, int size, fo_error *error)
{
    if (__builtin_popcount(c->collective) != 1 || !(c->collective & EVERY_COLLECTIVE))
        return FAIL(error, FO_BAD_INPUT,
                    "collective must be one value of fo_collective, such as FO_BCAST");
    const char *const name = collective_name(c->collective);
    if (collective_reduces(c->collective) != (c->op != NULL))
        return FAIL(error, FO_BAD_INPUT, "%s %s op", name, c->op ? "takes no" : "needs an");
    if (c->root && !collective_has_root(c->collective))
        return FAIL(error, FO_BAD_INPUT, "%s takes no root", name);
    if (c->root < 0 || c->root >= size)
        return FAIL(error, FO_BAD_INPUT, "root %d is not among the %d ranks", c->root, size);
    if (c->count && !collective_has_data(c->collective))
        return FAIL(error, FO_BAD_INPUT, "%s takes no count", name);
    if (c->count > PTRDIFF_MAX / element_size_of(c) / collective_blocks(c->collective, size))
        return FAIL(error, FO_BAD_INPUT, "count %zu is more than memory can hold", c->count);
    return FO_OK;
}

static fo_status read_call(plan_builder *d, fo_error *error)
{
    TRY(check_call(d->call, d->members.size, error));
    const char *const spec = d->call->algorithm;
    if (spec && names_equal(spec, "native"))
        return FAIL(error, FO_UNSUPPORTED, "a plan cannot be native; call the MPI library");
    if (spec && !names_equal(spec, "auto"))
        TRY(algorithm_open_from(&d->files, spec, NULL, &d->named, error));
    return (d->plan = allocate(1, sizeof *d->plan)) ? FO_OK : FAIL_MEMORY(error);
}

static fo_status check_all_alike(const plan_builder *d, fo_error *error)
{
    const fo_mpi_call *const c = d->call;
    uint64_t op = 2 * element_size_of(c) + (c->op && c->op->commutative), named = 0;
    digest_text(&op, c->op ? c->op->operation : "");
    digest_text(&op, c->op ? c->op->type : "");
    digest_text(&named, d->named ? c->algorithm : "");
    digest_file_cache(&named, &d->files);
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {{"collective", c->collective},
                  {"algorithm", named},
                  {"root", (uint64_t)c->root},
                  {"count", c->count},
                  {"op", op}};
    fo_status status = FO_OK;
    for (size_t i = 0; i < LENGTH(fields); i++)
        if (!mpi_is_like_rank_0(d->comm, fields[i].value) && status == FO_OK)
            status = FAIL(error, FO_BAD_INPUT, "its %s differs from rank 0's", fields[i].name);
    return status;
}

static fo_status lower(const plan_builder *d, const selection_key *selection, const algorithm *a,
                       fo_error *error)
{
    const fo_mpi_call *const c = d->call;
    const int rank = d->members.rank;
    const request r = {c->collective, &d->members.set, c->root, c->count,
                       .element_size = element_size_of(c)};
    schedule s;
    TRY(tuning_check_order(library.settings.policy.table, selection, a, &r, error));
    TRY(algorithm_record_for(a, &r, rank, &s, error));
    const fo_status status = program_lower(&s, rank, (lowering_options){c->op, c->in_place, NULL},
                                           &d->plan->program, error);
    schedule_free(&s);
    TRY(status);
    TRY(coll_init(&d->plan->task, d->plan->program, &d->plan->mpi.endpoint, error));
    d->plan->algorithm = strdup(algorithm_label(a, c->collective));
    return d->plan->algorithm ? FO_OK : FAIL_MEMORY(error);
}

/* The named algorithm. For `auto` it is the table's choice if that serves, or else the built-in. */
static fo_status choose_and_lower(const plan_builder *d, fo_error *error)
{
    const tuning *const table = library.settings.policy.table;
    selection_key s = {.collective = d->call->collective,
                       .pes = d->members.size,
                       .bytes = d->call->count * element_size_of(d->call),
                       .spans_hosts = d->members.spans_hosts,
                       .oversubscribed = d->members.oversubscribed,
                       .keeps_order = d->call->op && !d->call->op->commutative};
    if (d->named)
        return lower(d, &s, d->named, error);
    if (s.spans_hosts)
        TRY(network_choose(&d->members.set, &(network_summary){0}, s.collective, s.bytes,
                           &s.network, error));
    const fo_status status = lower(d, &s, tuning_choose(table, &s), error);
    return status == FO_UNSUPPORTED ? lower(d, &s, tuning_built_in(table, &s), error) : status;
}

static fo_status make(plan_builder *d, bool has_pointers, fo_error *error)
{
    int is_inter = 0;
    if (!library.is_running)
        return FAIL(error, FO_FAILED,
                    "MPI is not running, or its MPI_Init was not libfanout-mpi's; link that first");
    if (d->comm == MPI_COMM_NULL || PMPI(Comm_test_inter)(d->comm, &is_inter) != MPI_SUCCESS ||
        is_inter)
        return FAIL(error, FO_BAD_INPUT, "a plan needs an intracommunicator");
    fo_status status = members_find(d->comm, &d->members, error);
    if (status == FO_OK)
        status = has_pointers ? read_call(d, error)
                              : FAIL(error, FO_BAD_INPUT, "the call or the plan's place is NULL");
    const fo_status agreed = mpi_agree(d->comm, status, error);
    if (agreed != FO_OK || status != FO_OK)
        return agreed != FO_OK ? agreed : status;
    TRY(mpi_agree(d->comm, check_all_alike(d, error), error));
    TRY(mpi_agree(d->comm, choose_and_lower(d, error), error));
    TRY(mpi_endpoint_open(d->comm, d->members.locations, true, &d->plan->mpi, error));
    d->plan->is_connected = true;
    return FO_OK;
}

fo_status fo_mpi_plan_create(MPI_Comm comm, const fo_mpi_call *call, fo_mpi_plan **plan,
                             fo_error *error)
{
    fo_error fault;
    plan_builder d = {.comm = comm, .call = call, .files.options.in_process = true};
    const fo_status status = make(&d, call && plan, &fault);
    algorithm_close(d.named);
    file_cache_free(&d.files);
    members_free(&d.members);
    if (plan)
        *plan = status == FO_OK ? d.plan : NULL;
    if (status == FO_OK)
        return FO_OK;
    fo_mpi_plan_free(d.plan);
    return FAIL(error, status, "%s", fault.text);
}

void fo_mpi_plan_run(fo_mpi_plan *plan, const void *src, void *dst)
{
    coll_start(&plan->task, src, dst);
    coll_wait(&plan->task);
}

const char *fo_mpi_plan_algorithm(const fo_mpi_plan *plan)
{
    return plan->algorithm;
}

void fo_mpi_plan_free(fo_mpi_plan *plan)
{
    if (!plan)
        return;
    if (plan->is_connected)
        mpi_endpoint_close(&plan->mpi);
    coll_free(&plan->task);
    program_release(plan->program);
    free(plan->algorithm);
    free(plan);
}
