/* Non-blocking and persistent collectives, and their requests among the library's. */
#include "cases.h"

#include <pthread.h>

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait and MPI_Waitall */

/* Too long for the shared memory, so the sum cannot end while a rank stays away from it. */
enum { LONG = 100000 };

typedef struct sum {
    MPI_Comm comm;
    int count, salt;
    int *in, *out;
} sum;

static sum new_sum(MPI_Comm comm, int count)
{
    return (sum){comm, count, 0, zeroed(count, sizeof(int)), zeroed(count, sizeof(int))};
}

static void fill(sum *s, int salt)
{
    s->salt = salt;
    for (int i = 0; i < s->count; i++) {
        s->in[i] = salt + i + rank;
        s->out[i] = -1;
    }
}

static sum start_sum(MPI_Comm comm, int count, int salt, MPI_Request *request)
{
    sum s = new_sum(comm, count);
    fill(&s, salt);
    MPI_Iallreduce(s.in, s.out, count, MPI_INT, MPI_SUM, comm, request);
    return s;
}

static sum persistent_sum(MPI_Comm comm, int count, MPI_Request *request)
{
    const sum s = new_sum(comm, count);
    PERSISTENT(Allreduce)(s.in, s.out, count, MPI_INT, MPI_SUM, comm, MPI_INFO_NULL, request);
    return s;
}

static void check_sum(const sum *s)
{
    for (int i = 0; i < s->count; i++)
        CHECK_THAT(s->out[i] == (s->salt + i) * size + size * (size - 1) / 2, "at %d of %d", i,
                   s->count);
}

static void end_sum(const sum *s)
{
    check_sum(s);
    free(s->in);
    free(s->out);
}

static MPI_Comm duplicate(void)
{
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    return comm;
}

enum { WAIT, TEST, GET_STATUS, WAITALL, TESTALL, WAITANY, TESTANY, WAITSOME, TESTSOME, WAYS };
enum { NONE, SHORT_SUM, RECEIVE, LONG_SUM, SEND, IDLE, STARTED, MIXED };

/* Completes some of the requests, and returns how many, or MPI_UNDEFINED once all are complete. */
static int complete_some(int way, int turn, MPI_Request *requests, int *indices,
                         MPI_Status *statuses)
{
    int flag = false, done = 0;
    for (int i = 0; i < MIXED; i++)
        indices[i] = way <= GET_STATUS ? turn : i;
    if (way <= TESTALL && turn == MIXED)
        return MPI_UNDEFINED;
    switch (way) {
    case WAIT:
        return MPI_Wait(&requests[turn], statuses) == MPI_SUCCESS;
    case TEST:
        MPI_Test(&requests[turn], &flag, statuses);
        return flag;
    case GET_STATUS:
        MPI_Request_get_status(requests[turn], &flag, statuses);
        return flag;
    case WAITALL:
        return MPI_Waitall(MIXED, requests, statuses) == MPI_SUCCESS ? MIXED : 0;
    case TESTALL:
        MPI_Testall(MIXED, requests, &flag, statuses);
        return flag ? MIXED : 0;
    case WAITANY:
        MPI_Waitany(MIXED, requests, indices, statuses);
        return *indices == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
    case TESTANY:
        MPI_Testany(MIXED, requests, indices, &flag, statuses);
        return flag && *indices == MPI_UNDEFINED ? MPI_UNDEFINED : flag;
    case WAITSOME:
        MPI_Waitsome(MIXED, requests, &done, indices, statuses);
        CHECK(done != 0);
        return done;
    default:
        MPI_Testsome(MIXED, requests, &done, indices, statuses);
        return done;
    }
}

static void mixed_in(int way, MPI_Request *requests, sum *sums)
{
    const int left = (rank + size - 1) % size;
    int got = -1, seen[MIXED] = {0}, indices[MIXED], is_cancelled;
    MPI_Status statuses[MIXED];
    if (rank == way % size)
        usleep(2000);
    sums[SHORT_SUM] = start_sum(WORLD, 3, way, &requests[SHORT_SUM]);
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, way, WORLD, &requests[RECEIVE]);
    sums[LONG_SUM] = start_sum(WORLD, LONG, way, &requests[LONG_SUM]);
    MPI_Issend(&rank, 1, MPI_INT, (rank + 1) % size, way, WORLD, &requests[SEND]);
    fill(&sums[STARTED], way);
    MPI_Start(&requests[STARTED]);
    requests[SHORT_SUM] = MPI_Request_f2c(MPI_Request_c2f(requests[SHORT_SUM]));
    for (int turn = 0, done = 0; done != MPI_UNDEFINED; turn += done) {
        memset(statuses, 1, sizeof statuses);
        done = complete_some(way, turn, requests, indices, statuses);
        for (int i = 0; done != MPI_UNDEFINED && i < done; i++) {
            const int index = indices[i];
            MPI_Test_cancelled(&statuses[i], &is_cancelled);
            CHECK_THAT(!seen[index]++ && !is_cancelled, "in way %d at %d", way, index);
            check_sum(&sums[index]);
            CHECK(index != RECEIVE ||
                  (got == left && statuses[i].MPI_SOURCE == left && statuses[i].MPI_TAG == way));
        }
    }
    if (way == GET_STATUS)
        MPI_Waitall(MIXED, requests, statuses);
    for (int i = 0; i < MIXED; i++) {
        CHECK_THAT(seen[i] == (way <= TESTALL || (i != NONE && i != IDLE)), "in way %d", way);
        CHECK_THAT((requests[i] == MPI_REQUEST_NULL) == (i < IDLE), "in way %d", way);
    }
    end_sum(&sums[SHORT_SUM]);
    end_sum(&sums[LONG_SUM]);
}

static void mixed(void)
{
    MPI_Request requests[MIXED] = {MPI_REQUEST_NULL};
    sum sums[MIXED] = {0};
    PERSISTENT(Barrier)(WORLD, MPI_INFO_NULL, &requests[IDLE]);
    sums[STARTED] = persistent_sum(WORLD, 100, &requests[STARTED]);
    for (int way = 0; way < WAYS; way++)
        mixed_in(way, requests, sums);
    MPI_Request_free(&requests[IDLE]);
    MPI_Request_free(&requests[STARTED]);
    CHECK(requests[IDLE] == MPI_REQUEST_NULL && requests[STARTED] == MPI_REQUEST_NULL);
    end_sum(&sums[STARTED]);
}

/* For a run in which only the barrier is served. */
static void partly_served(void)
{
    MPI_Request requests[3];
    MPI_Status statuses[3];
    sum often = persistent_sum(WORLD, 5, &requests[0]);
    fill(&often, 1);
    if (rank)
        usleep(2000);
    MPI_Start(&requests[0]);
    const sum once = start_sum(WORLD, 5, 2, &requests[1]);
    MPI_Ibarrier(WORLD, &requests[2]);
    MPI_Waitall(3, requests, statuses);
    MPI_Request_free(&requests[0]);
    end_sum(&often);
    end_sum(&once);
}

/* A receive is too short, and the served request beside it still completes. */
static void error_in_status(void)
{
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int class, one;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    const sum s = start_sum(WORLD, LONG, 0, &requests[0]);
    MPI_Irecv(&one, 1, MPI_INT, (rank + size - 1) % size, 0, WORLD, &requests[1]);
    MPI_Send((int[2]){0}, 2, MPI_INT, (rank + 1) % size, 0, WORLD);
    MPI_Error_class(MPI_Waitall(2, requests, statuses), &class);
    CHECK(class == MPI_ERR_IN_STATUS && statuses[0].MPI_ERROR == MPI_SUCCESS);
    MPI_Error_class(statuses[1].MPI_ERROR, &class);
    CHECK(class == MPI_ERR_TRUNCATE && requests[0] == MPI_REQUEST_NULL);
    end_sum(&s);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

/* The last rank starts the barrier only after the others have tested it. */
static void unfinished(void)
{
    MPI_Comm other = duplicate();
    MPI_Request request;
    MPI_Status status;
    int flags[4], index, done;
    if (rank == size - 1)
        MPI_Barrier(other);
    MPI_Ibarrier(WORLD, &request);
    if (rank != size - 1) {
        MPI_Test(&request, &flags[0], &status);
        MPI_Request_get_status(request, &flags[1], &status);
        MPI_Testall(1, &request, &flags[2], &status);
        MPI_Testany(1, &request, &index, &flags[3], &status);
        CHECK(!flags[0] && !flags[1] && !flags[2] && !flags[3] && index == MPI_UNDEFINED);
        MPI_Testsome(1, &request, &done, &index, &status);
        CHECK(done == 0 && request != MPI_REQUEST_NULL);
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
        MPI_Request_get_status_all(1, &request, &flags[0], &status);
        MPI_Request_get_status_any(1, &request, &index, &flags[1], &status);
        MPI_Request_get_status_some(1, &request, &done, &index, &status);
        CHECK(!flags[0] && !flags[1] && done == 0);
#endif
        MPI_Barrier(other);
    }
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
    for (done = 0; !done;)
        MPI_Request_get_status_some(1, &request, &done, &index, &status);
    MPI_Request_get_status_all(1, &request, &flags[0], &status);
    MPI_Request_get_status_any(1, &request, &index, &flags[1], &status);
    CHECK(done == 1 && flags[0] && flags[1] && index == 0 && request != MPI_REQUEST_NULL);
#endif
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&other);
}

/* The first rank's first call on a communicator returns before the others make theirs. */
static void first_calls(void)
{
    MPI_Comm comms[3];
    MPI_Group all;
    MPI_Request request;
    MPI_Comm_group(WORLD, &all);
    MPI_Comm_split(WORLD, 0, rank, &comms[0]);
    MPI_Comm_idup(WORLD, &comms[1], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_create_group(WORLD, all, 0, &comms[2]);
    for (int i = 0; i < COUNT_OF(comms); i++) {
        if (rank != 0)
            PMPI_Barrier(WORLD);
        const sum s = start_sum(comms[i], 5, i, &request);
        if (rank == 0)
            PMPI_Barrier(WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        end_sum(&s);
        MPI_Barrier(comms[i]);
        MPI_Ibarrier(comms[i], &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Comm_free(&comms[i]);
    }
    MPI_Group_free(&all);
}

enum { IN_RECV, IN_PROBE, IN_WAIT, IN_FENCE, IN_SPLIT, IN_SERVED, IN_PASSED_ON, BLOCKS };

/* Rank 0 cannot return until every rank has called this. */
static void block(int how, MPI_Comm other, MPI_Win window)
{
    MPI_Comm split;
    MPI_Request request;
    if (how <= IN_WAIT && rank)
        MPI_Ssend(NULL, 0, MPI_INT, 0, how, WORLD);
    for (int from = 1; how <= IN_WAIT && !rank && from < size; from++) {
        if (how == IN_PROBE)
            MPI_Probe(from, how, WORLD, MPI_STATUS_IGNORE);
        if (how == IN_WAIT) {
            MPI_Irecv(NULL, 0, MPI_INT, from, how, WORLD, &request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(NULL, 0, MPI_INT, from, how, WORLD, MPI_STATUS_IGNORE);
        }
    }
    if (how == IN_FENCE)
        MPI_Win_fence(0, window);
    if (how == IN_SPLIT) {
        MPI_Comm_split(other, 0, 0, &split);
        MPI_Comm_free(&split);
    }
    if (how == IN_SERVED)
        MPI_Barrier(other);
    if (how == IN_PASSED_ON)
        PMPI_Barrier(other);
}

static void blocked(void)
{
    MPI_Comm other = duplicate();
    MPI_Win window;
    MPI_Request request;
    void *memory;
    MPI_Win_allocate(8, 1, MPI_INFO_NULL, other, &memory, &window);
    for (int how = 0; how < BLOCKS; how++) {
        const sum s = start_sum(WORLD, LONG, how, &request);
        if (rank == 0)
            block(how, other, window);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (rank != 0)
            block(how, other, window);
        end_sum(&s);
        /* A progress thread has stopped polling by then. */
        if (how == IN_WAIT)
            usleep(300000);
    }
    MPI_Win_free(&window);
    MPI_Comm_free(&other);
}

/* Rank 0 waits in a barrier for a rank whose send it must match. */
static void library_progresses(void)
{
    MPI_Request barrier, receive = MPI_REQUEST_NULL;
    for (int tests = 0; tests < 2; tests++) {
        if (rank == 0)
            MPI_Irecv(NULL, 0, MPI_INT, 1, 0, WORLD, &receive);
        if (rank == 1) {
            usleep(2000);
            MPI_Ssend(NULL, 0, MPI_INT, 0, 0, WORLD);
        }
        MPI_Ibarrier(WORLD, &barrier);
        for (int flag = !tests; !flag;)
            MPI_Test(&barrier, &flag, MPI_STATUS_IGNORE);
        MPI_Wait(&barrier, MPI_STATUS_IGNORE);
        MPI_Wait(&receive, MPI_STATUS_IGNORE);
    }
}

static void many_with_blocking_calls(void)
{
    enum { CALLS = 100 };
    MPI_Request requests[CALLS];
    sum sums[CALLS];
    for (int i = 0; i < CALLS; i++) {
        sums[i] = start_sum(WORLD, i % 25 ? i * i / 4 : LONG, i, &requests[i]);
        if (i % 40 == 30)
            check_each_collective(WORLD, i, i, i);
    }
    for (int i = 0; i < CALLS; i++) {
        const int next = rank % 2 ? i : CALLS - 1 - i;
        MPI_Wait(&requests[next], MPI_STATUS_IGNORE);
        end_sum(&sums[next]);
    }
}

/* The ranks start the calls of several communicators, and persistent calls, in different orders. */
static void any_order(void)
{
    enum { CALLS = 4 };
    MPI_Comm comms[] = {duplicate(), duplicate()};
    MPI_Request requests[CALLS];
    sum sums[CALLS] = {[2] = persistent_sum(WORLD, LONG, &requests[2])};
    sums[3] = persistent_sum(WORLD, LONG, &requests[3]);
    for (int round = 0; round < 3; round++) {
        for (int turn = 0; turn < CALLS; turn++) {
            const int i = (round + (rank % 2 ? turn : CALLS - 1 - turn)) % CALLS;
            if (i < 2) {
                sums[i] = start_sum(comms[i], LONG, round + i, &requests[i]);
            } else {
                fill(&sums[i], round + i);
                MPI_Startall(1, &requests[i]);
            }
        }
        for (int i = 0; i < CALLS; i++) {
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
            (i < 2 ? end_sum : check_sum)(&sums[i]);
        }
    }
    for (int i = 0; i < 2; i++) {
        MPI_Request_free(&requests[2 + i]);
        end_sum(&sums[2 + i]);
        MPI_Comm_free(&comms[i]);
    }
}

static void freed_handles(void)
{
    MPI_Comm comm = duplicate();
    MPI_Datatype every_other;
    MPI_Request requests[3];
    int once[] = {rank, -1, rank}, often[] = {0, -1, 0};
    MPI_Type_vector(2, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    PERSISTENT(Bcast)(often, 1, every_other, 0, comm, MPI_INFO_NULL, &requests[0]);
    MPI_Ibcast(once, 1, every_other, 1, comm, &requests[1]);
    const sum s = start_sum(comm, LONG, 0, &requests[2]);
    MPI_Type_free(&every_other);
    MPI_Comm_free(&comm);
    comm = duplicate();
    check_each_collective(comm, 1000, 0, 0);
    for (int round = 1; round < 3; round++) {
        often[0] = often[2] = round + rank;
        MPI_Start(&requests[0]);
        MPI_Waitall(3, requests, (MPI_Status[3]){{0}});
        CHECK(often[0] == round && often[1] == -1 && often[2] == round);
    }
    CHECK(once[0] == 1 && once[1] == -1 && once[2] == 1);
    end_sum(&s);
    MPI_Request_free(&requests[0]);
    MPI_Comm_free(&comm);
}

static void *sum_often(void *comm)
{
    MPI_Request request;
    for (int i = 0; i < 30; i++) {
        const sum s = start_sum(*(MPI_Comm *)comm, i % 10 ? i : LONG, i, &request);
        if (i % 3 == 0)
            MPI_Barrier(s.comm);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        end_sum(&s);
    }
    return NULL;
}

static void threads(void)
{
    MPI_Comm comms[] = {duplicate(), duplicate(), duplicate()};
    pthread_t ids[COUNT_OF(comms)];
    for (int i = 0; i < COUNT_OF(comms); i++)
        CHECK(pthread_create(&ids[i], NULL, sum_often, &comms[i]) == 0);
    for (int i = 0; i < COUNT_OF(comms); i++) {
        pthread_join(ids[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
}

static void many_persistent(void)
{
    enum { CALLS = 300 };
    MPI_Request requests[CALLS];
    MPI_Status statuses[CALLS];
    sum sums[CALLS];
    for (int i = 0; i < CALLS; i++) {
        sums[i] = persistent_sum(WORLD, 2, &requests[i]);
        fill(&sums[i], i);
    }
    MPI_Startall(CALLS, requests);
    MPI_Waitall(CALLS, requests, statuses);
    for (int i = 0; i < CALLS; i++) {
        MPI_Request_free(&requests[i]);
        end_sum(&sums[i]);
    }
}

/* Only for served requests: the libraries need not notice these mistakes. */
static void misuse(void)
{
    MPI_Request request;
    PERSISTENT(Barrier)(WORLD, MPI_INFO_NULL, &request);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (rank == 0) {
        MPI_Start(&request);
        CHECK(MPI_Start(&request) == MPI_ERR_REQUEST);
        CHECK(MPI_Request_free(&request) == MPI_ERR_REQUEST);
    }
    MPI_Barrier(WORLD);
    if (rank != 0)
        MPI_Start(&request);
    CHECK(MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    CHECK(MPI_Request_free(&request) == MPI_SUCCESS);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

static void different_lengths(void)
{
    MPI_Request request;
    const sum s = start_sum(WORLD, 1 + rank, 0, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    end_sum(&s);
}

static MPI_Request last_requests[2];
static sum last_sum;

static int end_last_requests(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    MPI_Wait(&last_requests[0], MPI_STATUS_IGNORE);
    MPI_Request_free(&last_requests[1]);
    end_sum(&last_sum);
    CHECK(last_requests[0] == MPI_REQUEST_NULL && last_requests[1] == MPI_REQUEST_NULL);
    return MPI_SUCCESS;
}

static void ended_in_finalize(void)
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_last_requests, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    PERSISTENT(Barrier)(WORLD, MPI_INFO_NULL, &last_requests[1]);
    last_sum = start_sum(WORLD, LONG, 0, &last_requests[0]);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

MAIN(getenv("THREADS") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, CASE(mixed), CASE(first_calls),
     CASE(partly_served), CASE(error_in_status), CASE(unfinished), CASE(blocked),
     CASE(library_progresses), CASE(many_with_blocking_calls), CASE(any_order), CASE(freed_handles),
     CASE(threads), CASE(many_persistent), CASE(misuse), CASE(different_lengths),
     CASE(ended_in_finalize))
