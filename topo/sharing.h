/* The options in `costs` that say how simultaneous messages share a link in the simulator. */
#ifndef TOPO_SHARING_H
#define TOPO_SHARING_H

#include "base/error.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#define SHARING_KEY "sharing"
#define ACK_RATIO_KEY "ack_ratio"
#define EAGER_BYTES_KEY "eager_bytes"

typedef enum sharing_rule { SHARING_NOT_GIVEN, SHARING_FIFO, SHARING_FAIR } sharing_rule;

/* Zeroed, it gives no option, and links serve whole messages in turn. */
typedef struct link_sharing {
    sharing_rule rule;
    bool has_ack_ratio, has_eager_bytes;
    double ack_ratio;     /* what a flow takes of the opposite direction, over its own rate */
    uint64_t eager_bytes; /* ack_ratio applies only to longer messages */
} link_sharing;

bool sharing_has_option(const char *key);

/* Sets the option `key`. `text` is NULL for a JSON value of the wrong type. */
fo_status sharing_read_one(const char *key, const char *text, link_sharing *given, fo_error *error);

void sharing_override(link_sharing *sharing, const link_sharing *given);

/* Adds the options that are given. Returns false without memory. */
bool sharing_to_json(const link_sharing *given, json_t *object);

#endif
