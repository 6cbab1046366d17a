#include "compat/mpi/profiled_calls.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "compat/mpi/call.h"
#include "compat/mpi/datatypes.h"
#include "compat/mpi/profiled_requests.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A group is kept by its handle, which cannot be reused while this holds it. An attribute of the
 * communicator would not do, since calls may come while its attributes are being deleted. */
typedef struct kept_group {
    MPI_Group handle;
    call_group group;
} kept_group;

static kept_group kept[64];
static size_t groups_seen;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static call_group world;

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* `room` holds two numbers for each rank. */
static void find_members(MPI_Group handle, int *room, call_group *g)
{
    int *const in_world = room + g->ranks, *const hosts = room;
    for (int rank = 0; rank < g->ranks; rank++)
        room[rank] = rank;
    MPI_Group all;
    PMPI(Comm_group)(MPI_COMM_WORLD, &all);
    PMPI(Group_translate_ranks)(handle, g->ranks, room, all, in_world);
    PMPI(Group_free)(&all);
    uint64_t digest = 0;
    for (int rank = 0; rank < g->ranks; rank++) {
        if (in_world[rank] == MPI_UNDEFINED)
            return;
        digest = hash_mix(digest + (uint64_t)in_world[rank] + 1);
        hosts[rank] = library.locations[in_world[rank]].host;
    }
    qsort(hosts, (size_t)g->ranks, sizeof *hosts, by_value);
    for (int rank = 0; rank < g->ranks; rank++)
        g->hosts += !rank || hosts[rank] != hosts[rank - 1];
    g->identity = digest;
}

static call_group describe(MPI_Group handle)
{
    call_group g = {0};
    PMPI(Group_size)(handle, &g.ranks);
    int *const room = allocate(2 * (size_t)g.ranks, sizeof *room);
    if (room)
        find_members(handle, room, &g);
    free(room);
    return g;
}

/* It has no ranks unless `comm` is an intracommunicator. */
static call_group group_of(MPI_Comm comm)
{
    int is_inter;
    MPI_Group handle;
    if (comm == MPI_COMM_NULL || PMPI(Comm_test_inter)(comm, &is_inter) != MPI_SUCCESS || is_inter)
        return (call_group){0};
    PMPI(Comm_group)(comm, &handle);
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < MIN(groups_seen, LENGTH(kept)) && kept[i].handle != handle)
        i++;
    if (i == MIN(groups_seen, LENGTH(kept))) {
        i = groups_seen % LENGTH(kept);
        const kept_group added = {handle, describe(handle)};
        handle = groups_seen++ < LENGTH(kept) ? MPI_GROUP_NULL : kept[i].handle;
        kept[i] = added;
    }
    const call_group found = kept[i].group;
    pthread_mutex_unlock(&lock);
    if (handle != MPI_GROUP_NULL)
        PMPI(Group_free)(&handle);
    return found;
}

/* False for a handle that is no datatype. */
static bool add_bytes(MPI_Count count, MPI_Datatype type, uint64_t *bytes)
{
    type_layout layout;
    if (!datatype_layout(type, &layout))
        return false;
    *bytes += (uint64_t)MAX(count, 0) * layout.size;
    return true;
}

/* Sets the bytes of this rank's block, or the mean of those that it receives. It reads only the
 * arguments that MPI gives a meaning on this rank. Returns the type, or MPI_DATATYPE_NULL. */
static MPI_Datatype measure_block(const call_arguments *a, recorded_call *call)
{
    const bool is_sent = call->collective == FO_GATHER
                             ? a->sendbuf != MPI_IN_PLACE
                             : call->collective == FO_SCATTER && a->recvbuf == MPI_IN_PLACE;
    const integers counts = call->collective == FO_GATHER && is_sent ? (integers){0}
                            : is_sent                                ? a->sendcounts
                                                                     : a->recvcounts;
    MPI_Datatype type = is_sent ? a->sendtype : a->recvtype;
    if (!counts.width)
        return add_bytes(is_sent ? a->sendcount : a->recvcount, type, &call->bytes)
                   ? type
                   : MPI_DATATYPE_NULL;
    if (!counts.values || (a->routine == ROUTINE_Alltoallw && !a->recvtypes))
        return MPI_DATATYPE_NULL;
    MPI_Count all = 0;
    for (int rank = 0; rank < call->group.ranks; rank++)
        if (a->recvtypes && integer_at(counts, rank))
            add_bytes(integer_at(counts, rank), a->recvtypes[rank], &call->bytes);
        else
            all += integer_at(counts, rank);
    if (a->recvtypes || !add_bytes(all, type, &call->bytes))
        type = MPI_DATATYPE_NULL;
    call->bytes /= (uint64_t)call->group.ranks;
    return type;
}

/* A reduction that fanout has a kernel for gets the names that a sweep takes. */
static void name_type_and_op(MPI_Datatype type, MPI_Op op, char *name, recorded_call *call)
{
    type_layout layout;
    const bool reduces = call->collective && collective_reduces(call->collective);
    const fo_op *const known = reduces ? operator_for(op, type, &layout) : NULL;
    call->op = known                        ? known->operation
               : !reduces                   ? ""
               : operator_is_predefined(op) ? "predefined"
                                            : "user";
    if (known) {
        call->type = known->type;
        return;
    }
    int length;
    PMPI(Type_get_name)(type, name, &length);
    call->type = length && strncmp(name, "MPI_", 4) == 0 ? name : "derived";
}

static _Thread_local int64_t entry_ns __attribute__((tls_model("initial-exec")));
static _Thread_local profiled_request last_call __attribute__((tls_model("initial-exec")));

static void before(const call_arguments *a)
{
    (void)a;
    last_call_count = NULL;
    entry_ns = clock_ns();
}

static void after(const call_arguments *a, bool was_served)
{
    static const call_count UNCOUNTED[] = {{.text = "no reason was given"},
                                           {.was_served = true, .text = "a local copy"}};
    const int64_t exit_ns = clock_ns();
    char name[MPI_MAX_OBJECT_NAME];
    recorded_call call = {.routine = call_name(a),
                          .collective = ROUTINES[a->routine].collective,
                          .is_blocking = a->form == BLOCKING,
                          .is_uneven = (int)a->routine >= COLLECTIVE_COUNT,
                          .type = "",
                          .op = "",
                          .outcome = last_call_count ? last_call_count : &UNCOUNTED[was_served],
                          .entry_ns = entry_ns,
                          .exit_ns = exit_ns};
    if (was_served || strcmp(call.outcome->text, BAD_ARGUMENTS) != 0)
        call.group = a->comm == MPI_COMM_WORLD ? world : group_of(a->comm);
    MPI_Datatype type = call.group.ranks && call.collective && collective_has_data(call.collective)
                            ? measure_block(a, &call)
                            : MPI_DATATYPE_NULL;
    if (type != MPI_DATATYPE_NULL)
        name_type_and_op(type, a->op, name, &call);
    last_call = (profiled_request){recorder_add(&call), call.bytes};
}

static void made_request(MPI_Request handle)
{
    profiled_requests_add(handle, last_call);
}

call_group profiled_calls_start(void)
{
    static const call_observer RECORDING = {before, after, made_request, profiled_requests_before,
                                            profiled_requests_after};
    observer = &RECORDING;
    return world = group_of(MPI_COMM_WORLD);
}

void profiled_calls_end(void)
{
    observer = NULL;
    profiled_requests_end();
    for (size_t i = 0; i < MIN(groups_seen, LENGTH(kept)); i++)
        PMPI(Group_free)(&kept[i].handle);
}
