/* Checking the pointers that a program passes, and writing its error only on failure. */
#ifndef API_ARGUMENTS_H
#define API_ARGUMENTS_H

#include "base/error.h"

/* Returns from a public function if its parameter is NULL. */
#define REQUIRE(parameter, error)                                                                  \
    do {                                                                                           \
        if (!(parameter))                                                                          \
            return FAIL((error), FO_BAD_INPUT, "%s: `" #parameter "` is NULL", __func__);          \
    } while (0)

/* For work that may write its error and yet succeed. */
static inline fo_status report_failure(fo_status status, const fo_error *cause, fo_error *error)
{
    return status == FO_OK ? FO_OK : FAIL(error, status, "%s", cause->text);
}

#endif
