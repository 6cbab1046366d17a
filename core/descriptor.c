#include "core/descriptor.h"

#include "base/memory.h"
#include "base/names.h"
#include "core/recorder.h"
#include "core/segment.h"
#include "core/spec.h"
#include "core/walk.h"

#include <stdlib.h>
#include <string.h>

static fo_status check_parameter(const fo_algorithm *d, const fo_parameter *p, fo_error *error)
{
    if (!*p->name || strlen(p->name) > MAX_NAME_LENGTH || strpbrk(p->name, ":=, "))
        return FAIL(error, FO_BAD_INPUT,
                    "the parameter \"%.80s\" needs a name of 1 to %d letters, without blanks, ':', "
                    "'=' or ','",
                    p->name, MAX_NAME_LENGTH);
    if (spec_key_pipelines(p->name))
        return FAIL(error, FO_BAD_INPUT, "the parameter \"%s\" is fanout's own; see .segmenting",
                    p->name);
    if (p->least < 0 || p->usual < p->least || p->usual > p->most)
        return FAIL(
            error, FO_BAD_INPUT,
            "the parameter \"%s\" needs 0 <= .least <= .usual <= .most, but they are %d, %d and %d",
            p->name, p->least, p->usual, p->most);
    for (const fo_parameter *earlier = d->parameters; earlier < p; earlier++)
        if (names_equal(earlier->name, p->name))
            return FAIL(error, FO_BAD_INPUT, "the parameter \"%s\" is declared twice", p->name);
    return FO_OK;
}

static const char *missing_field(const fo_algorithm *d)
{
    if (!d->name || !*d->name)
        return "a .name";
    if (!d->steps == !d->tree)
        return "exactly one of .steps and .tree";
    if (!descriptor_collectives(d) || (d->collectives & ~FO_UNEVEN) > EVERY_COLLECTIVE)
        return ".collectives, such as FO_BCAST | FO_REDUCE";
    if (d->tree && descriptor_collectives(d) & ~tree_collectives())
        return ".steps for a collective that trees do not serve";
    if (d->refuses && !d->restriction)
        return "a .restriction that says what .refuses tests";
    if ((unsigned)d->segmenting > FO_SEGMENTS_BY_DEFAULT)
        return "an fo_segmenting in .segmenting";
    return NULL;
}

fo_status descriptor_check(const fo_algorithm *d, fo_error *error)
{
    if (missing_field(d))
        return FAIL(error, FO_BAD_INPUT, "the descriptor needs %s", missing_field(d));
    for (size_t i = 0; i < FO_MAX_PARAMETERS && d->parameters[i].name; i++)
        TRY(check_parameter(d, &d->parameters[i], error));
    return FO_OK;
}

static void call_steps(fo_schedule *s, const fo_call *c, const void *descriptor)
{
    ((const fo_algorithm *)descriptor)->steps(s, c);
}

static void call_tree(fo_tree *t, const fo_call *c, const void *descriptor)
{
    ((const fo_algorithm *)descriptor)->tree(t, c);
}

static int derived_segment(const fo_algorithm *descriptor, const fo_call *c, const forest *f)
{
    if (!descriptor->tree)
        return segment_derive(c, descriptor->stages ? descriptor->stages(c) : c->pes - 1, 1, true);
    return walk_segment(c, f);
}

/* Rounds the parameter `segment` to a whole number of elements, and stores it in the call. */
static void resolve_segment(const fo_algorithm *descriptor, context *x, fo_call *c, const forest *f)
{
    int *const segment = context_value(x, "segment");
    if (!segment)
        return;
    const int bytes = *segment == SEGMENT_DERIVED ? derived_segment(descriptor, c, f) : *segment;
    if (bytes)
        c->segment = MAX((size_t)bytes / c->element_size, 1);
    *segment = bytes ? (int)(c->segment * c->element_size) : 0;
}

fo_status descriptor_record(const fo_algorithm *d, context *x, schedule *s)
{
    fo_call call = context_call(x);
    if (x->request->block_starts && !d->tree && !(d->collectives & FO_UNEVEN))
        return FAIL(x->fault, FO_UNSUPPORTED, "%s needs blocks of one size", x->name);
    const fo_call seen = d->tree ? walk_call_for_tree(&call, d->collectives) : call;
    if (d->refuses && d->refuses(&seen))
        return FAIL(x->fault, FO_UNSUPPORTED, "%s %s", x->name, d->restriction);
    call_memory memory = {0};
    x->memory = &memory;
    forest f = {0};
    fo_status status = d->tree ? forest_build(&seen, call_tree, d, &f) : FO_OK;
    if (status == FO_OK) {
        /* Deriving a segment may look at the levels for any algorithm. */
        const bool follows_levels = memory.follows_levels;
        resolve_segment(d, x, &call, &f);
        memory.follows_levels = follows_levels;
        status = d->tree ? walk_record(&call, &f, s) : record_lists(&call, call_steps, d, s);
        s->is_flat = memory.follows_levels && !call.network->levels;
    }
    x->memory = NULL;
    free(memory.offsets);
    free(memory.spec);
    schedule_free(&memory.composed);
    locality_free(&memory.locality);
    if (x->kept_trees)
        *x->kept_trees = f;
    else
        forest_free(&f);
    /* The error of a step from a file already names the file. */
    if (status != FO_OK && !s->origins)
        error_locate(x->fault, "%s", x->name);
    return status;
}
