/* A PMPI tool that defines only MPI_Wait. With TOOL_BYPASSES set, it finds the library's routine by
 * dlsym. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    __typeof__(PMPI_Wait) *const next =
        getenv("TOOL_BYPASSES") ? dlsym(RTLD_NEXT, "MPI_Wait") : PMPI_Wait;
    puts("tool: MPI_Wait");
    return next(request, status);
}
