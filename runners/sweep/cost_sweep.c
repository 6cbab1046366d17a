#include "runners/sweep/cost_sweep.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SWEPT_COSTS = 8 };

static fo_status too_many_cases(fo_error *error)
{
    return FAIL(error, FO_TOO_LARGE,
                "a sweep can vary at most %d costs, over at most %d combinations of values",
                MAX_SWEPT_COSTS, MAX_COST_CASES);
}

size_t cost_sweep_count(const cost_sweep *s)
{
    size_t count = 1;
    const char *key;
    json_t *values;
    json_object_foreach (s->values, key, values)
        count *= json_array_size(values);
    return count;
}

/* `one` has a single cost, with its key and value in the spelling that run.json and rows use. */
static fo_status add_spelt_value(cost_sweep *s, json_t *one, fo_error *error)
{
    const char *const key = json_object_iter_key(json_object_iter(one));
    if (!key || (!s->values && !(s->values = json_object())) ||
        (!json_object_get(s->values, key) && json_object_set_new(s->values, key, json_array())))
        return FAIL_MEMORY(error);
    json_t *const value = json_object_get(one, key), *const list = json_object_get(s->values, key);
    json_t *const text = json_is_string(value)
                             ? json_incref(value)
                             : json_string(number_real(json_number_value(value)).text);
    bool is_new = true;
    for (size_t i = 0; is_new && i < json_array_size(list); i++)
        is_new = !json_equal(json_array_get(list, i), text);
    const bool added = !is_new || json_array_append(list, text) == 0;
    json_decref(text);
    if (!added)
        return FAIL_MEMORY(error);
    return json_object_size(s->values) > MAX_SWEPT_COSTS || cost_sweep_count(s) > MAX_COST_CASES
               ? too_many_cases(error)
               : FO_OK;
}

static fo_status add_value(cost_sweep *s, const char *key, const char *text, fo_error *error)
{
    cost_case alone = {.costs = costs_none()};
    fo_status status = costs_read_pair(key, text, &alone.costs, &alone.links, error);
    json_t *const one = status == FO_OK ? costs_to_json(&alone.costs, &alone.links) : NULL;
    if (status == FO_OK)
        status = add_spelt_value(s, one, error);
    json_decref(one);
    cost_case_free(&alone);
    return status;
}

/* Adds a value, or those of a range. `first` gains the first of them, unless it has one. */
static fo_status add_values(cost_sweep *s, const char *key, const char *text, strings *first,
                            fo_error *error)
{
    strings values = {0};
    fo_status status = FO_OK;
    if (!text)
        status = add_value(s, key, NULL, error); /* for its message */
    else if (!strstr(text, ".."))
        status = strings_add(&values, "%s", text) ? FO_OK : FAIL_MEMORY(error);
    else if ((status = number_expand_reals(text, &values, error)) != FO_OK)
        error_locate(error, "%.80s", key);
    for (size_t i = 0; status == FO_OK && i < values.count; i++)
        status = first->count || strings_add(first, "%s", values.items[i])
                     ? add_value(s, key, values.items[i], error)
                     : FAIL_MEMORY(error);
    strings_free(&values);
    return status;
}

/* Moves a member's values to the sweep, and leaves the first of them in `plain`. */
static fo_status take_member(cost_sweep *s, const char *key, const json_t *member, json_t *plain,
                             fo_error *error)
{
    const bool is_list = json_array_size(member) > 0;
    if (json_is_ignored_key(key) ||
        !(is_list || (json_is_string(member) && strstr(json_string_value(member), ".."))))
        return FO_OK;
    strings first = {0};
    fo_status status = FO_OK;
    for (size_t i = 0; status == FO_OK && i < MAX(json_array_size(member), 1); i++) {
        size_text buffer;
        const char *const text = json_scalar(is_list ? json_array_get(member, i) : member, &buffer);
        status = add_values(s, key, text, &first, error);
    }
    if (status == FO_OK && first.count &&
        json_object_set_new(plain, key, json_string(first.items[0])))
        status = FAIL_MEMORY(error);
    strings_free(&first);
    return status;
}

fo_status cost_sweep_read_object(const document *doc, const json_t *object, cost_sweep *s,
                                 fo_error *error)
{
    /* The copy is shallow, so the document still knows the lines of its other members. */
    json_t *const plain =
        json_is_object(object) ? json_copy((json_t *)object) : json_incref((json_t *)object);
    fo_status status = plain ? FO_OK : FAIL_MEMORY(error);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member)
        if (status == FO_OK)
            status = document_locate(doc, member, take_member(s, key, member, plain, error), error);
    if (status == FO_OK)
        status = costs_read_object(doc, plain, &s->first.costs, &s->first.links, error);
    json_decref(plain);
    return status;
}

static fo_status read_file(const char *name, const char *folder, cost_sweep *s, fo_error *error)
{
    char *const path = file_path_in(folder, name);
    document doc = {0};
    fo_status status = path ? document_read(path, &doc, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = cost_sweep_read_object(&doc, doc.root, s, error);
    document_free(&doc);
    free(path);
    return status;
}

/* "0,5" may be the values 0 and 5, or a half. */
static fo_status check_no_decimal_comma(const char *key, const char *value, const char *next,
                                        fo_error *error)
{
    if (value[strspn(value, "0123456789 ")] || next[strspn(next, "0123456789")])
        return FO_OK;
    return FAIL(error, FO_BAD_INPUT,
                "%.80s=%.20s,%.20s may have a decimal comma; write %.20s.%.20s for one value, or "
                "%.20s.0,%.20s for two",
                key, value, next, value, next, value, next);
}

/* Reads `count` pieces, of which the first is "key=value" and the rest are further values. */
static fo_status read_pieces(char *const *pieces, size_t count, cost_sweep *s, fo_error *error)
{
    char *const equals = strchr(*pieces, '=');
    if (!equals || (count > 1 && !*pieces[count - 1]))
        return FAIL(error, FO_BAD_INPUT, "the cost \"%.80s\" is not of the form key=value",
                    equals ? "" : *pieces);
    *equals = '\0';
    if (count == 2)
        TRY(check_no_decimal_comma(*pieces, equals + 1, pieces[1], error));
    strings first = {0};
    fo_status status = FO_OK;
    for (size_t i = 0; status == FO_OK && i < count && (count > 1 || strstr(equals + 1, "..")); i++)
        status = add_values(s, *pieces, i ? pieces[i] : equals + 1, &first, error);
    if (status == FO_OK)
        status = costs_read_pair(*pieces, first.count ? first.items[0] : equals + 1,
                                 &s->first.costs, &s->first.links, error);
    strings_free(&first);
    return status;
}

fo_status cost_sweep_read(const char *spec, const char *folder, cost_sweep *s, fo_error *error)
{
    if (costs_spec_is_file(spec))
        return read_file(spec, folder, s, error);
    strings pieces = {0};
    fo_status status = strings_split(&pieces, spec, ',') ? FO_OK : FAIL_MEMORY(error);
    for (size_t start = 0, end = 1; status == FO_OK && start < pieces.count; start = end++) {
        while (end < pieces.count && !strchr(pieces.items[end], '=') &&
               !cost_key_is_valid(pieces.items[end]))
            end++;
        status = read_pieces(pieces.items + start, end - start, s, error);
    }
    strings_free(&pieces);
    return status;
}

json_t *cost_sweep_to_json(const cost_sweep *s)
{
    json_t *const object = costs_to_json(&s->first.costs, &s->first.links);
    if (!s->values || json_object_update(object, s->values) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The keys are sorted, so that the same costs have the same text in every sweep. */
static char *swept_text(const cost_sweep *s, size_t index)
{
    char text[MAX_SWEPT_COSTS * (sizeof(link_cost_key) + sizeof(size_text))] = "";
    const char *keys[MAX_SWEPT_COSTS], *key;
    size_t count = 0, stride = cost_sweep_count(s);
    json_t *values;
    json_object_foreach (s->values, key, values)
        keys[count++] = key;
    qsort(keys, count, sizeof *keys, by_key);
    for (size_t i = 0; i < count; i++) {
        values = json_object_get(s->values, keys[i]);
        stride /= json_array_size(values);
        text_append(
            text, sizeof text, "%s%s=%s", i ? "," : "", keys[i],
            json_string_value(json_array_get(values, index / stride % json_array_size(values))));
    }
    return strdup(text);
}

fo_status cost_sweep_case(const cost_sweep *s, size_t index, cost_case *c, fo_error *error)
{
    const link_costs *const links = &s->first.links;
    *c = (cost_case){.costs = s->first.costs};
    if ((links->path && !(c->links.path = strdup(links->path))) ||
        (s->values && !(c->swept = swept_text(s, index))))
        return FAIL_MEMORY(error);
    if (c->swept)
        TRY(costs_read(c->swept, NULL, &c->costs, &c->links, error));
    const size_t swept_count = c->links.count;
    bool is_replaced[MAX_SWEPT_COSTS] = {false};
    for (size_t given = 0; given < links->count; given++) {
        const link_cost *const item = &links->items[given];
        size_t i = 0;
        while (i < swept_count &&
               strcmp(link_cost_key_of(&c->links.items[i]).text, link_cost_key_of(item).text) != 0)
            i++;
        /* A cost that is given twice stays so, for the topology to refuse. */
        if (i == swept_count || is_replaced[i]) {
            TRY(link_costs_add(&c->links, *item, error));
        } else {
            is_replaced[i] = true;
            c->links.items[i].line = item->line;
        }
    }
    link_sharing sharing = links->sharing;
    sharing_override(&sharing, &c->links.sharing);
    c->links.sharing = sharing;
    return FO_OK;
}

void cost_case_free(cost_case *c)
{
    link_costs_free(&c->links);
    free(c->swept);
    c->swept = NULL;
}

void cost_sweep_free(cost_sweep *s)
{
    cost_case_free(&s->first);
    json_decref(s->values);
    s->values = NULL;
}
