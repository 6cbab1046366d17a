#include "tuning/table_file.h"

#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/names.h"
#include "core/collective.h"

#include <stdlib.h>

enum { MAX_RULES = 10000 };

typedef enum field { COLLECTIVE, PES, BYTES, ALGORITHM, HOSTS, FIELDS } field;

static const char *const FIELD_NAMES[FIELDS] = {"collective", "pes", "bytes", "algorithm", "hosts"};

static const char *const SPANS[] = {"one", "many", "any"};

typedef struct reader {
    document doc;
    char *folder;
    file_cache *files;
    numbering sizes, cases; /* of the rules so far */
} reader;

static fo_status read_algorithm(const reader *r, const char *text, tuning_rule *rule,
                                fo_error *error)
{
    rule->is_auto = names_equal(text, "auto");
    if (rule->is_auto || names_equal(text, "native"))
        return FO_OK;
    TRY(algorithm_open_from(r->files, text, r->folder, &rule->algorithm, error));
    return algorithm_serves(rule->algorithm, rule->collective, error) == FO_OK ? FO_OK
                                                                               : FO_BAD_INPUT;
}

static fo_status read_field(const reader *r, field which, const char *text, tuning_rule *rule,
                            fo_error *error)
{
    size_t span;
    switch (which) {
    case COLLECTIVE:
        return collective_find(text, &rule->collective, error);
    case PES:
        return number_read_int(text, 1, MAX_PES, &rule->pes, error);
    case BYTES:
        return number_read(text, 0, collective_has_data(rule->collective) ? INT64_MAX : 0,
                           &rule->bytes, error);
    case ALGORITHM:
        return read_algorithm(r, text, rule, error);
    default:
        TRY(names_find("value", text, SPANS, LENGTH(SPANS), &span, error));
        rule->hosts = (host_span)(span + 1);
        return FO_OK;
    }
}

static fo_status read_rule(const reader *r, const json_t *object, tuning_rule *rule,
                           fo_error *error)
{
    const json_t *given[FIELDS];
    TRY(document_members(&r->doc, object, FIELD_NAMES, FIELDS, given, error));
    rule->hosts = ANY_HOSTS;
    for (field f = 0; f < FIELDS; f++) {
        size_text buffer;
        const char *const text = json_scalar(given[f], &buffer);
        if (!text && (given[f] || f != HOSTS))
            return DOCUMENT_FAIL(&r->doc, given[f] ? given[f] : object, error,
                                 "the rule needs one value for \"%s\"", FIELD_NAMES[f]);
        if (text && read_field(r, f, text, rule, error) != FO_OK) {
            error_locate(error, "%s", FIELD_NAMES[f]);
            return document_locate(&r->doc, given[f], FO_BAD_INPUT, error);
        }
    }
    return FO_OK;
}

static fo_status check_new(reader *r, const json_t *object, const tuning_rule *rule,
                           fo_error *error)
{
    uint32_t size, number;
    if (!numbering_get(&r->sizes, rule->bytes, &size))
        return FAIL_MEMORY(error);
    for (unsigned hosts = ONE_HOST; hosts <= MANY_HOSTS; hosts++) {
        if (!(rule->hosts & hosts))
            continue;
        const uint32_t known = r->cases.count;
        const uint32_t kind =
            (size * COLLECTIVE_COUNT + (uint32_t)collective_index(rule->collective)) * ANY_HOSTS +
            hosts;
        if (!numbering_get(&r->cases, pair_key(kind, (uint32_t)rule->pes), &number))
            return FAIL_MEMORY(error);
        if (number < known)
            return DOCUMENT_FAIL(&r->doc, object, error,
                                 "an earlier rule has the same collective, pes and bytes");
    }
    return FO_OK;
}

static fo_status read_rules(reader *r, tuning_rules *rules, fo_error *error)
{
    static const char *const KEYS[] = {"format", "rules"};
    const json_t *given[LENGTH(KEYS)];
    TRY(document_check_format(&r->doc, json_member(r->doc.root, "format"), TUNING_FORMAT, error));
    TRY(document_members(&r->doc, r->doc.root, KEYS, LENGTH(KEYS), given, error));
    const size_t count = json_array_size(given[1]);
    if (!count || count > MAX_RULES)
        return DOCUMENT_FAIL(&r->doc, given[1] ? given[1] : r->doc.root, error,
                             "\"rules\" must be a list of 1 to %d rules", MAX_RULES);
    rules->items = allocate(count, sizeof *rules->items);
    if (!rules->items)
        return FAIL_MEMORY(error);
    while (rules->count < count) {
        const json_t *const object = json_array_get(given[1], rules->count);
        tuning_rule *const rule = &rules->items[rules->count++];
        TRY(read_rule(r, object, rule, error));
        TRY(check_new(r, object, rule, error));
    }
    return FO_OK;
}

fo_status tuning_file_read(const char *path, file_cache *files, tuning_rules *rules,
                           fo_error *error)
{
    reader r = {.folder = file_folder_of(path), .files = files};
    fo_status status = r.folder ? document_read(path, &r.doc, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = read_rules(&r, rules, error);
    if (status == FO_OK && !(rules->folder = realpath(r.folder, NULL)))
        status = FAIL(error, FO_FAILED, "cannot find the folder of %s", path);
    document_free(&r.doc);
    numbering_free(&r.sizes);
    numbering_free(&r.cases);
    free(r.folder);
    return status;
}

void tuning_rules_free(tuning_rules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        algorithm_close(rules->items[i].algorithm);
    free(rules->items);
    free(rules->folder);
}

fo_status tuning_print_rule(tuning_printer *p, const tuning_rule *rule, const char *spec,
                            fo_error *error)
{
    json_t *const object =
        json_pack("{s:s, s:s, s:i, s:I, s:s}", "collective", collective_name(rule->collective),
                  "hosts", SPANS[rule->hosts - 1], "pes", rule->pes, "bytes",
                  (json_int_t)rule->bytes, "algorithm", spec);
    if (!object)
        return FAIL(error, FO_BAD_INPUT, "the name %s is not UTF-8", spec);
    fputs(p->rules++ ? ",\n  " : "{\"format\": \"" TUNING_FORMAT "\",\n \"rules\": [\n  ", p->out);
    json_dumpf(object, p->out, 0);
    json_decref(object);
    return FO_OK;
}

fo_status tuning_print_end(const tuning_printer *p, fo_error *error)
{
    fputs("\n ]}\n", p->out);
    return p->rules && p->rules <= MAX_RULES
               ? FO_OK
               : FAIL(error, FO_TOO_LARGE, "a table must have 1 to %d rules, not %zu", MAX_RULES,
                      p->rules);
}
