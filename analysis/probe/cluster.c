#include "analysis/probe/cluster.h"

#include "base/memory.h"
#include "topo/cost_model.h"

#include <stdlib.h>

enum {
    SMALL_BYTES = 8,
    LOCAL_BYTES = 1 << 20, /* of what is sent within a host, copied or combined */
    MIN_STREAM_BYTES = 8 << 10,
    MAX_STREAM_BYTES = 4 << 20,
    EAGER_STEP_BYTES = 256,
    MESSAGE_US = 1000,
    MAX_STREAMS = 4, /* for one flow; a single rank may not fill a fast link */
};

typedef struct prober {
    mpi_launch *launch;
    probe_progress *progress;
    probed_cluster *cluster;
    rank_pair *pairs;
    double *values;
    int streams;           /* for each flow between hosts */
    uint32_t stream_bytes; /* of a stream's messages */
    double message_us;     /* the longest that one of them should take at full rate */
} prober;

/* A rank's location names its host by the host's first rank. */
static fo_status find_hosts(const mpi_launch *m, probed_cluster *c, fo_error *error)
{
    c->pes = m->handshake.ranks;
    c->hosts = allocate((size_t)c->pes, sizeof *c->hosts);
    c->ranks = allocate((size_t)c->pes, sizeof *c->ranks);
    c->host_of = allocate((size_t)c->pes, sizeof *c->host_of);
    if (!c->hosts || !c->ranks || !c->host_of)
        return FAIL_MEMORY(error);
    for (int rank = 0; rank < c->pes; rank++) {
        const int first = m->locations[rank].host;
        c->host_of[rank] = first == rank ? c->host_count++ : c->host_of[first];
        c->hosts[c->host_of[rank]].size++;
    }
    int *end = c->ranks;
    for (probed_host *h = c->hosts; h < c->hosts + c->host_count; h++)
        h->ranks = end += h->size;
    for (int rank = c->pes - 1; rank >= 0; rank--) {
        probed_host *const h = &c->hosts[c->host_of[rank]];
        *--h->ranks = rank;
        h->name = m->rank_infos[rank].node;
    }
    return FO_OK;
}

static fo_status run_round(const prober *p, const char *stage, probe_request r, fo_error *error)
{
    p->progress(stage, ++p->cluster->rounds);
    return mpi_probe_round(p->launch, r, p->pairs, p->values, error);
}

static fo_status run_pair(const prober *p, probe_kind kind, uint32_t bytes, rank_pair pair,
                          double *value, fo_error *error)
{
    p->pairs[0] = pair;
    TRY(run_round(p, "costs of messages", (probe_request){kind, bytes, 1}, error));
    *value = p->values[0];
    return FO_OK;
}

/* Returns whether the messages were too short for the fastest of the streams that just ran. */
static bool lengthen_messages(prober *p, size_t streams)
{
    const uint32_t before = p->stream_bytes;
    for (size_t i = 0; i < streams; i++)
        while (p->stream_bytes < MAX_STREAM_BYTES &&
               transfer_us(2.0 * p->stream_bytes, p->values[i]) < p->message_us)
            p->stream_bytes *= 2;
    return p->stream_bytes > before;
}

static fo_status run_flows(void *context, flow_round round, double *gbs, fo_error *error)
{
    prober *const p = context;
    const probed_host *const hosts = p->cluster->hosts;
    const probe_kind kind = round.is_summed ? PROBE_FILL : PROBE_STREAM;
    uint32_t pairs = 0;
    for (const host_flow *f = round.flows; f < round.flows + round.count; f++)
        for (int i = 0; i < p->streams; i++)
            p->pairs[pairs++] = (rank_pair){hosts[f->from].ranks[i], hosts[f->to].ranks[i]};
    do
        TRY(run_round(p, round.stage, (probe_request){kind, p->stream_bytes, pairs}, error));
    while (lengthen_messages(p, pairs));
    const double *value = p->values;
    for (size_t flow = 0; flow < round.count; flow++) {
        gbs[flow] = 0;
        for (int i = 0; i < p->streams; i++)
            gbs[flow] += *value++;
    }
    return FO_OK;
}

/* A stream has only a few messages in flight, so each must last for a round trip. */
static fo_status plan_streams(prober *p, fo_error *error)
{
    const probed_cluster *const c = p->cluster;
    const int half = c->host_count / 2;
    for (int host = 0; host < c->host_count; host++)
        p->streams = MIN(p->streams, c->hosts[host].size);
    for (int host = 0; host < half; host++)
        p->pairs[host] = (rank_pair){c->hosts[host].ranks[0], c->hosts[host + half].ranks[0]};
    if (half)
        TRY(run_round(p, "round trips",
                      (probe_request){PROBE_PING_PONG, SMALL_BYTES, (uint32_t)half}, error));
    for (int i = 0; i < half; i++)
        p->message_us = MAX(p->message_us, 2 * p->values[i]);
    return FO_OK;
}

/* Finds ranks on two hosts whose route turns at a switch of this level. */
static bool find_pair(const probed_cluster *c, int level, rank_pair *pair)
{
    const switch_tree *const t = &c->tree;
    for (int a = 0; a < c->host_count; a++)
        for (int b = 0; b < a; b++)
            if (switches_ancestor(t, a, level) == switches_ancestor(t, b, level) &&
                switches_ancestor(t, a, level - 1) != switches_ancestor(t, b, level - 1)) {
                *pair = (rank_pair){c->hosts[b].ranks[0], c->hosts[a].ranks[0]};
                return true;
            }
    return false;
}

/* What is left of a message's time, once `known_us` is accounted for, goes to the two highest
 * links of its route. */
static fo_status measure_latency(const prober *p, rank_pair pair, double *known_us, double *link_us,
                                 fo_error *error)
{
    double whole_us;
    TRY(run_pair(p, PROBE_PING_PONG, SMALL_BYTES, pair, &whole_us, error));
    *link_us = MAX(whole_us - *known_us, 0) / 2;
    *known_us += 2 * *link_us;
    return FO_OK;
}

static fo_status measure_costs(const prober *p, fo_error *error)
{
    probed_cluster *const c = p->cluster;
    fo_costs *const costs = &c->costs;
    TRY(run_pair(p, PROBE_COPY, LOCAL_BYTES, (rank_pair){0, 0}, &costs->copy_gbs, error));
    TRY(run_pair(p, PROBE_COMBINE, LOCAL_BYTES, (rank_pair){0, 0}, &costs->combine_gbs, error));
    costs->bandwidth_gbs = costs->copy_gbs;
    if (c->pes > 1) {
        const rank_pair pair = {0, c->host_count > 1 ? c->hosts[1].ranks[0] : 1};
        TRY(run_pair(p, PROBE_SEND, SMALL_BYTES, pair, &costs->overhead_us, error));
    }
    double known_us = costs->overhead_us;
    for (const probed_host *h = c->hosts; h < c->hosts + c->host_count; h++)
        if (h->size > 1) {
            const rank_pair pair = {h->ranks[0], h->ranks[1]};
            TRY(run_pair(p, PROBE_STREAM, LOCAL_BYTES, pair, &costs->bandwidth_gbs, error));
            TRY(measure_latency(p, pair, &known_us, &costs->latency_us, error));
            break;
        }
    /* The links between hosts were measured through the PEs' own. */
    for (int host = 0; host < c->host_count; host++)
        costs->bandwidth_gbs = MAX(costs->bandwidth_gbs, c->tree.nodes[host].gbs / p->streams);
    costs->injection_gbs = costs->bandwidth_gbs;

    const int levels = switches_root_level(&c->tree);
    c->latency_us = allocate((size_t)levels, sizeof *c->latency_us);
    if (!c->latency_us)
        return FAIL_MEMORY(error);
    rank_pair pair;
    for (int level = 0; level < levels; level++)
        if (find_pair(c, level + 1, &pair))
            TRY(measure_latency(p, pair, &known_us, &c->latency_us[level], error));
    return FO_OK;
}

/* A bisection among the sizes below LOCAL_BYTES. */
static fo_status find_eager_limit(const prober *p, rank_pair pair, uint64_t *bytes, fo_error *error)
{
    *bytes = 0;
    for (uint32_t more = LOCAL_BYTES / 2; more >= EAGER_STEP_BYTES; more /= 2) {
        double is_eager;
        TRY(run_pair(p, PROBE_EAGER, (uint32_t)*bytes + more, pair, &is_eager, error));
        *bytes += is_eager > 0 ? more : 0;
    }
    return FO_OK;
}

/* What the busiest link needs when each host sends a message to the next. */
static double shift_us(const switch_tree *t, double bytes)
{
    double time_us = 0;
    for (int node = 0; node < t->count; node++) {
        const int level = t->nodes[node].level;
        int leaving = 0;
        for (int host = 0; host < t->hosts; host++)
            leaving += switches_ancestor(t, host, level) == node &&
                       switches_ancestor(t, (host + 1) % t->hosts, level) != node;
        time_us = MAX(time_us, transfer_us(leaving * bytes, t->nodes[node].gbs));
    }
    return time_us;
}

/* The time of a step in which each host sends to the next: the middle one of three rounds. */
static fo_status time_ring(const prober *p, uint32_t bytes, double *time_us, fo_error *error)
{
    const probed_cluster *const c = p->cluster;
    uint32_t pairs = 0;
    for (int host = 0; host < c->host_count; host++)
        for (int i = 0; i < p->streams; i++)
            p->pairs[pairs++] =
                (rank_pair){c->hosts[host].ranks[i], c->hosts[(host + 1) % c->host_count].ranks[i]};
    double us[3] = {0};
    for (size_t round = 0; round < LENGTH(us); round++) {
        TRY(run_round(p, "rings of all hosts", (probe_request){PROBE_SHIFT, bytes, pairs}, error));
        for (size_t i = 0; i < pairs; i++)
            us[round] = MAX(us[round], p->values[i]);
    }
    *time_us = MAX(MIN(us[0], us[1]), MIN(MAX(us[0], us[1]), us[2]));
    return FO_OK;
}

/* In a collective every host sends and receives at once. A message may then cost much more than
 * between two idle hosts, above all if ranks share cores. */
static fo_status measure_busy_overhead(const prober *p, fo_error *error)
{
    probed_cluster *const c = p->cluster;
    double step_us;
    TRY(time_ring(p, SMALL_BYTES, &step_us, error));
    step_us -= 2 * c->costs.latency_us;
    for (int level = 0; level < switches_root_level(&c->tree); level++)
        step_us -= 2 * c->latency_us[level];
    c->costs.overhead_us = MAX(c->costs.overhead_us, step_us);
    return FO_OK;
}

/* A ring loads each link equally in both directions, so in the model it takes 1 + ack_ratio times
 * as long as its data alone. */
static fo_status measure_sharing(const prober *p, fo_error *error)
{
    probed_cluster *const c = p->cluster;
    link_sharing *const sharing = &c->sharing;
    *sharing = (link_sharing){SHARING_FAIR, .has_ack_ratio = true, .has_eager_bytes = true};
    TRY(find_eager_limit(p, (rank_pair){0, c->hosts[1].ranks[0]}, &sharing->eager_bytes, error));
    const uint32_t bytes = MAX(2 * (uint32_t)sharing->eager_bytes, p->stream_bytes);
    double step_us;
    TRY(time_ring(p, bytes, &step_us, error));
    const double ratio = step_us / shift_us(&c->tree, (double)bytes * p->streams) - 1;
    sharing->ack_ratio = MIN(MAX(ratio, 0), 1);
    return FO_OK;
}

static fo_status measure(prober *p, fo_error *error)
{
    probed_cluster *const c = p->cluster;
    TRY(plan_streams(p, error));
    TRY(switches_infer(c->host_count, &(flow_meter){run_flows, p}, &c->tree, error));
    TRY(measure_costs(p, error));
    c->idle_overhead_us = c->costs.overhead_us;
    if (c->host_count == 1)
        return FO_OK;
    TRY(measure_busy_overhead(p, error));
    return measure_sharing(p, error);
}

fo_status cluster_probe(mpi_launch *m, probe_progress *progress, probed_cluster *c, fo_error *error)
{
    *c = (probed_cluster){0};
    TRY(find_hosts(m, c, error));
    prober p = {.launch = m,
                .progress = progress,
                .cluster = c,
                .pairs = allocate((size_t)c->pes, sizeof *p.pairs),
                .values = allocate((size_t)c->pes, sizeof *p.values),
                .streams = MAX_STREAMS,
                .stream_bytes = MIN_STREAM_BYTES,
                .message_us = MESSAGE_US};
    const fo_status status = p.pairs && p.values ? measure(&p, error) : FAIL_MEMORY(error);
    free(p.pairs);
    free(p.values);
    return status;
}

void cluster_free(probed_cluster *c)
{
    free(c->hosts);
    free(c->ranks);
    free(c->host_of);
    free(c->tree.nodes);
    free(c->latency_us);
}
