! Built once for each interface, like fortran.F90. Define EXTENSION for Open MPI 4's MPIX_ names.
#ifdef EXTENSION
#define MPI_Allreduce_init MPIX_Allreduce_init
#define MPI_Barrier_init MPIX_Barrier_init
#endif
program served_requests
#if INTERFACE == 8
    use mpi_f08
#ifdef EXTENSION
    use mpi_f08_ext
#endif
    implicit none
    type(MPI_Request) :: requests(3)
    type(MPI_Datatype) :: types(2)
    type(MPI_Status) :: state
#else
#if INTERFACE == 90
    use mpi
    implicit none
#else
    implicit none
    include 'mpif.h'
#endif
    integer :: requests(3), types(2), state(MPI_STATUS_SIZE)
#endif
    integer :: rank, status, round, which, done, indices(3), counts(2), places(2)
    integer, volatile :: values(100000), total, got, sent(2), swapped(2)
    logical :: flag

    call MPI_Init(status)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)

    do round = 1, 7
        values = rank + round
        got = -1
        call MPI_Iallreduce(MPI_IN_PLACE, values, size(values), MPI_INTEGER, MPI_SUM, &
                            MPI_COMM_WORLD, requests(1), status)
        call MPI_Irecv(got, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2), status)
        call MPI_Ibarrier(MPI_COMM_WORLD, requests(3), status)
        call MPI_Send(rank, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, status)
        do while (is_pending())
            select case (round)
            case (1)
                call MPI_Waitall(3, requests, MPI_STATUSES_IGNORE, status)
            case (2)
                call MPI_Testall(3, requests, flag, MPI_STATUSES_IGNORE, status)
            case (3)
                call MPI_Waitany(3, requests, which, state, status)
            case (4)
                call MPI_Testany(3, requests, which, flag, state, status)
            case (5)
                call MPI_Waitsome(3, requests, done, indices, MPI_STATUSES_IGNORE, status)
            case (6)
                call MPI_Testsome(3, requests, done, indices, MPI_STATUSES_IGNORE, status)
            case (7)
                call MPI_Test(requests(1), flag, state, status)
                call MPI_Wait(requests(2), state, status)
                call MPI_Wait(requests(3), state, status)
            end select
        end do
        if (any(values /= 2 * round + 1) .or. got /= 1 - rank) error stop 'iallreduce'
    end do

    types = MPI_INTEGER
    counts = 1
    places = [0, 4]
    sent = [10 * rank, 10 * rank + 1]
    call MPI_Ialltoallw(sent, counts, places, types, swapped, counts, places, types, &
                        MPI_COMM_WORLD, requests(1), status)
    call MPI_Wait(requests(1), state, status)
    if (any(swapped /= [rank, 10 + rank])) error stop 'ialltoallw'

    call MPI_Allreduce_init(got, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &
                            requests(1), status)
    call MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, requests(2), status)
    do round = 1, 2
        got = round + rank
        if (round == 1) then
            call MPI_Startall(2, requests, status)
        else
            call MPI_Start(requests(1), status)
        end if
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, status)
        if (total /= 2 * round + 1) error stop 'allreduce_init'
    end do
    call MPI_Request_free(requests(1), status)
    call MPI_Request_free(requests(2), status)
    if (is_pending()) error stop 'request_free'
    call MPI_Finalize(status)

contains
    logical function is_pending()
        is_pending = requests(1) /= MPI_REQUEST_NULL .or. requests(2) /= MPI_REQUEST_NULL .or. &
                     requests(3) /= MPI_REQUEST_NULL
    end function
end program
