/* The checks of a request's values against each other, which programs and sweeps share. */
#ifndef API_REQUEST_H
#define API_REQUEST_H

#include "core/collective.h"
#include "fanout/ops.h"
#include "fanout/recording.h"

/* FO_UNSUPPORTED unless the root is a position in a set of `pes`. */
fo_status request_check_root(int root, int pes, fo_error *error);

/* FO_UNSUPPORTED unless `bytes` are a whole number of the operator's elements. */
fo_status request_check_elements(const fo_op *op, const char *type, uint64_t bytes,
                                 fo_error *error);

/* FO_TOO_LARGE unless the request's buffers can be addressed, with blocks of `bytes`. */
fo_status request_check_blocks(const request *r, uint64_t bytes, fo_error *error);

/* Reads a program's request into `r`, which points to the set, shares and skew of `owner`. */
fo_status request_read(const fo_machine *m, const fo_request *given, fo_recording *owner,
                       request *r, fo_error *error);

#endif
