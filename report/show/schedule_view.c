#include "report/show/schedule_view.h"

#include "base/memory.h"
#include "base/number.h"
#include "core/collective.h"
#include "core/skew.h"

fo_status schedule_view_find_traffic(schedule_view *view, fo_error *error)
{
    TRY(recording_find_traffic(&view->recording, error));
    return flows_by_pair(&view->recording.traffic, &view->pairs, error);
}

fo_status schedule_view_simulate(schedule_view *view, fo_error *error)
{
    double time_us;
    const fo_path *path;
    const fo_link_load *loads;
    TRY(fo_simulate(&view->recording, &time_us, error));
    TRY(fo_critical_path(&view->recording, &path, error));
    TRY(fo_link_loads(&view->recording, &loads, error));
    return fo_lower_bound(&view->recording, &time_us, NULL, error);
}

void schedule_view_free(schedule_view *view)
{
    recording_clear(&view->recording);
    flows_free(&view->pairs);
}

uint32_t schedule_view_bare_signals(const schedule_view *view)
{
    const traffic *const t = &view->recording.traffic;
    uint32_t signals = 0;
    for (uint32_t i = 0; i < t->count; i++)
        signals += !t->messages[i].bytes;
    return signals;
}

uint64_t schedule_view_scratch_bytes(const schedule_view *view)
{
    const schedule *const s = &view->recording.schedule;
    size_t scratch = 0;
    for (int pe = 0; pe < schedule_pes(s); pe++)
        scratch = MAX(scratch, s->scratch[pe]);
    return (uint64_t)scratch * s->request.element_size;
}

caption schedule_view_call(const schedule_view *view)
{
    enum { MAX_SHARES_SHOWN = 16 };
    const request *const r = &view->recording.schedule.request;
    caption title = {""};
    CAPTION_ADD(title, "%s", collective_name(r->collective));
    if (collective_has_data(r->collective))
        CAPTION_ADD(title, " of %s", number_size((uint64_t)r->count * r->element_size).text);
    if (view->type)
        CAPTION_ADD(title, " (%s %s)", view->type, view->operation);
    CAPTION_ADD(title, " on %d PE%s of %.150s", r->set->size, r->set->size == 1 ? "" : "s",
                r->set->topology->name);
    if (collective_has_root(r->collective))
        CAPTION_ADD(title, ", root %d", r->root);
    for (int pe = 0; r->block_starts && pe < MIN(r->set->size, MAX_SHARES_SHOWN); pe++)
        CAPTION_ADD(title, "%s%zu", pe ? "+" : ", shares ",
                    r->block_starts[pe + 1] - r->block_starts[pe]);
    if (r->block_starts && r->set->size > MAX_SHARES_SHOWN)
        CAPTION_ADD(title, "...");
    if (r->skew)
        CAPTION_ADD(title, ", skew %.60s", r->skew->text);
    return title;
}

caption schedule_views_title(const schedule_view *views, size_t count)
{
    caption title = {""};
    for (size_t i = 0; i < count; i++)
        CAPTION_ADD(title, "%.*s%s ", 150 / (int)count, views[i].label, i + 1 < count ? "," : ":");
    CAPTION_ADD(title, "%s", schedule_view_call(views).text);
    return title;
}
