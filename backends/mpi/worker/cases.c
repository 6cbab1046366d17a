#include "backends/mpi/worker/cases.h"

#include "backends/harness/harness.h"
#include "backends/mpi/worker/native.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/number.h"
#include "core/skew.h"

#include <stdlib.h>
#include <string.h>

typedef struct prepared_algorithm {
    bool is_native;
    lowered_schedule lowered_schedule;
} prepared_algorithm;

typedef struct worker_case {
    pe_context context; /* first, so that its pointer can be cast to the case's */
    worker_state *worker;
    benchmark_case benchmark_case;
    native_call native;
    prepared_algorithm *algorithms;
    bool *running;
    bool refits; /* the clocks are refitted before the next sample */
} worker_case;

/* The same reduction decides whether the clocks are due for a refit. */
static void agree(pe_context *ctx, int64_t *values, size_t count)
{
    worker_case *const c = (worker_case *)ctx;
    int64_t all[1 + MAX_AGREED_VALUES] = {clocks_need_refit(&c->worker->clocks)};
    memcpy(all + 1, values, count * sizeof *values);
    group_max(&c->worker->pes, all, 1 + count);
    memcpy(values, all + 1, count * sizeof *values);
    c->refits = all[0];
}

static int64_t now(const pe_context *ctx)
{
    return line_at(&((const worker_case *)ctx)->worker->clocks.line, clock_ns());
}

static void call(pe_context *ctx, size_t index, const void *src, void *dst)
{
    worker_case *const c = (worker_case *)ctx;
    if (c->algorithms[index].is_native)
        native_run(&c->native, src, dst);
    else
        transports_run(&c->worker->transports, &c->algorithms[index].lowered_schedule, src, dst);
}

static void announce(pe_context *ctx, size_t index)
{
    worker_case *const c = (worker_case *)ctx;
    job_io_beat(&c->worker->job_io, c->worker->answered + (uint32_t)index);
    if (c->refits)
        clocks_refit(&c->worker->clocks);
    c->refits = false;
    ctx->uncertainty_ns = c->worker->clocks.uncertainty_ns;
}

static schedule read_schedule(const worker_case *c, uint32_t step_count)
{
    const size_t pes = (size_t)c->worker->pes.size;
    const schedule s = {.request = c->benchmark_case.request,
                        .scratch = allocate_or_abort(pes, sizeof *s.scratch),
                        .start = allocate_or_abort(pes + 1, sizeof *s.start),
                        .steps = allocate_or_abort(step_count, sizeof *s.steps)};
    job_io_read(&c->worker->job_io, s.scratch, pes * sizeof *s.scratch);
    job_io_read(&c->worker->job_io, s.start, (pes + 1) * sizeof *s.start);
    job_io_read(&c->worker->job_io, s.steps, step_count * sizeof *s.steps);
    return s;
}

static fo_status check_memory(const worker_case *c, uint64_t own_bytes, uint64_t share,
                              fo_error *error)
{
    const benchmark_case *const b = &c->benchmark_case;
    const uint64_t needed =
        MIN(workload_bytes(&b->request, b->mode, b->in_place), UINT64_MAX / 2) + own_bytes;
    if (needed <= share)
        return FO_OK;
    return FAIL(error, FO_UNSUPPORTED, "each rank needs %s of memory, and one has only %s",
                number_size(needed).text, number_size(share).text);
}

/* Reads and lowers the next algorithm. Every PE returns the same status. */
static fo_status prepare(worker_case *c, prepared_algorithm *a, uint64_t memory_share,
                         fo_error *error)
{
    algorithm_head head;
    job_io_read(&c->worker->job_io, &head, sizeof head);
    a->is_native = head.is_native;
    if (a->is_native) {
        TRY(check_memory(c, 0, memory_share, error));
        native_free(&c->native);
        return native_prepare(&c->benchmark_case, c->worker->pes.comm, &c->native, error);
    }
    schedule s = read_schedule(c, head.step_count);
    fo_status status =
        check_memory(c, transports_bytes(&s, c->benchmark_case.in_place), memory_share, error);
    if (status == FO_OK)
        status = transports_prepare(&c->worker->transports, &c->benchmark_case, &s,
                                    &a->lowered_schedule, error);
    schedule_free(&s);
    return status;
}

static void prepare_all(worker_case *c)
{
    int64_t min_share =
        -(int64_t)(MIN(memory_available(), INT64_MAX) / (uint64_t)c->worker->local_pes);
    agree(&c->context, &min_share, 1);
    const size_t samples = c->context.pe ? 0 : harness_max_samples(c->worker->job.iterations);
    for (size_t i = 0; i < c->benchmark_case.algorithm_count; i++) {
        announce(&c->context, i);
        measurement *const m = &c->context.measurements[i];
        m->samples_us = allocate_or_abort(samples, sizeof(double));
        c->running[i] = prepare(c, &c->algorithms[i], (uint64_t)-min_share, &m->fault) == FO_OK;
    }
}

static bool any_lost_direct_copies(const worker_case *c, const prepared_algorithm *a)
{
    const mpi_endpoint *const mpi = &c->worker->transports.endpoints[TRANSPORT_AUTO];
    int64_t is_lost =
        !a->is_native && a->lowered_schedule.transport == TRANSPORT_AUTO &&
        program_lost_direct_copies(a->lowered_schedule.lowered.program, &mpi->endpoint);
    group_max(&c->worker->pes, &is_lost, 1);
    return is_lost;
}

static void answer(worker_case *c, size_t index)
{
    prepared_algorithm *const a = &c->algorithms[index];
    measurement *const m = &c->context.measurements[index];
    job_io *const io = &c->worker->job_io;
    if (c->running[index])
        m->lost_direct_copies = any_lost_direct_copies(c, a);
    else
        m->fault.status = mpi_agree(c->worker->pes.comm, m->fault.status, &m->fault);
    const outcome o = measurement_outcome(m);
    const outcome_head head = {o.sample_count, o.voided, o.status, (uint32_t)strlen(o.note)};
    job_io_write(io, &head, sizeof head);
    job_io_write(io, o.samples_us, o.sample_count * sizeof *o.samples_us);
    job_io_write(io, o.note, head.note_bytes);
    free(m->samples_us);
    program_release(a->lowered_schedule.lowered.program);
}

static void run_and_answer(worker_case *c)
{
    const job_head *const job = &c->worker->job;
    fo_error error;
    prepare_all(c);
    if (memchr(c->running, true, c->benchmark_case.algorithm_count))
        check_or_abort(harness_run(&c->context, &c->benchmark_case, c->running, job->number,
                                   job->iterations, &error),
                       &error);
    for (size_t i = 0; i < c->benchmark_case.algorithm_count; i++)
        answer(c, i);
    c->worker->answered += (uint32_t)c->benchmark_case.algorithm_count;
    job_io_commit(&c->worker->job_io);
}

static size_t *read_block_starts(worker_state *w)
{
    const size_t count = (size_t)w->pes.size + 1;
    size_t *const starts = allocate_or_abort(count, sizeof *starts);
    job_io_read(&w->job_io, starts, count * sizeof *starts);
    return starts;
}

static skew read_skew(worker_state *w, size_t bytes)
{
    skew s = {0};
    if (!bytes)
        return s;
    char *const text = allocate_or_abort(bytes + 1, 1);
    job_io_read(&w->job_io, text, bytes);
    fo_error error;
    check_or_abort(skew_read(text, &s, &error), &error);
    free(text);
    return s;
}

void worker_case_run(worker_state *w)
{
    case_head head;
    job_io_read(&w->job_io, &head, sizeof head);
    size_t *const block_starts = head.is_uneven ? read_block_starts(w) : NULL;
    skew late = read_skew(w, (size_t)head.skew_bytes);
    const pe_set set = {.size = w->pes.size};
    const backend_settings settings = {.transport = (transport)head.transport};
    const size_t count = (size_t)head.algorithm_count;
    worker_case c = {
        .context = {.pe = w->pes.rank,
                    .oversubscribed = w->pes.oversubscribed,
                    .now = w->clocks.spans_hosts ? now : NULL,
                    .measurements = allocate_or_abort(count, sizeof(measurement)),
                    .agree = agree,
                    .call = call,
                    .announce = announce},
        .worker = w,
        .benchmark_case = {.request = {(fo_collective)head.collective, &set, head.root,
                                       (size_t)head.count, (size_t)head.element_size, block_starts,
                                       &late},
                           .in_place = head.in_place,
                           .mode = (timing_mode)head.mode,
                           .algorithm_count = count,
                           .settings = &settings},
        .algorithms = allocate_or_abort(count, sizeof(prepared_algorithm)),
        .running = allocate_or_abort(count, sizeof(bool)),
    };
    fo_error error;
    if (*head.operation)
        check_or_abort(fo_op_find(head.operation, head.type, &c.benchmark_case.op, &error), &error);
    run_and_answer(&c);
    free(c.context.measurements);
    native_free(&c.native);
    free(block_starts);
    skew_free(&late);
    free(c.algorithms);
    free(c.running);
}
