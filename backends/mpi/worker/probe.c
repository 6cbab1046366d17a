#include "backends/mpi/worker/probe.h"

#include "backends/mpi/worker/await.h"
#include "base/clock.h"
#include "base/memory.h"
#include "fanout/ops.h"

#include <stdlib.h>
#include <string.h>

enum {
    WINDOW = 4, /* messages in flight in a stream */
    WARM_MESSAGES = 2 * WINDOW,
    INTERVALS = 5, /* of a stream, whose median rate counts, so that a stall does not */
    INTERVAL_MESSAGES = 2 * WINDOW,
    INTERVAL_NS = 8000000,
    SLEEP_NS = 150000,
    REPEATS = 31, /* of a short operation, whose median counts */
    SHIFTS = 16,
    SHORT_SHIFTS = 256,
    SHORT_BYTES = 1024,
    TAG_DATA = 1,
    TAG_END,
};

/* One rank's part in a round. */
typedef struct part {
    const group *group;
    int peer, bytes;
    int source;    /* in a shift, where `peer` is the destination */
    bool is_first; /* it is the pair's `from`, and takes the time */
    char *buffer;  /* room for WINDOW messages */
} part;

/* Ranks that share a core sleep, since even a rank that yields delays the kernel's packets. */
static int await_tag(const group *g, MPI_Request *pending)
{
    MPI_Status status;
    int is_done;
    while (PMPI_Test(pending, &is_done, &status), !is_done)
        if (g->oversubscribed)
            nanosleep(&(struct timespec){.tv_nsec = SLEEP_NS}, NULL);
    return status.MPI_TAG;
}

static void barrier(const group *g)
{
    MPI_Request pending;
    PMPI_Ibarrier(g->comm, &pending);
    await_tag(g, &pending);
}

static int compare_values(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
    return values[count / 2];
}

static bool is_complete(MPI_Request *pending)
{
    int is_done;
    PMPI_Test(pending, &is_done, MPI_STATUS_IGNORE);
    return is_done;
}

/* Synchronous sends limit the bytes in flight. Streams that share a link then get equal parts of
 * it whatever the congestion control, and a send's completion shows that earlier ones arrived. */
static void send_next(const part *p, MPI_Request *slot, int tag)
{
    await_tag(p->group, slot);
    PMPI_Issend(p->buffer, tag == TAG_DATA ? p->bytes : 0, MPI_BYTE, p->peer, tag, p->group->comm,
                slot);
}

/* A sender enters the barrier once it has its rate, and goes on sending until the barrier ends. So
 * every rate is taken while all the streams run, without a common clock. */
static double send_stream(const part *p, bool takes_mean)
{
    MPI_Request slots[WINDOW], all_timed;
    size_t sent = 0;
    for (size_t i = 0; i < WINDOW; i++)
        slots[i] = MPI_REQUEST_NULL;
    while (sent < WINDOW + WARM_MESSAGES)
        send_next(p, &slots[sent++ % WINDOW], TAG_DATA);
    const int64_t warm_ns = clock_ns();
    double gbs[INTERVALS];
    for (size_t i = 0; i < INTERVALS; i++) {
        const int64_t start_ns = clock_ns();
        size_t timed = 0;
        for (; timed < INTERVAL_MESSAGES || timed % WINDOW || clock_ns() - start_ns < INTERVAL_NS;
             timed++)
            send_next(p, &slots[sent++ % WINDOW], TAG_DATA);
        gbs[i] = (double)timed * p->bytes / (double)(clock_ns() - start_ns);
    }
    PMPI_Ibarrier(p->group->comm, &all_timed);
    while (!is_complete(&all_timed))
        send_next(p, &slots[sent++ % WINDOW], TAG_DATA);
    const double mean_gbs =
        (double)(sent - WINDOW - WARM_MESSAGES) * p->bytes / (double)(clock_ns() - warm_ns);
    for (size_t i = 0; i < WINDOW; i++)
        send_next(p, &slots[sent++ % WINDOW], TAG_END);
    for (size_t i = 0; i < WINDOW; i++)
        await_tag(p->group, &slots[i]);
    return takes_mean ? mean_gbs : median_of(gbs, INTERVALS);
}

static void receive_stream(const part *p)
{
    MPI_Request slots[WINDOW], all_timed;
    PMPI_Ibarrier(p->group->comm, &all_timed);
    for (size_t posted = 0, ended = 0; ended < WINDOW; posted++) {
        const size_t slot = posted % WINDOW;
        if (posted >= WINDOW && await_tag(p->group, &slots[slot]) == TAG_END)
            ended++;
        else
            PMPI_Irecv(p->buffer + slot * (size_t)p->bytes, p->bytes, MPI_BYTE, p->peer,
                       MPI_ANY_TAG, p->group->comm, &slots[slot]);
    }
    await_tag(p->group, &all_timed);
}

static void send_or_receive(const part *p, bool sends)
{
    MPI_Request pending;
    if (sends)
        PMPI_Isend(p->buffer, p->bytes, MPI_BYTE, p->peer, TAG_DATA, p->group->comm, &pending);
    else
        PMPI_Irecv(p->buffer, p->bytes, MPI_BYTE, p->peer, TAG_DATA, p->group->comm, &pending);
    mpi_await(&pending, p->group->oversubscribed);
}

/* Returns the nanoseconds of one repeat. */
static int64_t time_once(const part *p, probe_kind kind, const fo_op *sum)
{
    const size_t bytes = (size_t)p->bytes;
    const int64_t start_ns = clock_ns();
    if (kind == PROBE_COPY)
        memcpy(p->buffer, p->buffer + bytes, bytes);
    else if (kind == PROBE_COMBINE)
        fo_op_combine(sum, p->buffer, p->buffer, p->buffer + bytes, bytes / sizeof(float));
    else
        send_or_receive(p, p->is_first);
    const int64_t first_ns = clock_ns() - start_ns;
    if (kind == PROBE_PING_PONG || kind == PROBE_SEND)
        send_or_receive(p, !p->is_first);
    return kind == PROBE_PING_PONG ? (clock_ns() - start_ns) / 2 : first_ns;
}

static double repeat(const part *p, probe_kind kind)
{
    const fo_op *sum;
    fo_error error;
    check_or_abort(fo_op_find("sum", "float", &sum, &error), &error);
    double times_ns[REPEATS];
    for (size_t i = 0; i < REPEATS; i++)
        times_ns[i] = (double)time_once(p, kind, sum);
    const double median_ns = median_of(times_ns, REPEATS) + 1; /* never 0 */
    return kind == PROBE_COPY || kind == PROBE_COMBINE ? p->bytes / median_ns : median_ns / 1e3;
}

/* The first shift, which is not timed, makes the connections. */
static double time_shifts(const part *p)
{
    const int shifts = p->bytes < SHORT_BYTES ? SHORT_SHIFTS : SHIFTS;
    int64_t start_ns = 0;
    for (int i = -1; i < shifts; i++) {
        MPI_Request received;
        start_ns = i ? start_ns : clock_ns();
        PMPI_Irecv(p->buffer + p->bytes, p->bytes, MPI_BYTE, p->source, TAG_DATA, p->group->comm,
                   &received);
        send_or_receive(p, true);
        mpi_await(&received, p->group->oversubscribed);
    }
    return (double)(clock_ns() - start_ns) / 1e3 / shifts;
}

/* Two empty messages follow the data. Once the first has been matched, eager data has arrived too,
 * and only after the second is its receive posted. */
static bool is_eager(const part *p)
{
    MPI_Request data = MPI_REQUEST_NULL, empty = MPI_REQUEST_NULL;
    if (!p->is_first) {
        for (int i = 0; i < 2; i++) {
            PMPI_Irecv(p->buffer, 0, MPI_BYTE, p->peer, TAG_END, p->group->comm, &empty);
            await_tag(p->group, &empty);
        }
        send_or_receive(p, false);
        return false;
    }
    PMPI_Isend(p->buffer, p->bytes, MPI_BYTE, p->peer, TAG_DATA, p->group->comm, &data);
    send_next(p, &empty, TAG_END);
    await_tag(p->group, &empty);
    const bool has_left = is_complete(&data);
    send_next(p, &empty, TAG_END);
    await_tag(p->group, &empty);
    await_tag(p->group, &data);
    return has_left;
}

static double measure(const part *p, probe_kind kind)
{
    return kind == PROBE_SHIFT   ? time_shifts(p)
           : kind == PROBE_EAGER ? is_eager(p)
                                 : repeat(p, kind);
}

/* Every rank passes two barriers, whatever its part. */
static double take_part(const group *g, const probe_request *r, const rank_pair *pairs)
{
    part p = {.group = g, .peer = -1, .source = -1, .bytes = (int)r->bytes};
    for (const rank_pair *pair = pairs; pair < pairs + r->pair_count; pair++) {
        p.peer = pair->from == g->rank ? pair->to : p.peer;
        p.source = pair->to == g->rank ? pair->from : p.source;
    }
    p.is_first = p.peer >= 0;
    p.peer = p.is_first ? p.peer : p.source;
    const size_t room = p.peer < 0 ? 0 : WINDOW * (size_t)r->bytes;
    p.buffer = allocate_or_abort(room, 1);
    /* Untouched pages would all be one page of zeros. These bytes make normal floats. */
    memset(p.buffer, 1, room);
    barrier(g);
    double value = 0;
    if (p.peer < 0 || (r->kind != PROBE_STREAM && r->kind != PROBE_FILL)) {
        value = p.peer < 0 ? 0 : measure(&p, (probe_kind)r->kind);
        barrier(g);
    } else if (p.is_first) {
        value = send_stream(&p, r->kind == PROBE_FILL);
    } else {
        receive_stream(&p);
    }
    free(p.buffer);
    return value;
}

static void answer(job_io *io, const probe_request *r, const rank_pair *pairs)
{
    const group *const g = io->group;
    const double own = take_part(g, r, pairs);
    double *const values = allocate_or_abort(g->rank ? 0 : (size_t)g->size, sizeof *values);
    MPI_Request pending;
    PMPI_Igather(&own, 1, MPI_DOUBLE, values, 1, MPI_DOUBLE, 0, g->comm, &pending);
    mpi_await(&pending, g->oversubscribed);
    for (size_t i = 0; g->rank == 0 && i < r->pair_count; i++)
        job_io_write(io, &values[pairs[i].from], sizeof *values);
    job_io_commit(io);
    free(values);
}

void probe_serve(job_io *io, const char *folder)
{
    probe_request r;
    while (job_io_await_request(io, folder, &r, sizeof r), r.kind != PROBE_END) {
        rank_pair *const pairs = allocate_or_abort(r.pair_count, sizeof *pairs);
        job_io_await_request(io, folder, pairs, r.pair_count * sizeof *pairs);
        answer(io, &r, pairs);
        free(pairs);
    }
}
