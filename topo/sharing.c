#include "topo/sharing.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"

static const char *const RULES[] = {"fifo", "fair"}; /* from SHARING_FIFO on */

bool sharing_has_option(const char *key)
{
    return names_equal(key, SHARING_KEY) || names_equal(key, ACK_RATIO_KEY) ||
           names_equal(key, EAGER_BYTES_KEY);
}

static fo_status read_rule(const char *text, link_sharing *given, fo_error *error)
{
    size_t index;
    TRY(names_find("kind of sharing", text, RULES, LENGTH(RULES), &index, error));
    given->rule = (sharing_rule)(SHARING_FIFO + index);
    return FO_OK;
}

static fo_status read_ack_ratio(const char *text, link_sharing *given, fo_error *error)
{
    given->has_ack_ratio = number_read_real(text, &given->ack_ratio, error) == FO_OK &&
                           given->ack_ratio >= 0 && given->ack_ratio <= 1;
    return given->has_ack_ratio
               ? FO_OK
               : FAIL(error, FO_BAD_INPUT, ACK_RATIO_KEY " must be a number from 0 to 1");
}

static fo_status read_eager_bytes(const char *text, link_sharing *given, fo_error *error)
{
    given->has_eager_bytes = number_read(text, 0, INT64_MAX, &given->eager_bytes, error) == FO_OK;
    return given->has_eager_bytes
               ? FO_OK
               : FAIL(error, FO_BAD_INPUT, EAGER_BYTES_KEY " must be a size, such as 64K");
}

fo_status sharing_read_one(const char *key, const char *text, link_sharing *given, fo_error *error)
{
    text = text ? text : "";
    if (names_equal(key, SHARING_KEY) && given->rule == SHARING_NOT_GIVEN)
        return read_rule(text, given, error);
    if (names_equal(key, ACK_RATIO_KEY) && !given->has_ack_ratio)
        return read_ack_ratio(text, given, error);
    if (names_equal(key, EAGER_BYTES_KEY) && !given->has_eager_bytes)
        return read_eager_bytes(text, given, error);
    return FAIL(error, FO_BAD_INPUT, "%.80s is given twice", key);
}

void sharing_override(link_sharing *sharing, const link_sharing *given)
{
    if (given->rule != SHARING_NOT_GIVEN)
        sharing->rule = given->rule;
    if (given->has_ack_ratio)
        sharing->ack_ratio = given->ack_ratio;
    if (given->has_eager_bytes)
        sharing->eager_bytes = given->eager_bytes;
    sharing->has_ack_ratio |= given->has_ack_ratio;
    sharing->has_eager_bytes |= given->has_eager_bytes;
}

bool sharing_to_json(const link_sharing *given, json_t *object)
{
    int failures = 0;
    if (given->rule != SHARING_NOT_GIVEN)
        failures |= json_object_set_new(object, SHARING_KEY,
                                        json_string(RULES[given->rule - SHARING_FIFO]));
    if (given->has_ack_ratio)
        failures |= json_object_set_new(object, ACK_RATIO_KEY, json_real(given->ack_ratio));
    if (given->has_eager_bytes)
        failures |= json_object_set_new(object, EAGER_BYTES_KEY,
                                        json_integer((json_int_t)given->eager_bytes));
    return !failures;
}
