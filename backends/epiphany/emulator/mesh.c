#include "backends/epiphany/emulator/mesh.h"

#include "backends/epiphany/chip_timing.h"
#include "backends/epiphany/emulator/timing.h"

_Static_assert((int)ENTRY_CYCLES < QUEUE_ROOM && (int)MAX_HOP_CYCLES < QUEUE_ROOM,
               "a queue has a place for each cycle, and one more");

/* The nearest whole number of cycles, with a half rounded down. */
static unsigned cycles_of_hops(unsigned hops, unsigned hop_time)
{
    return (hops * hop_time + TIMING_SCALE / 2 - 1) / TIMING_SCALE;
}

/* A hop takes whole cycles, so the diagonals differ in order to give the mean. At 1.5, routers
 * alternate between 1 and 2 like the squares of a chessboard. */
static uint8_t hop_cycles(chip_shape shape, unsigned hop_time, int to)
{
    const unsigned diagonal = (unsigned)(to / shape.columns + to % shape.columns);
    return (uint8_t)(cycles_of_hops(diagonal + 1, hop_time) - cycles_of_hops(diagonal, hop_time));
}

void mesh_reset(mesh *m, chip_shape shape, unsigned hop_time, unsigned link_cycles,
                mesh_receiver *receive, void *context)
{
    /* An input is named after the direction in which its packets travel. */
    *m = (mesh){.neighbour = {[PORT_NORTH] = -shape.columns,
                              [PORT_SOUTH] = shape.columns,
                              [PORT_WEST] = -1,
                              [PORT_EAST] = 1},
                .link_cycles = link_cycles,
                .receive = receive,
                .context = context};
    for (int at = 0; at < shape_cores(shape); at++) {
        m->column[at] = (uint8_t)(at % shape.columns);
        for (int port = 0; port < PORTS; port++)
            m->routers[at].inputs[port].cycles =
                port == PORT_CORE ? ENTRY_CYCLES : hop_cycles(shape, hop_time, at);
    }
}

static uint8_t exit_towards(const mesh *m, int at, int target)
{
    if (m->column[at] != m->column[target])
        return m->column[at] < m->column[target] ? PORT_EAST : PORT_WEST;
    return at == target ? PORT_CORE : at < target ? PORT_SOUTH : PORT_NORTH;
}

/* A place is free only in the cycle after it is left, so the routers' order does not matter. */
static bool has_room(const mesh_queue *q, uint64_t now)
{
    return q->count + (q->left_at == now) <= q->cycles;
}

static void enter(mesh *m, int at, int port, const packet *p, uint64_t from)
{
    mesh_queue *const q = &m->routers[at].inputs[port];
    const unsigned place = (unsigned)(q->first + q->count++) % QUEUE_ROOM;
    q->packets[place] = *p;
    q->due[place] = from + q->cycles;
    q->exits[place] = exit_towards(m, at, p->target);
    m->routers[at].occupied |= 1U << port;
    m->busy |= core_bit(at);
}

bool mesh_has_room(const mesh *m, int source, uint64_t now)
{
    const router *const r = &m->routers[source];
    return r->entered_at != now && has_room(&r->inputs[PORT_CORE], now);
}

void mesh_send(mesh *m, const packet *p, uint64_t now, uint64_t wait)
{
    m->routers[p->source].entered_at = now;
    enter(m, p->source, PORT_CORE, p, now + wait);
}

static bool pass_on(mesh *m, int at, int exit, const packet *p, uint64_t now)
{
    if (exit == PORT_CORE)
        return m->receive(m->context, p);
    const int next = at + m->neighbour[exit];
    if (!has_room(&m->routers[next].inputs[exit], now))
        return false;
    enter(m, next, exit, p, now);
    return true;
}

static void serve_exit(mesh *m, int at, int exit, unsigned waiting, uint64_t now)
{
    router *const r = &m->routers[at];
    const unsigned later = waiting & ~1U << r->last_served[exit];
    const int port = __builtin_ctz(later ? later : waiting);
    mesh_queue *const q = &r->inputs[port];
    if (r->free_at[exit] > now || !pass_on(m, at, exit, &q->packets[q->first], now))
        return;
    r->last_served[exit] = (uint8_t)port;
    r->free_at[exit] = now + m->link_cycles;
    q->first = (uint8_t)((q->first + 1) % QUEUE_ROOM);
    q->left_at = now;
    if (--q->count == 0)
        r->occupied &= ~(1U << port);
}

static void step_router(mesh *m, int at, uint64_t now)
{
    const router *const r = &m->routers[at];
    uint8_t waiting[PORTS] = {0};
    unsigned wanted = 0;
    for (unsigned left = r->occupied; left; left &= left - 1) {
        const int port = __builtin_ctz(left);
        const mesh_queue *const q = &r->inputs[port];
        if (q->due[q->first] <= now) {
            waiting[q->exits[q->first]] |= (uint8_t)(1U << port);
            wanted |= 1U << q->exits[q->first];
        }
    }
    for (; wanted; wanted &= wanted - 1)
        serve_exit(m, at, __builtin_ctz(wanted), waiting[__builtin_ctz(wanted)], now);
    if (!r->occupied)
        m->busy &= ~core_bit(at);
}

void mesh_step(mesh *m, uint64_t now)
{
    for (uint64_t left = m->busy; left; left &= left - 1)
        step_router(m, __builtin_ctzll(left), now);
}
