/* Uses libfanout beside libfanout-mpi. */
#include "../../support/beside_dropin.h"

#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int works = library_works(), count = 0;
    MPI_Allreduce(&works, &count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("%d ranks simulated\n", count);
    return MPI_Finalize();
}
