/* fanout-mpi-worker FOLDER: one rank of the backend `mpi`. `fanout run` and `fanout probe` start
 * it. */
#include "backends/harness/harness.h"
#include "backends/mpi/worker/binding.h"
#include "backends/mpi/worker/cases.h"
#include "backends/mpi/worker/native.h"
#include "backends/mpi/worker/probe.h"
#include "base/clock.h"
#include "topo/host_names.h"

#include <stdlib.h>
#include <string.h>

static handshake handshake_of(const group *world)
{
    handshake info = {.ranks = world->size, .timer_cost_ns = harness_clock_cost_ns()};
    native_library(info.library, sizeof info.library);
    return info;
}

/* Returns false, having told the runner, if the launcher started other ranks than the job's. `pe`
 * is this rank's position in the set, or -1. */
static bool read_head(const group *world, const char *folder, job_head *job, int *pe)
{
    job_io io = job_io_open(world, folder, 0);
    job_io_read(&io, job, sizeof *job);
    if (strncmp(job->format, JOB_FORMAT, sizeof job->format) != 0 ||
        job->step_bytes != sizeof(step))
        abort_job("the job is from another build of fanout");
    int *const ranks = allocate_or_abort((size_t)job->pes, sizeof *ranks);
    job_io_read(&io, ranks, (size_t)job->pes * sizeof *ranks);
    for (*pe = job->pes - 1; *pe >= 0 && ranks[*pe] != world->rank;)
        --*pe;
    free(ranks);
    if (job->ranks != world->size) {
        const handshake info = handshake_of(world);
        job_io_write(&io, &info, sizeof info);
        job_io_commit(&io);
    }
    job_io_close(&io);
    return job->ranks == world->size;
}

static rank_location *find_locations(const group *g)
{
    rank_location *locations;
    fo_error error;
    check_or_abort(mpi_find_locations(g->comm, &locations, &error), &error);
    return locations;
}

static void send_handshake(worker_state *w, const group *world,
                           const rank_location *world_locations)
{
    handshake info = handshake_of(world);
    info.is_oversubscribed = w->pes.oversubscribed;
    info.uncertainty_ns = w->clocks.uncertainty_ns;
    const int64_t now_ns = clock_ns();
    rank_info own = {.offset_ns = line_at(&w->clocks.line, now_ns) - now_ns};
    const host_names names = host_names_own();
    text_append(own.node, sizeof own.node, "%s", names.host);
    text_append(own.slurm_node, sizeof own.slurm_node, "%s", names.slurm_node);
    const size_t count = w->pes.rank ? 0 : (size_t)w->pes.size;
    rank_info *const rank_infos = allocate_or_abort(count, sizeof own);
    PMPI_Gather(&own, sizeof own, MPI_BYTE, rank_infos, sizeof own, MPI_BYTE, 0, w->pes.comm);
    job_io_write(&w->job_io, &info, sizeof info);
    job_io_write(&w->job_io, world_locations, (size_t)world->size * sizeof *world_locations);
    job_io_write(&w->job_io, rank_infos, count * sizeof own);
    job_io_commit(&w->job_io);
    free(rank_infos);
}

static void run_pe(worker_state *w, const char *folder, const group *world,
                   const rank_location *world_locations)
{
    rank_location *const locations = find_locations(&w->pes);
    for (int pe = 0; pe < w->pes.size; pe++)
        locations[pe].is_oversubscribed = w->pes.oversubscribed;
    w->job_io = job_io_open(&w->pes, folder, sizeof w->job + (size_t)w->pes.size * sizeof(int));
    clocks_open(&w->clocks, &w->pes, locations);
    transports_open(&w->transports, &w->pes, locations);
    send_handshake(w, world, world_locations);
    if (w->job.is_probe)
        probe_serve(&w->job_io, folder);
    while (w->answered < w->job.algorithm_count)
        worker_case_run(w);
    job_io_close(&w->job_io);
    transports_close(&w->transports);
    clocks_close(&w->clocks);
    PMPI_Comm_free(&w->pes.comm);
    free(locations);
}

/* A rank outside the set sleeps, to leave its core to the others. */
static void sleep_until_all_are_done(const group *world)
{
    MPI_Request pending;
    int is_done;
    PMPI_Ibarrier(world->comm, &pending);
    while (PMPI_Test(&pending, &is_done, MPI_STATUS_IGNORE), !is_done)
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

static void run_rank(const group *world, const char *folder, const job_head *job, int pe)
{
    const binding bound = bind_ranks(world, pe >= 0);
    rank_location *const world_locations = find_locations(world);
    MPI_Comm pes;
    PMPI_Comm_split(world->comm, pe >= 0 ? 0 : MPI_UNDEFINED, pe, &pes);
    mpi_transport_start(world_locations);
    if (pe >= 0) {
        worker_state w = {
            .job = *job, .pes = group_of(pes, bound.oversubscribed), .local_pes = bound.local_pes};
        run_pe(&w, folder, world, world_locations);
    }
    if (job->pes < world->size)
        sleep_until_all_are_done(world);
    mpi_transport_end();
    free(world_locations);
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] != '/') {
        fputs("This program is started by `fanout run --backend mpi`.\n", stderr);
        return 2;
    }
    PMPI_Init(&argc, &argv);
    const group world = group_of(MPI_COMM_WORLD, true);
    job_head job;
    int pe;
    if (read_head(&world, argv[1], &job, &pe))
        run_rank(&world, argv[1], &job, pe);
    PMPI_Finalize();
    return EXIT_SUCCESS;
}
