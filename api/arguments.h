/* Checking the pointers that a program passes. */
#ifndef API_ARGUMENTS_H
#define API_ARGUMENTS_H

#include "base/error.h"

/* Returns from a public function if its parameter is NULL. */
#define REQUIRE(parameter, error)                                                                  \
    do {                                                                                           \
        if (!(parameter))                                                                          \
            return FAIL((error), FO_BAD_INPUT, "%s: `" #parameter "` is NULL", __func__);          \
    } while (0)

#endif
