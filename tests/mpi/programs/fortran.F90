! Built once for each interface: INTERFACE is 77 for mpif.h, 90 for `use mpi`, or 8 for mpi_f08.
! On two ranks, it calls each blocking collective once, and then MPI_Scan on further types.
#if INTERFACE == 8
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

! An element is a number and ten to the power of its length.
#if INTERFACE == 8
subroutine append_digits(left_address, right_address, count, datatype)
    use, intrinsic :: iso_c_binding
    use mpi_f08
    implicit none
    type(c_ptr), value :: left_address, right_address
    integer :: count
    integer, pointer :: left(:, :), right(:, :)
    type(MPI_Datatype) :: datatype
    call c_f_pointer(left_address, left, [2, count])
    call c_f_pointer(right_address, right, [2, count])
#else
subroutine append_digits(left, right, count, datatype)
    use mpi
    implicit none
    integer :: count, left(2, count), right(2, count), datatype
#endif
    if (datatype /= MPI_2INTEGER) error stop 'the type of an operator'
    right(1, :) = left(1, :) * right(2, :) + right(1, :)
    right(2, :) = left(2, :) * right(2, :)
end subroutine

program collectives
#if INTERFACE == 8
    use mpi_f08
    implicit none
    procedure(MPI_User_function) :: append_digits
#elif INTERFACE == 90
    use mpi
    implicit none
    external append_digits
#else
    implicit none
    include 'mpif.h'
    external append_digits
#endif
    HANDLE(MPI_Comm) :: world
    HANDLE(MPI_Datatype) :: absolute, precise, types(2)
    HANDLE(MPI_Op) :: op
    integer :: rank, status, level, values(3), sent(3)
    integer, volatile :: far(3)
    integer(MPI_ADDRESS_KIND) :: address(1)
    double precision :: total
    real(selected_real_kind(12)) :: part
    logical :: flags(2)

#if INTERFACE == 8
    call MPI_Init()
#elif INTERFACE == 90
    call MPI_Init_thread(MPI_THREAD_FUNNELED, level, status)
    if (level < MPI_THREAD_FUNNELED) error stop 'level'
#else
    call MPI_Init(status)
#endif
    world = MPI_COMM_WORLD
    call MPI_Comm_rank(world, rank, status)
    sent = [1, 2, 3] + 10 * rank

    values = rank
    status = -1
    call MPI_Allreduce(MPI_IN_PLACE, values, 3, MPI_INTEGER, MPI_MAX, world, status)
    if (any(values /= 1) .or. status /= MPI_SUCCESS) error stop 'allreduce'

    total = 1.5d0
    if (rank == 1) then
        call MPI_Reduce(MPI_IN_PLACE, total, 1, MPI_REAL8, MPI_SUM, 1, world, status)
        if (total /= 3) error stop 'reduce'
    else
        call MPI_Reduce(total, values, 1, MPI_REAL8, MPI_SUM, 1, world, status)
    end if

    far = rank + 7
    call MPI_Get_address(far, address(1), status)
    call MPI_Type_create_hindexed(1, [3], address, MPI_INTEGER, absolute, status)
    call MPI_Type_commit(absolute, status)
    call MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, world, status)
    if (any(far /= 7)) error stop 'bcast'
    call MPI_Type_free(absolute, status)

    values = -1
    values(rank + 1) = rank + 4
    call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, values, 1, MPI_INTEGER, world, status)
    call expect('allgather', [4, 5, -1], [4, 5, -1])

    call MPI_Allgatherv(sent, 1 + rank, MPI_INTEGER, values, [1, 2], [2, 0], MPI_INTEGER, world, &
                        status)
    call expect('allgatherv', [11, 12, 1], [11, 12, 1])

    call MPI_Gather(sent, 1, MPI_INTEGER, values, 1, MPI_INTEGER, 1, world, status)
    call expect('gather', [-1, -1, -1], [1, 11, -1])

    call MPI_Gatherv(sent, 2 - rank, MPI_INTEGER, values, [2, 1], [1, 0], MPI_INTEGER, 0, world, &
                     status)
    call expect('gatherv', [11, 1, 2], [-1, -1, -1])

    if (rank == 1) then
        call MPI_Scatter(sent, 1, MPI_INTEGER, MPI_IN_PLACE, 1, MPI_INTEGER, 1, world, status)
    else
        call MPI_Scatter(sent, 1, MPI_INTEGER, values, 1, MPI_INTEGER, 1, world, status)
    end if
    call expect('scatter', [11, -1, -1], [-1, -1, -1])

    call MPI_Scatterv(sent, [1, 2], [2, 0], MPI_INTEGER, values, 1 + rank, MPI_INTEGER, 0, world, &
                      status)
    call expect('scatterv', [3, -1, -1], [1, 2, -1])

    call MPI_Alltoall(sent, 1, MPI_INTEGER, values, 1, MPI_INTEGER, world, status)
    call expect('alltoall', [1, 11, -1], [2, 12, -1])

    call MPI_Alltoallv(sent, [1, 1], [2, 0], MPI_INTEGER, values, [1, 1], [1, 2], MPI_INTEGER, &
                       world, status)
    call expect('alltoallv', [-1, 3, 13], [-1, 1, 11])

    ! A rank keeps a pair, and sends one integer.
    types = MPI_INTEGER
    types(rank + 1) = MPI_2INTEGER
    call MPI_Alltoallw(sent, [1, 1], [0, 8 - 4 * rank], types, values, [1, 1], [0, 8 - 4 * rank], &
                       types, world, status)
    call expect('alltoallw', [1, 2, 11], [3, 12, 13])

    call MPI_Reduce_scatter_block(sent, values, 1, MPI_INTEGER, MPI_SUM, world, status)
    call expect('reduce_scatter_block', [12, -1, -1], [14, -1, -1])

    call MPI_Reduce_scatter(sent, values, [1, 2], MPI_INTEGER, MPI_SUM, world, status)
    call expect('reduce_scatter', [12, -1, -1], [14, 16, -1])

    call MPI_Exscan(sent, values, 2, MPI_INTEGER, MPI_MIN, world, status)
    call expect('exscan', [-1, -1, -1], [1, 2, -1])

    call MPI_Op_create(append_digits, .false., op, status)
    call MPI_Scan([rank + 4, 10], values, 1, MPI_2INTEGER, op, world, status)
    call MPI_Op_free(op, status)
    call expect('scan', [4, 10, -1], [45, 100, -1])

    flags = [rank == 0, .true.]
    call MPI_Scan(MPI_IN_PLACE, flags, 2, MPI_LOGICAL, MPI_LXOR, world, status)
    if (any(flags .neqv. [.true., rank == 0])) error stop 'logical'

    part = 0.25
    call MPI_Type_create_f90_real(12, MPI_UNDEFINED, precise, status)
    call MPI_Scan(MPI_IN_PLACE, part, 1, precise, MPI_SUM, world, status)
    if (part /= 0.25 * (rank + 1)) error stop 'kind'

    call MPI_Barrier(world, status)
    call MPI_Finalize(status)

contains
    ! It resets `values` for the next call.
    subroutine expect(routine, on_rank_0, on_rank_1)
        character(*), intent(in) :: routine
        integer, intent(in) :: on_rank_0(3), on_rank_1(3)
        if (any(values /= merge(on_rank_0, on_rank_1, rank == 0))) error stop routine
        values = -1
    end subroutine
end program
