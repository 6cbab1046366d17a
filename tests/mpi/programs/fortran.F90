! Built once for each interface: INTERFACE is 77 for mpif.h, 90 for `use mpi`, or 8 for mpi_f08.
program collectives
#if INTERFACE == 8
    use mpi_f08
    implicit none
    type(MPI_Datatype) :: absolute
#elif INTERFACE == 90
    use mpi
    implicit none
    integer :: absolute
#else
    implicit none
    include 'mpif.h'
    integer :: absolute
#endif
    integer :: rank, ranks, status, level, values(3)
    integer, volatile :: far(3)
    integer(MPI_ADDRESS_KIND) :: address(1)
    double precision :: total

#if INTERFACE == 8
    call MPI_Init()
#elif INTERFACE == 90
    call MPI_Init_thread(MPI_THREAD_FUNNELED, level, status)
    if (level < MPI_THREAD_FUNNELED) error stop 'level'
#else
    call MPI_Init(status)
#endif
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, status)

    values = rank
    status = -1
    call MPI_Allreduce(MPI_IN_PLACE, values, 3, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, status)
    if (any(values /= ranks - 1) .or. status /= MPI_SUCCESS) error stop 'allreduce'

    total = 1.5d0
    if (rank == 1) then
        call MPI_Reduce(MPI_IN_PLACE, total, 1, MPI_REAL8, MPI_SUM, 1, MPI_COMM_WORLD, status)
        if (total /= 1.5d0 * ranks) error stop 'reduce'
    else
        call MPI_Reduce(total, values, 1, MPI_REAL8, MPI_SUM, 1, MPI_COMM_WORLD, status)
    end if

    far = rank + 7
    call MPI_Get_address(far, address(1), status)
    call MPI_Type_create_hindexed(1, [3], address, MPI_INTEGER, absolute, status)
    call MPI_Type_commit(absolute, status)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, MPI_COMM_WORLD, status)
    if (any(far /= 7)) error stop 'bcast'
    call MPI_Type_free(absolute, status)

    values = -1
    values(rank + 1) = rank + 4
    call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, values, 1, MPI_INTEGER, &
                       MPI_COMM_WORLD, status)
    if (any(values /= [4, 5, -1])) error stop 'allgather'

    call MPI_Barrier(MPI_COMM_WORLD, status)
    call MPI_Finalize(status)
end program
