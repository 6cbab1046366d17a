#include "report/plot/panels.h"

#include "base/memory.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD_PES = 3,
    WORD_SET,
    WORD_ROOT,
    WORD_BYTES,
    WORD_SHARES,
    WORD_IN_PLACE,
    WORD_SKEW,
    WORD_COSTS,
    WORD_ALGORITHM
};

static const unsigned PE_WORDS = 1U << WORD_PES | 1U << WORD_SET;

caption panels_fixed_word(const panel_groups *groups, const family *f, size_t which)
{
    const result_row *const row = family_row(f);
    const axis along = groups->families.axis;
    const char *const texts[] = {row->type, row->op, row->mode};
    caption word = {""};
    if (groups->varying & 1U << which)
        return word;
    if (which < LENGTH(texts))
        CAPTION_ADD(word, "%s", texts[which]);
    else if (which == WORD_PES && along.kind != AXIS_PES)
        CAPTION_ADD(word, "%" PRIu64 "pes", row->pes);
    else if (which == WORD_SET && strncmp(row->set, "0:1:", 4) != 0 && row->set[0])
        CAPTION_ADD(word, "set%s", row->set);
    else if (which == WORD_ROOT && along.kind != AXIS_ROOT)
        CAPTION_ADD(word, "root%" PRIu64, row->root);
    else if (which == WORD_BYTES && along.kind != AXIS_BYTES)
        CAPTION_ADD(word, "%s", number_size(row->bytes).text);
    else if (which == WORD_SHARES && row->shares[0])
        CAPTION_ADD(word, "shares%s", row->shares);
    else if (which == WORD_IN_PLACE && row->in_place)
        CAPTION_ADD(word, "in-place");
    else if (which == WORD_SKEW && along.kind != AXIS_SKEW && row->skew[0])
        CAPTION_ADD(word, "skew%s", row->skew);
    else if (which == WORD_COSTS)
        CAPTION_ADD(word, "%s", axis_other_costs(along, row).text);
    else if (which == WORD_ALGORITHM && row->fixed_algorithm)
        CAPTION_ADD(word, "%s", row->fixed_algorithm);
    return word;
}

/* What the rows say of their topologies. */
typedef struct survey {
    size_t topologies;     /* up to one more than there can be panels */
    bool differ_otherwise; /* the machines do */
    bool has_two_sources;
    bool has_sets_within; /* some topology has several sets of PEs */
} survey;

static survey survey_rows(const results *r)
{
    const result_row *firsts[PLOT_MAX_PANELS + 1];
    survey s = {0};
    for (const result_row *row = r->rows; row < r->rows + r->count && s.topologies < LENGTH(firsts);
         row++) {
        size_t i = 0;
        while (i < s.topologies && strcmp(firsts[i]->topology, row->topology) != 0)
            i++;
        if (i == s.topologies)
            firsts[s.topologies++] = row;
        s.has_sets_within |= row->pes != firsts[i]->pes || strcmp(row->set, firsts[i]->set) != 0;
        s.differ_otherwise |= strcmp(row->backend, r->rows->backend) != 0 ||
                              strcmp(row->transport, r->rows->transport) != 0 ||
                              strcmp(row->source, firsts[i]->source) != 0;
        s.has_two_sources |= strcmp(row->source, r->rows->source) != 0;
    }
    return s;
}

/* Unless a figure is asked for, each PE count keeps its own file, whose name scripts may know,
 * and several results are overlaid. */
static panel_choice choose_panels(const results *r, axis along, const plot_options *options,
                                  unsigned *varying)
{
    const survey s = survey_rows(r);
    panel_choice choice = options->panels;
    const bool is_figure = choice || options->width_pt > 0 || options->speedup_over;
    if (choice == PANELS_AUTO)
        choice = along.kind != AXIS_PES && s.topologies > 1 && s.topologies <= PLOT_MAX_PANELS &&
                         !s.differ_otherwise && (is_figure || !s.has_two_sources)
                     ? PANELS_BY_MACHINE
                     : PANELS_NONE;
    const bool joins_sizes = choice == PANELS_BY_MACHINE && is_figure && !s.has_sets_within;
    *varying = choice == PANELS_BY_PES || joins_sizes ? PE_WORDS
               : choice == PANELS_BY_ROOT             ? 1U << WORD_ROOT
               : choice == PANELS_BY_BYTES            ? 1U << WORD_BYTES
                                                      : 0;
    return choice;
}

/* `places` is a hash table from the fixed words to the last group that has them, or NULL if each
 * family stands alone. Returns false without memory. */
static bool add_panel(panel_groups *groups, json_t *places, const family *f)
{
    char key[FIXED_WORD_COUNT * sizeof(caption)] = "";
    for (size_t which = 0; places && which < FIXED_WORD_COUNT; which++)
        text_append(key, sizeof key, "%s\1", panels_fixed_word(groups, f, which).text);
    const json_t *const known = json_object_get(places, key);
    size_t index = known ? (size_t)json_integer_value(known) : groups->count;
    if (index == groups->count || groups->items[index].count == PLOT_MAX_PANELS) {
        index = groups->count;
        if (!RESERVE(groups->items, groups->capacity, index + 1) || !groups->items ||
            (places && json_object_set_new_nocheck(places, key, json_integer((json_int_t)index))))
            return false;
        groups->items[groups->count++] = (panel_group){0};
    }
    groups->items[index].panels[groups->items[index].count++] = f;
    return true;
}

/* One PE alone sends nothing, so it is drawn only if there is nothing else. Different algorithms
 * with one value of a parameter each are no sweep of it. */
static bool is_worth_drawing(const families *all, const family *f, size_t min_xs)
{
    const bool alone = all->axis.kind != AXIS_PES && family_row(f)->pes == 1;
    bool is_swept = all->axis.kind != AXIS_PARAMETER;
    for (size_t i = 0; i < f->count; i++)
        is_swept |= f->curves[i].count >= min_xs;
    return f->x_count >= min_xs && is_swept && !(alone && min_xs > 1);
}

fo_status panels_group(const results *r, axis along, const plot_options *options, size_t min_xs,
                       panel_groups *groups, fo_error *error)
{
    *groups = (panel_groups){0};
    const panel_choice choice = choose_panels(r, along, options, &groups->varying);
    const families *const all = &groups->families;
    TRY(families_group(r, along, choice != PANELS_BY_MACHINE, &groups->families, error));
    json_t *const places = choice == PANELS_NONE ? NULL : json_object();
    bool done = places || choice == PANELS_NONE;
    for (size_t i = 0; done && i < all->count; i++)
        if (is_worth_drawing(all, &all->items[i], min_xs))
            done = add_panel(groups, places, &all->items[i]);
    json_decref(places);
    return done ? FO_OK : FAIL_MEMORY(error);
}

void panel_groups_free(panel_groups *groups)
{
    families_free(&groups->families);
    free(groups->items);
}
