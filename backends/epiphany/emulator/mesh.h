/* One of the chip's networks: a router at each core, XY routes, and round-robin arbitration. */
#ifndef BACKENDS_EPIPHANY_EMULATOR_MESH_H
#define BACKENDS_EPIPHANY_EMULATOR_MESH_H

#include "backends/epiphany/chip.h"

_Static_assert(MAX_CORES <= 64, "a set of cores fits a uint64_t");

static inline uint64_t core_bit(int core)
{
    return UINT64_C(1) << core;
}

typedef enum packet_kind {
    PACKET_WRITE,
    PACKET_MESSAGE,    /* a write that also interrupts its target */
    PACKET_DMA0_REPLY, /* a write for which that channel of its target waits */
    PACKET_DMA1_REPLY,
    PACKET_LOAD_REPLY,
    PACKET_READ,
    PACKET_TESTSET,
} packet_kind;

typedef struct packet {
    uint64_t data;
    uint32_t offset; /* in the target */
    uint32_t reply_offset;
    uint8_t kind, size, source, target;
    uint8_t reply_kind, reply_target;
} packet;

enum { PORT_CORE, PORT_NORTH, PORT_SOUTH, PORT_WEST, PORT_EAST, PORTS };
enum { QUEUE_ROOM = 4 };

/* The packets on their way in through one port: one for each cycle of the way, and one more. */
typedef struct mesh_queue {
    uint64_t left_at; /* the cycle in which the last packet left */
    uint8_t first, count, cycles;
    uint8_t exits[QUEUE_ROOM];
    uint64_t due[QUEUE_ROOM];
    packet packets[QUEUE_ROOM];
} mesh_queue;

typedef struct router {
    unsigned occupied; /* a bit for each input */
    uint8_t last_served[PORTS];
    uint64_t free_at[PORTS]; /* of each exit */
    uint64_t entered_at;     /* when its core last sent */
    mesh_queue inputs[PORTS];
} router;

/* False if the target cannot take the packet in this cycle. */
typedef bool mesh_receiver(void *context, const packet *p);

typedef struct mesh {
    uint64_t busy;             /* a bit for each router that holds a packet */
    int neighbour[PORTS];      /* what each exit adds to a router's number */
    uint8_t column[MAX_CORES]; /* of each router, so that routing needs no division */
    unsigned link_cycles;
    mesh_receiver *receive;
    void *context;
    router routers[MAX_CORES];
} mesh;

/* A hop takes `hop_time` / TIMING_SCALE cycles, and a link carries a packet every `link_cycles`. */
void mesh_reset(mesh *m, chip_shape shape, unsigned hop_time, unsigned link_cycles,
                mesh_receiver *receive, void *context);

bool mesh_has_room(const mesh *m, int source, uint64_t now);

/* The mesh must have room. The packet takes its place now, and departs after `wait` more cycles. */
void mesh_send(mesh *m, const packet *p, uint64_t now, uint64_t wait);

/* Moves each packet that can move. Within a cycle, this comes before any sending. */
void mesh_step(mesh *m, uint64_t now);

#endif
