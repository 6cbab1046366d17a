#include "report/show/page_data.h"

#include "base/memory.h"
#include "report/html.h"

#include <inttypes.h>

/* Of the routes of all the pairs of PEs that one schedule joins. */
enum { MAX_HOPS = 1 << 22 };

/* A time has digits to spare at the page's greatest zoom. */
#define TIME "%.8g"

static const char *comma(size_t index)
{
    return index ? "," : "";
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static ptrdiff_t index_of(const layout *l, int node)
{
    return layout_node(l, node) - l->nodes;
}

static void write_layout(const layout *l, FILE *out)
{
    static const char *const ARRANGEMENTS[] = {
        [ON_GRID] = "grid", [ON_CIRCLE] = "circle", [IN_LAYERS] = "layers"};
    fprintf(out, "{\"arrangement\":\"%s\",\"width\":%g,\"height\":%g,\"pitch\":%g,\n\"nodes\":[",
            ARRANGEMENTS[l->arrangement], l->width, l->height, l->pitch);
    for (size_t i = 0; i < l->count; i++)
        fprintf(out, "%s[%d,%d,%g,%g]", comma(i), l->nodes[i].position, l->nodes[i].layer,
                l->nodes[i].at.x, l->nodes[i].at.y);
    fputs("],\n\"links\":[", out);
    for (size_t i = 0; !layout_is_dense(l) && i < l->links.count; i++)
        fprintf(out, "%s[%td,%td]", comma(i), index_of(l, l->links.items[i].from),
                index_of(l, l->links.items[i].to));
    fputs("]}", out);
}

void page_data_call(const schedule_view *view, const layout *l, FILE *out)
{
    static const char *const RESULTS[] = {[NO_BLOCK] = "none",
                                          [ONE_BLOCK] = "one block",
                                          [BLOCK_PER_PE] = "block per PE",
                                          [OWN_BLOCK_PER_PE] = "own block per PE"};
    const request *const r = &view->recording.schedule.request;
    const collective_descriptor *const d = collective_of(r->collective);
    fputs("{\"title\":", out);
    html_json_string(out, schedule_view_call(view).text);
    fprintf(out,
            ",\"pes\":%d,\"root\":%d,\"reduces\":%s,\"synchronizes\":%s,\"result\":\"%s\",\n"
            "\"blockStarts\":[0",
            r->set->size, d->has_root ? r->root : -1, truth(d->reduces), truth(d->synchronizes),
            RESULTS[d->dst]);
    for (int pe = 1; pe <= r->set->size; pe++)
        fprintf(out, ",%zu", request_block_start(r, pe));
    fputs("],\n\"inputs\":[", out);
    for (int pe = 0; pe < r->set->size; pe++)
        fprintf(out, "%s[%d,%zu]", comma((size_t)pe), (int)request_input(r, pe).buffer,
                request_input(r, pe).count);
    fputs("],\n\"layout\":", out);
    write_layout(l, out);
    fputc('}', out);
}

static fo_status write_routes(const schedule_view *view, const layout *l, FILE *out,
                              fo_error *error)
{
    const pe_set *const set = view->recording.schedule.request.set;
    size_t all_hops = 0;
    fputs(",\n\"routes\":[", out);
    for (size_t i = 0; i < view->pairs.count; i++) {
        int node = set->members[view->pairs.items[i].from];
        const int end = set->members[view->pairs.items[i].to];
        fprintf(out, "%s[%td", comma(i), index_of(l, node));
        for (int hops = 0; node != end; hops++, all_hops++) {
            fo_link link;
            TRY(topology_advance(set->topology, &node, end, hops, &link, error));
            fprintf(out, ",%td", index_of(l, node));
        }
        fputc(']', out);
        if (all_hops > MAX_HOPS)
            return FAIL(error, FO_TOO_LARGE,
                        "the routes of %s are over the limit of %d hops for a page; use fewer PEs",
                        view->label, MAX_HOPS);
    }
    fputc(']', out);
    return FO_OK;
}

static bool never_returns(const fo_recording *r, uint32_t index)
{
    const uint32_t awaited = r->traffic.message_of[index];
    return r->schedule.steps[index].kind == STEP_WAIT &&
           (awaited == UNMATCHED || !r->traffic.messages[awaited].round);
}

static void write_list(const fo_recording *r, int pe, FILE *out)
{
    const schedule *const s = &r->schedule;
    bool is_stuck = false;
    fprintf(out, "[" TIME ",[", timing_begin_us(&r->timing, s, pe, s->start[pe]));
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
        const step *const st = &s->steps[i];
        is_stuck |= never_returns(r, i);
        fputs(comma(i - s->start[pe]), out);
        if (is_stuck)
            fputs("[null", out);
        else
            fprintf(out, "[" TIME, r->timing.steps[i].end_us);
        fprintf(out, ",%d,%d,%zu", st->kind, st->peer, st->count);
        for (int which = 0; which < step_operands(st); which++)
            fprintf(out, ",%d,%zu", st->buffer[which], st->first[which]);
        fputc(']', out);
    }
    fputs("]]", out);
}

/* Those behind a deadlock are never sent, and are left out. */
static fo_status write_messages(schedule_view *view, FILE *out, fo_error *error)
{
    const fo_recording *const r = &view->recording;
    size_t written = 0;
    fputs(",\n\"messages\":[", out);
    for (const message *m = r->traffic.messages; m < r->traffic.messages + r->traffic.count; m++) {
        if (!m->round)
            continue;
        const step_times *const times = &r->timing.steps[m->step];
        const flow *const pair = flows_between(&view->pairs, m->from, m->to);
        if (!pair)
            return FAIL_MEMORY(error);
        fprintf(out, "%s[%" PRIu32 ",%" PRId64 ",%" PRIu32 "," TIME "," TIME ",%td]",
                comma(written++), m->step, m->wait == UNMATCHED ? -1 : (int64_t)m->wait, m->round,
                timing_begin_us(&r->timing, &r->schedule, m->from, m->step) + times->overhead_us,
                times->landed_us, pair - view->pairs.items);
    }
    fputc(']', out);
    return FO_OK;
}

static void write_path(const timing *t, FILE *out)
{
    fputs(",\n\"parts\":[", out);
    for (time_part part = 0; part < PART_COUNT; part++)
        fprintf(out, "%s[\"%s\"," TIME "]", comma(part), TIME_PART_NAMES[part], t->parts_us[part]);
    fputs("],\n\"path\":[", out);
    for (size_t i = 0; i < t->length; i++)
        fprintf(out, "%s[%" PRIu32 ",%d," TIME "," TIME "]", comma(i), t->path[i].step,
                t->path[i].follows_message, t->path[i].begin_us, t->path[i].end_us);
    fputc(']', out);
}

static fo_status write_counterexample(fo_recording *r, FILE *out, fo_error *error)
{
    const fo_verdict *verdict;
    fo_error fault;
    const fo_status status = fo_verify(r, &verdict, &fault);
    if (status != FO_WRONG) {
        fputs(",\n\"counterexample\":null", out);
        return status == FO_OK ? FO_OK : FAIL(error, status, "%s", fault.text);
    }
    fputs(",\n\"counterexample\":{\"text\":", out);
    html_json_string(out, fault.text);
    fprintf(out, ",\"pe\":%d,\"steps\":[", verdict->pe);
    for (size_t i = 0; i < verdict->step_count; i++)
        fprintf(out, "%s%" PRIu32, comma(i),
                r->schedule.start[verdict->steps[i].pe] + verdict->steps[i].index);
    fputs("]}", out);
    return FO_OK;
}

/* fo_simulate refuses a wrong schedule. On a deadlock, timing_find leaves the steps that ran. */
static fo_status write_times(schedule_view *view, FILE *out, fo_error *error)
{
    fo_recording *const r = &view->recording;
    const fo_status status = r->is_proved
                                 ? schedule_view_simulate(view, error)
                                 : timing_find(&r->schedule, r->op, &r->traffic, &r->timing, error);
    if (status == FO_OK)
        fprintf(out, ",\"time\":" TIME, r->timing.time_us);
    else if (status == FO_WRONG)
        fputs(",\"time\":null", out);
    else
        return status;
    fprintf(out, ",\"bound\":" TIME, r->bound.time_us);
    return FO_OK;
}

fo_status page_data_run(schedule_view *view, const layout *l, FILE *out, fo_error *error)
{
    fo_recording *const r = &view->recording;
    fputs("{\"label\":", out);
    html_json_string(out, view->label);
    fputs(",\"resolved\":", out);
    html_json_string(out, r->schedule.resolved);
    TRY(write_routes(view, l, out, error));
    TRY(write_counterexample(r, out, error));
    TRY(write_times(view, out, error));
    write_path(&r->timing, out);
    TRY(write_messages(view, out, error));
    for (int pe = 0; pe < schedule_pes(&r->schedule); pe++) {
        fputs(pe ? ",\n" : ",\n\"lists\":[", out);
        write_list(r, pe, out);
    }
    fputs("]}", out);
    return FO_OK;
}
