/* Communicators of every kind, in great numbers, and from several threads. */
#include "cases.h"

#include <dirent.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/stat.h>

static void kinds(void)
{
    MPI_Comm half, reversed, copy;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    check_each_collective(reversed, 9, 1, 0);
    MPI_Comm_dup(reversed, &copy);
    MPI_Comm_free(&reversed);
    const MPI_Comm all[] = {WORLD, half, copy, MPI_COMM_SELF};
    for (int turn = 0; turn < 12; turn++)
        check_each_collective(all[turn % 4], turn < 8 ? turn : 20000, turn / 4, turn);
    MPI_Comm_free(&half); /* and `copy` is left for MPI_Finalize */
}

static void inter(void)
{
    MPI_Comm half, bridge, merged;
    int others = 0, value = rank == 0 ? 42 : 0;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, !(rank % 2), 0, &bridge);
    MPI_Bcast(&value, 1, MPI_INT, rank % 2 ? 0 : rank ? MPI_PROC_NULL : MPI_ROOT, bridge);
    CHECK(value == (rank == 0 || rank % 2 ? 42 : 0));
    MPI_Allreduce(&(int){1}, &others, 1, MPI_INT, MPI_SUM, bridge);
    CHECK(others == (size + rank % 2) / 2);
    MPI_Reduce(&others, &value, 1, MPI_INT, MPI_MAX,
               rank % 2 ? 0
               : rank   ? MPI_PROC_NULL
                        : MPI_ROOT,
               bridge);
    CHECK(rank != 0 || value == (size + 1) / 2);
    int *const remote = zeroed(size, sizeof *remote);
    MPI_Allgather(&rank, 1, MPI_INT, remote, 1, MPI_INT, bridge);
    CHECK(remote[0] == 1 - rank % 2);
    free(remote);
    MPI_Barrier(bridge);
    MPI_Intercomm_merge(bridge, rank % 2, &merged);
    check_each_collective(merged, 9, 1, 0);
    MPI_Comm_free(&merged);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
}

typedef struct usage {
    long heap_kib, shared_kib, descriptors;
} usage;

static usage usage_now(void)
{
    const struct mallinfo2 heap = mallinfo2();
    usage u = {(long)((heap.uordblks + heap.hblkhd) >> 10), 0, 0};
    DIR *descriptors = opendir("/proc/self/fd");
    CHECK(descriptors);
    for (const struct dirent *entry; (entry = readdir(descriptors)); u.descriptors++) {
        char target[64] = "";
        struct stat facts;
        if (readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) > 0 &&
            strstr(target, "memfd:fanout") &&
            fstatat(dirfd(descriptors), entry->d_name, &facts, 0) == 0)
            u.shared_kib += facts.st_blocks / 2;
    }
    closedir(descriptors);
    return u;
}

/* A freed handle comes back at once, for a communicator of another size or order. */
static void thousands_in_turn(void)
{
    usage before = {0};
    for (int turn = 0; turn < 2100; turn++) {
        MPI_Comm comm;
        if (turn == 100)
            before = usage_now();
        MPI_Comm_split(WORLD, turn % 3 ? 0 : rank, turn % 2 ? rank : -rank, &comm);
        check_each_collective(comm, 3, turn / 2, turn);
        MPI_Comm_free(&comm);
    }
    const usage after = usage_now();
    CHECK(after.shared_kib < before.shared_kib + 100 && after.descriptors == before.descriptors);
    CHECK_THAT(after.heap_kib < before.heap_kib + 100, "%ld", after.heap_kib - before.heap_kib);
}

/* Each goes on from the counts of slots and of direct copies that the one before left. */
static void long_calls_in_turn(void)
{
    for (int turn = 0; turn < 4; turn++) {
        MPI_Comm comm;
        PMPI_Barrier(WORLD);
        MPI_Comm_split(WORLD, 0, turn % 2 ? rank : -rank, &comm);
        check_each_collective(comm, 140000, turn / 2, turn);
        MPI_Comm_free(&comm);
    }
}

static void over_128_at_once(void)
{
    MPI_Comm comms[130];
    for (int i = 0; i < COUNT_OF(comms); i++) {
        MPI_Comm_dup(WORLD, &comms[i]);
        MPI_Barrier(comms[i]);
    }
    for (int i = 0; i < COUNT_OF(comms); i++)
        MPI_Comm_free(&comms[i]);
    MPI_Barrier(WORLD);
}

/* Every tenth fills its pools, whose pages must go back to the system. */
static void a_thousand_at_once(void)
{
    static MPI_Comm comms[1000];
    const usage before = usage_now();
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < COUNT_OF(comms); i++) {
            MPI_Comm_dup(i < 10 ? MPI_COMM_SELF : WORLD, &comms[i]);
            if (i >= 10 || rank == 0)
                check_each_collective(comms[i], i % 10 ? 3 : 30000, i, i);
        }
        const usage held = usage_now();
        CHECK(held.shared_kib > before.shared_kib + 40000);
        CHECK(held.descriptors == before.descriptors);
        PMPI_Barrier(WORLD);
        for (int i = 0; i < COUNT_OF(comms); i++)
            MPI_Comm_free(&comms[i]);
        PMPI_Barrier(WORLD);
        CHECK(usage_now().shared_kib < held.shared_kib - 30000);
        PMPI_Barrier(WORLD);
    }
}

/* Rank 0 is through with all of them before the others start, and they go in the other order. A
 * library's broadcast may wait for its receivers, but the drop-in's short ones do not. */
static void broadcast_in_opposite_orders(MPI_Comm *comms, int count)
{
    for (int i = 0; rank == 0 && i < count; i++) {
        MPI_Bcast(&i, 1, MPI_INT, 0, comms[i]);
        MPI_Comm_free(&comms[i]);
    }
    PMPI_Barrier(WORLD);
    for (int i = count, value; rank != 0 && i-- > 0;) {
        MPI_Bcast(&value, 1, MPI_INT, 0, comms[i]);
        CHECK_THAT(value == i, "but %d", value);
        MPI_Comm_free(&comms[i]);
    }
}

static void freed_before_use(void)
{
    MPI_Comm comms[40];
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < COUNT_OF(comms); i++)
            MPI_Comm_dup(i % 3 ? comms[i - 1] : WORLD, &comms[i]);
        broadcast_in_opposite_orders(comms, COUNT_OF(comms));
    }
}

/* Constructors in which only some ranks get a communicator, or take part, come first. */
static void constructors(void)
{
    MPI_Comm comms[16], *next = comms, some, grouped;
    MPI_Group all, most;
    MPI_Request pending;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_excl(all, 1, &(int){size - 1}, &most);
    MPI_Comm_create(WORLD, most, &some);
    if (some != MPI_COMM_NULL) {
        MPI_Comm_create_group(WORLD, most, 0, &grouped);
        check_each_collective(grouped, 3, 0, 1);
        check_each_collective(some, 3, 0, 2);
        MPI_Comm_free(&grouped);
        MPI_Comm_free(&some);
    }
    MPI_Comm_create_group(WORLD, all, 0, &grouped);
    MPI_Comm_dup(grouped, &some);
    check_each_collective(some, 3, 0, 3);
    check_each_collective(grouped, 3, 0, 4);
    MPI_Comm_dup(grouped, next++);
    MPI_Comm_dup(some, next++);
    MPI_Comm_idup(WORLD, next++, &pending);
    MPI_Wait(&pending, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    MPI_Comm_dup_with_info(WORLD, MPI_INFO_NULL, next++);
    MPI_Comm_split(WORLD, 0, 0, next++);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, next++);
    MPI_Comm_create(WORLD, all, next++);
    MPI_Cart_create(WORLD, 1, &size, &(int){0}, false, next++);
    MPI_Cart_sub(next[-1], &(int){1}, next);
    next++;
    int *const none = zeroed(size, sizeof *none);
    MPI_Graph_create(WORLD, size, none, none, false, next++);
    MPI_Dist_graph_create(WORLD, 0, none, none, none, none, MPI_INFO_NULL, false, next++);
    MPI_Dist_graph_create_adjacent(WORLD, 0, none, none, 0, none, none, MPI_INFO_NULL, false,
                                   next++);
    broadcast_in_opposite_orders(comms, (int)(next - comms));
    free(none);
    MPI_Comm_free(&grouped);
    MPI_Comm_free(&some);
    MPI_Group_free(&most);
    MPI_Group_free(&all);
}

static void thousands_of_sizes(void)
{
    check_each_collective(WORLD, 3000, 0, 0);
    const usage before = usage_now();
    for (int count = 0; count < 3000; count++)
        check_each_collective(WORLD, count, count, 0);
    CHECK(usage_now().heap_kib < before.heap_kib + 1024);
}

static void *work(void *parent)
{
    for (int turn = 0; turn < 3; turn++) {
        MPI_Comm comm;
        MPI_Comm_dup(*(MPI_Comm *)parent, &comm);
        for (int call = 0; call < 20; call++)
            check_each_collective(call % 2 ? comm : *(MPI_Comm *)parent, call % 7 ? call : 9000,
                                  call, turn);
        MPI_Comm_free(&comm);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t ids[3];
    MPI_Comm comms[3];
    for (int i = 0; i < 3; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    for (int i = 0; i < 3; i++)
        CHECK(pthread_create(&ids[i], NULL, work, &comms[(i + rank) % 3]) == 0);
    for (int i = 0; i < 3; i++)
        pthread_join(ids[i], NULL);
    for (int i = 0; i < 3; i++) {
        check_each_collective(comms[i], 5, 0, 0);
        MPI_Comm_free(&comms[i]);
    }
}

static int last_words(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    check_each_collective(WORLD, 5, 0, 0);
    return MPI_SUCCESS;
}

/* Libraries such as PETSc clean up from an attribute of MPI_COMM_SELF. */
static void during_finalize(void)
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, last_words, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
}

static int barrier_on_delete(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)key, (void)value, (void)extra;
    return MPI_Barrier(comm);
}

/* The ranks set their attribute before, after or without a first collective, so their callbacks run
 * before or after the drop-in's. With a receive pending, MPICH runs them only in MPI_Wait. */
static void collectives_while_freeing(void)
{
    int key;
    const usage before = usage_now();
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, barrier_on_delete, &key, NULL);
    for (int turn = 0; turn < 150; turn++) {
        const bool is_early = turn % 4 == 0 || (turn % 4 == 1 && rank == 0);
        MPI_Comm comm;
        MPI_Request pending = MPI_REQUEST_NULL;
        MPI_Comm_dup(WORLD, &comm);
        if (is_early)
            MPI_Comm_set_attr(comm, key, NULL);
        if (turn % 4 != 3)
            MPI_Barrier(comm);
        if (!is_early)
            MPI_Comm_set_attr(comm, key, NULL);
        if (turn == 3 || (turn / 4 == 1 && rank == 0)) {
            MPI_Irecv(NULL, 0, MPI_INT, rank, 0, comm, &pending);
            MPI_Send(NULL, 0, MPI_INT, rank, 0, comm);
        }
        MPI_Comm_free(&comm);
        MPI_Wait(&pending, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
        MPI_Comm_split(WORLD, rank, 0, &comm);
        check_each_collective(comm, 1, 0, turn);
        MPI_Comm_free(&comm);
    }
    MPI_Comm_free_keyval(&key);
    CHECK(usage_now().shared_kib < before.shared_kib + 200);
}

MAIN(MPI_THREAD_MULTIPLE, CASE(collectives_while_freeing), CASE(kinds), CASE(inter),
     CASE(thousands_in_turn), CASE(a_thousand_at_once), CASE(thousands_of_sizes), CASE(threads),
     CASE(during_finalize), CASE(constructors), CASE(freed_before_use), CASE(long_calls_in_turn),
     CASE(over_128_at_once))
