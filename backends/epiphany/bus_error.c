#include "backends/epiphany/bus_error.h"

#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

static sigjmp_buf recovery;

/* Returning would only repeat the access. */
static void abandon_access(int number)
{
    siglongjmp(recovery, number);
}

static fo_status attempt(chip_access *call, const void *arguments, fo_error *error)
{
    if (sigsetjmp(recovery, 1))
        return FAIL(error, FO_FAILED,
                    "an access to the chip raised SIGBUS, as it does once the board is too hot; "
                    "let it cool, and see dmesg");
    return call(arguments, error);
}

fo_status catch_bus_error(chip_access *call, const void *arguments, fo_error *error)
{
    struct sigaction previous;
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = abandon_access}, &previous);
    const fo_status status = attempt(call, arguments, error);
    sigaction(SIGBUS, &previous, NULL);
    return status;
}
