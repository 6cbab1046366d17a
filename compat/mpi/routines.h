/* Every collective routine of MPI, with its parameters. The entry points in C and Fortran, the
 * search for other tools and the names in reports all derive from these lists. */
#ifndef COMPAT_MPI_ROUTINES_H
#define COMPAT_MPI_ROUTINES_H

#include "core/collective.h"
#include "engine/mpi/pmpi.h"

/* X(name, non-blocking name, name in lower case, collective). These are in the order of the
 * collectives' indices. */
#define EVEN_ROUTINES(X)                                                                           \
    X(Bcast, Ibcast, bcast, FO_BCAST)                                                              \
    X(Reduce, Ireduce, reduce, FO_REDUCE)                                                          \
    X(Allreduce, Iallreduce, allreduce, FO_ALLREDUCE)                                              \
    X(Barrier, Ibarrier, barrier, FO_BARRIER)                                                      \
    X(Allgather, Iallgather, allgather, FO_ALLGATHER)                                              \
    X(Gather, Igather, gather, FO_GATHER)                                                          \
    X(Scatter, Iscatter, scatter, FO_SCATTER)                                                      \
    X(Alltoall, Ialltoall, alltoall, FO_ALLTOALL)                                                  \
    X(Reduce_scatter_block, Ireduce_scatter_block, reduce_scatter_block, FO_REDUCE_SCATTER)        \
    X(Scan, Iscan, scan, FO_SCAN)                                                                  \
    X(Exscan, Iexscan, exscan, FO_EXSCAN)

#define COLLECTIVE_ROUTINES(X)                                                                     \
    EVEN_ROUTINES(X)                                                                               \
    X(Allgatherv, Iallgatherv, allgatherv, FO_ALLGATHER)                                           \
    X(Gatherv, Igatherv, gatherv, FO_GATHER)                                                       \
    X(Scatterv, Iscatterv, scatterv, FO_SCATTER)                                                   \
    X(Alltoallv, Ialltoallv, alltoallv, FO_ALLTOALL)                                               \
    X(Alltoallw, Ialltoallw, alltoallw, FO_ALLTOALL)                                               \
    X(Reduce_scatter, Ireduce_scatter, reduce_scatter, FO_REDUCE_SCATTER)

/* P(kind, name) for each parameter before `comm`. The names are members of call_arguments. */
#define SENT_BLOCK(P) P(INPUT, sendbuf) P(COUNT, sendcount) P(TYPE, sendtype)
#define RECEIVED_BLOCK(P) P(OUTPUT, recvbuf) P(COUNT, recvcount) P(TYPE, recvtype)
#define SENT_BLOCKS(P) P(INPUT, sendbuf) P(COUNTS, sendcounts) P(DISPLACEMENTS, sdispls)
#define RECEIVED_BLOCKS(P) P(OUTPUT, recvbuf) P(COUNTS, recvcounts) P(DISPLACEMENTS, rdispls)
#define OPERANDS(P) P(INPUT, sendbuf) RECEIVED_BLOCK(P) P(OP, op)

#define Bcast_PARAMETERS(P) RECEIVED_BLOCK(P) P(ROOT, root)
#define Reduce_PARAMETERS(P) OPERANDS(P) P(ROOT, root)
#define Allreduce_PARAMETERS(P) OPERANDS(P)
#define Barrier_PARAMETERS(P)
#define Allgather_PARAMETERS(P) SENT_BLOCK(P) RECEIVED_BLOCK(P)
#define Gather_PARAMETERS(P) SENT_BLOCK(P) RECEIVED_BLOCK(P) P(ROOT, root)
#define Scatter_PARAMETERS(P) SENT_BLOCK(P) RECEIVED_BLOCK(P) P(ROOT, root)
#define Alltoall_PARAMETERS(P) SENT_BLOCK(P) RECEIVED_BLOCK(P)
#define Reduce_scatter_block_PARAMETERS(P) OPERANDS(P)
#define Scan_PARAMETERS(P) OPERANDS(P)
#define Exscan_PARAMETERS(P) OPERANDS(P)
#define Allgatherv_PARAMETERS(P) SENT_BLOCK(P) RECEIVED_BLOCKS(P) P(TYPE, recvtype)
#define Gatherv_PARAMETERS(P) Allgatherv_PARAMETERS(P) P(ROOT, root)
#define Scatterv_PARAMETERS(P) SENT_BLOCKS(P) P(TYPE, sendtype) RECEIVED_BLOCK(P) P(ROOT, root)
#define Alltoallv_PARAMETERS(P)                                                                    \
    SENT_BLOCKS(P) P(TYPE, sendtype) RECEIVED_BLOCKS(P) P(TYPE, recvtype)
#define Alltoallw_PARAMETERS(P)                                                                    \
    SENT_BLOCKS(P) P(TYPES, sendtypes) RECEIVED_BLOCKS(P) P(TYPES, recvtypes)
#define Reduce_scatter_PARAMETERS(P)                                                               \
    P(INPUT, sendbuf) P(OUTPUT, recvbuf) P(COUNTS, recvcounts) P(TYPE, recvtype) P(OP, op)

/* The C type of each kind of parameter. The large-count forms, `_c`, differ in three. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define INPUT_IN_C(count, displacement) const void *
#define OUTPUT_IN_C(count, displacement) void *
#define COUNT_IN_C(count, displacement) count
#define COUNTS_IN_C(count, displacement) const count *
#define DISPLACEMENTS_IN_C(count, displacement) const displacement *
#define TYPE_IN_C(count, displacement) MPI_Datatype
#define TYPES_IN_C(count, displacement) const MPI_Datatype *
#define OP_IN_C(count, displacement) MPI_Op
#define ROOT_IN_C(count, displacement) int

/* `suffix` is empty or _c. Each of these lists ends with `comm`. */
#define DECLARED(kind, name) kind##_IN_C(int, int) name,
#define DECLARED_c(kind, name) kind##_IN_C(MPI_Count, MPI_Aint) name,
/* NOLINTEND(bugprone-macro-parentheses) */
#define C_PARAMETERS(name, suffix) name##_PARAMETERS(DECLARED##suffix) MPI_Comm comm
#define NAMED(kind, name) name,
#define C_ARGUMENTS(name) name##_PARAMETERS(NAMED) comm

/* Its arguments, if the library has large-count forms. MPI_Barrier has none. */
#if MPI_VERSION >= 4
#define IF_LARGE_COUNTS(...) __VA_ARGS__
#else
#define IF_LARGE_COUNTS(...)
#endif

#define ROUTINE_NUMBER(name, ...) ROUTINE_##name,
typedef enum routine_id { COLLECTIVE_ROUTINES(ROUTINE_NUMBER) ROUTINE_COUNT } routine_id;

typedef enum call_form { BLOCKING, NONBLOCKING, PERSISTENT, CALL_FORMS } call_form;

typedef struct routine_descriptor {
    const char *names[CALL_FORMS]; /* MPI_Bcast, MPI_Ibcast, MPI_Bcast_init */
    fo_collective collective;
} routine_descriptor;

#define ROUTINE_DESCRIPTOR(name, nonblocking, lower, collective)                                   \
    {{"MPI_" #name, "MPI_" #nonblocking, "MPI_" #name "_init"}, collective},
static const routine_descriptor ROUTINES[] = {COLLECTIVE_ROUTINES(ROUTINE_DESCRIPTOR)};

#define ROUTINE_NAME(name, ...) "MPI_" #name,

/* An array of counts or displacements: ints, or the wider integers of a large-count form. */
typedef struct integers {
    const void *values;
    size_t width;
} integers;

static inline MPI_Count integer_at(integers array, int index)
{
    return array.width == sizeof(int) ? ((const int *)array.values)[index]
                                      : ((const MPI_Count *)array.values)[index];
}

/* One call of any routine; the members that it lacks are 0. A broadcast's buffer, and the count and
 * datatype of a broadcast or a reduction, are in the `recv` members. */
typedef struct call_arguments {
    routine_id routine;
    call_form form;
    MPI_Comm comm;
    const void *sendbuf;
    void *recvbuf;
    MPI_Count sendcount, recvcount;
    MPI_Datatype sendtype, recvtype;
    MPI_Op op;
    int root;
    integers sendcounts, sdispls, recvcounts, rdispls;
    const MPI_Datatype *sendtypes, *recvtypes;
} call_arguments;

#define AS_SCALAR(name) .name = (name),
#define AS_INTEGERS(name) .name = {name, sizeof *(name)},
#define INPUT_MEMBER AS_SCALAR
#define OUTPUT_MEMBER AS_SCALAR
#define COUNT_MEMBER AS_SCALAR
#define COUNTS_MEMBER AS_INTEGERS
#define DISPLACEMENTS_MEMBER AS_INTEGERS
#define TYPE_MEMBER AS_SCALAR
#define TYPES_MEMBER AS_SCALAR
#define OP_MEMBER AS_SCALAR
#define ROOT_MEMBER AS_SCALAR
#define MEMBER(kind, name) kind##_MEMBER(name)

/* Within a function that has the routine's C_PARAMETERS. */
#define CALL_ARGUMENTS(name, call_form)                                                            \
    ((call_arguments){ROUTINE_##name, call_form, .comm = comm, name##_PARAMETERS(MEMBER)})

#endif
