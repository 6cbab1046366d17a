/* Uses libfanout beside libfanout-shmem. */
#include "../../support/beside_dropin.h"

#include <shmem.h>
#include <stdio.h>

int main(void)
{
    shmem_init();
    const bool works = library_works();
    shmem_barrier_all();
    puts(works ? "passed" : "failed");
    shmem_finalize();
    return !works;
}
