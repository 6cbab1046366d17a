/* Communicators of every kind, in great numbers, and from several threads. */
#include "cases.h"

#include <dirent.h>
#include <malloc.h>
#include <pthread.h>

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
    long heap_kib, regions, descriptors;
} usage;

static usage usage_now(void)
{
    const struct mallinfo2 heap = mallinfo2();
    usage u = {(long)((heap.uordblks + heap.hblkhd) >> 10), 0, 0};
    char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    DIR *descriptors = opendir("/proc/self/fd");
    CHECK(maps && descriptors);
    while (fgets(line, sizeof line, maps))
        u.regions += strstr(line, "memfd:fanout") != NULL;
    while (readdir(descriptors))
        u.descriptors++;
    fclose(maps);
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
    CHECK(after.regions == before.regions && after.descriptors == before.descriptors);
    CHECK_THAT(after.heap_kib < before.heap_kib + 100, "%ld", after.heap_kib - before.heap_kib);
}

/* Rank 0 also holds some of its own, so it reaches the limit before the others do. */
static void a_thousand_at_once(void)
{
    static MPI_Comm comms[1000];
    const usage before = usage_now();
    for (int i = 0; i < COUNT_OF(comms); i++) {
        MPI_Comm_dup(i < 10 ? MPI_COMM_SELF : WORLD, &comms[i]);
        if (i >= 10 || rank == 0)
            check_each_collective(comms[i], 3, i, i);
    }
    const usage held = usage_now();
    CHECK(held.regions > before.regions && held.regions <= 128);
    CHECK(held.descriptors == before.descriptors);
    for (int i = 0; i < COUNT_OF(comms); i++)
        MPI_Comm_free(&comms[i]);
    MPI_Comm_dup(WORLD, comms);
    check_each_collective(comms[0], 3, 0, 0);
    CHECK(usage_now().regions == before.regions + 1);
    MPI_Comm_free(comms);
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
        if (turn == 3) {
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
    CHECK(usage_now().regions <= 1);
}

MAIN(MPI_THREAD_MULTIPLE, CASE(collectives_while_freeing), CASE(kinds), CASE(inter),
     CASE(thousands_in_turn), CASE(a_thousand_at_once), CASE(thousands_of_sizes), CASE(threads),
     CASE(during_finalize))
