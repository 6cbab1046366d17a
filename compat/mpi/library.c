#include "compat/mpi/library.h"

#include "compat/common/report.h"
#include "compat/mpi/communicators.h"
#include "compat/mpi/datatypes.h"
#include "compat/mpi/handshake.h"
#include "compat/mpi/placement.h"
#include "compat/mpi/profiler.h"
#include "compat/mpi/requests.h"
#include "compat/mpi/routines.h"
#include "engine/mpi/abort.h"
#include "engine/mpi/transport.h"
#include "tuning/results.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

library_state library;

static const dropin_library MPI_DROPIN = {true, "ranks", {EVEN_ROUTINES(ROUTINE_NAME)}};

void library_abort(const char *routine, const fo_error *error)
{
    fprintf(stderr, "fanout: %s: %s\n", routine, error->text);
    mpi_abort_after_message();
}

static int world_rank(void)
{
    int rank;
    PMPI(Comm_rank)(MPI_COMM_WORLD, &rank);
    return rank;
}

static int world_size(void)
{
    int size;
    PMPI(Comm_size)(MPI_COMM_WORLD, &size);
    return size;
}

/* Shared memory does not show that a rank has died, so only the library can raise that error. */
static bool is_fault_tolerant(void)
{
    const bool *const in_open_mpi = pmpi_optional_variable("ompi_ftmpi_enabled");
    const char *const in_mpich = getenv("MPIR_CVAR_ENABLE_FT");
    return (in_open_mpi && *in_open_mpi) || (in_mpich && *in_mpich && strchr("1tTyY", *in_mpich));
}

/* There is a report if any rank asks for one, since gathering it is collective. */
static fo_status check_all_alike(dropin_settings *p, fo_error *error)
{
    fo_status status = FO_OK;
    p->prints_report = mpi_on_any_rank(MPI_COMM_WORLD, p->prints_report);
    p->policy.counts_calls |= p->prints_report;
    for (size_t i = 0; i < SHARED_VARIABLES; i++)
        if (!mpi_is_like_rank_0(MPI_COMM_WORLD, p->digests[i]) && status == FO_OK)
            status = FAIL(error, FO_BAD_INPUT,
                          "%s, or a file that it names, differs from rank 0's; have the launcher "
                          "pass it to every rank",
                          dropin_variable_name(i).text);
    return status;
}

static fo_status try_forced_algorithms(fo_error *error)
{
    members world;
    fo_status status = members_find(MPI_COMM_WORLD, &world, error);
    if (status == FO_OK)
        status = settings_try(&library.settings, &world.set, world.rank, error);
    members_free(&world);
    return status;
}

static fo_status set_up(fo_error *error)
{
    const fo_status status = settings_read(&MPI_DROPIN, &library.settings, error);
    handshake(library.settings.init_timeout_s);
    TRY(mpi_agree(MPI_COMM_WORLD, status, error));
    if (mpi_agree(MPI_COMM_WORLD, settings_find_unknown(error), error) != FO_OK &&
        world_rank() == 0)
        warn_once(&MPI_DROPIN, "%s", error->text);
    TRY(mpi_agree(MPI_COMM_WORLD,
                  settings_open_topology(&library.settings, world_rank(), world_size(), error),
                  error));
    TRY(mpi_agree(MPI_COMM_WORLD, check_all_alike(&library.settings, error), error));
    TRY(mpi_agree(MPI_COMM_WORLD,
                  world_rank() ? FO_OK : settings_prepare_outputs(&library.settings, error),
                  error));
    TRY(mpi_find_locations(MPI_COMM_WORLD, &library.locations, error));
    TRY(place_ranks(&library.settings.outer, library.locations, error));
    return mpi_agree(MPI_COMM_WORLD, try_forced_algorithms(error), error);
}

static int start(int result)
{
    fo_error error;
    if (result != MPI_SUCCESS || library.has_run)
        return result;
    library.has_run = true;
    if (set_up(&error) != FO_OK) {
        if (world_rank() == 0)
            fprintf(stderr, "fanout: %s\n", error.text);
        PMPI(Finalize)();
        exit(BAD_SETTINGS_STATUS);
    }
    interpose_has_tool = mpi_on_any_rank(MPI_COMM_WORLD, interpose_find_tool());
    library.is_fault_tolerant = mpi_on_any_rank(MPI_COMM_WORLD, is_fault_tolerant());
    if (library.is_fault_tolerant && world_rank() == 0)
        warn_once(&library.is_fault_tolerant,
                  "the job is fault-tolerant, so the MPI library serves every call");
    mpi_transport_start(library.locations);
    PMPI(Comm_split)(MPI_COMM_SELF, 0, 0, &library.alone);
    PMPI(Comm_set_errhandler)(library.alone, MPI_ERRORS_RETURN);
    datatypes_start();
    communicators_start();
    requests_start();
    profiler_start();
    library.is_running = true;
    return MPI_SUCCESS;
}

static int init(int *argc, char ***argv)
{
    return PMPI(Init)(argc, argv);
}

static int init_thread(int *argc, char ***argv, int required, int *provided)
{
    return PMPI(Init_thread)(argc, argv, required, provided);
}

INTERPOSED int MPI_Init(int *argc, char ***argv)
{
    return start(NEXT_TOOL_OR(init, "MPI_Init")(argc, argv));
}

INTERPOSED int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return start(NEXT_TOOL_OR(init_thread, "MPI_Init_thread")(argc, argv, required, provided));
}

/* Without a tool, a program that calls the PMPI_ name means to bypass the drop-in. */
static int start_under_tool(int result)
{
    return interpose_find_tool() ? start(result) : result;
}

INTERPOSED int PMPI_Init(int *argc, char ***argv)
{
    return start_under_tool(init(argc, argv));
}

INTERPOSED int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return start_under_tool(init_thread(argc, argv, required, provided));
}

/* A shell or a launcher that has the drop-in preloaded never starts MPI, and prints nothing. */
__attribute__((destructor)) static void warn_if_bypassed(void)
{
    if (!library.has_run && pmpi_was_started())
        warn_once(&library, "the program's MPI_Init did not reach libfanout-mpi, so no call "
                            "was served; preload it, or link it before the MPI library");
}

/* The bytes that came. */
static size_t receive(void *to, size_t room, int sender, MPI_Comm comm)
{
    int bytes;
    MPI_Status status;
    PMPI(Recv)(to, (int)room, MPI_BYTE, sender, 0, comm, &status);
    PMPI(Get_count)(&status, MPI_BYTE, &bytes);
    return (size_t)bytes;
}

/* Brings the call counts and the tuning results to rank 0: up a binomial tree, on a communicator
 * where no message of the program's can match. */
static void gather(int rank, int size)
{
    static call_count their_lines[MAX_CALL_COUNTS];
    static tuning_result their_tuning_results[MAX_TUNING_RESULTS];
    int hop = 1;
    MPI_Comm own;
    PMPI(Comm_split)(MPI_COMM_WORLD, 0, rank, &own);
    for (; hop < size && !(rank & hop); hop *= 2)
        if (rank + hop < size) {
            call_counts_merge(their_lines,
                              receive(their_lines, sizeof their_lines, rank + hop, own) /
                                  sizeof *their_lines);
            tuning_results_add(
                their_tuning_results,
                receive(their_tuning_results, sizeof their_tuning_results, rank + hop, own) /
                    sizeof *their_tuning_results);
        }
    size_t line_count, tuning_result_count;
    const call_count *const lines = call_counts_all(&line_count);
    const tuning_result *const tuning_results = tuning_results_all(&tuning_result_count);
    if (rank) {
        PMPI(Send)(lines, (int)(line_count * sizeof *lines), MPI_BYTE, rank - hop, 0, own);
        PMPI(Send)
        (tuning_results, (int)(tuning_result_count * sizeof *tuning_results), MPI_BYTE, rank - hop,
         0, own);
    }
    PMPI(Comm_free)(&own);
}

static void finish_report(void)
{
    gather(world_rank(), world_size());
    if (world_rank() != 0)
        return;
    members world;
    if (members_find(MPI_COMM_WORLD, &world, NULL) == FO_OK)
        report_topology(&library.settings, &world.topology);
    members_free(&world);
    report_finish(&library.settings, world_size());
}

static void stop(void)
{
    if (!library.is_running)
        return;
    library.is_running = false;
    requests_end();
    profiler_end();
    communicators_end();
    /* In a fault-tolerant job some ranks may be gone, and the report would wait for them. */
    if (!library.is_fault_tolerant && report_is_wanted(&library.settings))
        finish_report();
    PMPI(Comm_free)(&library.alone);
    mpi_transport_end();
    settings_free(&library.settings);
    free(library.locations);
}

static int finalize(void)
{
    stop();
    return PMPI(Finalize)();
}

INTERPOSED int MPI_Finalize(void)
{
    stop();
    return NEXT_TOOL_OR(finalize, "MPI_Finalize")();
}

INTERPOSED int PMPI_Finalize(void)
{
    return finalize();
}
