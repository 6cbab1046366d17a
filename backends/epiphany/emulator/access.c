#include "backends/epiphany/emulator/access.h"

#include "backends/epiphany/emulator/address.h"
#include "backends/epiphany/emulator/hazards.h"
#include "backends/epiphany/emulator/timing.h"

enum { NARROW_LOAD_STALL = 2 };

static uint64_t data_of(const core *c, const instruction *i)
{
    return i->size == 8 ? (uint64_t)c->r[i->rd + 1] << 32 | c->r[i->rd] : c->r[i->rd];
}

static inline void set_loaded(core *c, unsigned rd, unsigned size, uint64_t data)
{
    set_register(c, rd, (uint32_t)data, BY_LOAD);
    if (size == 8)
        set_register(c, rd + 1, (uint32_t)(data >> 32), BY_LOAD);
}

static bool access_local(core *c, const instruction *i, uint32_t address)
{
    const uint64_t now = c->machine->now;
    if (!bank_take(&c->memory, address, now))
        return false;
    if (i->opcode == DO_STORE) {
        banks_write(&c->memory, address, i->size, data_of(c, i));
        return true;
    }
    set_loaded(c, i->rd, i->size, banks_read(&c->memory, address, i->size));
    if (i->size < 4)
        c->wake = now + 1 + NARROW_LOAD_STALL;
    return true;
}

/* Throttled stores queue up in the mesh's entry, so a short burst does not stall the core. */
static bool send_store(core *c, const packet *p)
{
    machine *const m = c->machine;
    if (!mesh_has_room(&m->writes, c->number, m->now))
        return false;
    const uint64_t departure = MAX(m->now * TIMING_SCALE, c->next_store);
    mesh_send(&m->writes, p, m->now, departure / TIMING_SCALE - m->now);
    c->next_store = departure + m->store_time;
    return true;
}

static bool send_request(core *c, const packet *p, uint8_t rd)
{
    machine *const m = c->machine;
    if (!mesh_has_room(&m->reads, c->number, m->now))
        return false;
    mesh_send(&m->reads, p, m->now, READ_EXTRA_CYCLES);
    c->state = CORE_LOADING;
    c->wake = NEVER;
    c->loading_rd = rd;
    return true;
}

static const char *fault_of(const core *c, const instruction *i, uint32_t address, place *to)
{
    const char *const fault =
        address_fault(c->machine->shape, c->number, address, i->size, i->opcode != DO_LOAD, to);
    if (!fault && i->opcode == DO_TESTSET && (address < CORE_SPAN || to->offset >= CORE_BYTES))
        return "it needs the global address of a word in memory";
    return fault;
}

static bool access_remote(core *c, const instruction *i, uint32_t address)
{
    static const char *const NAMES[] = {"load", "store", "TESTSET"};
    static const uint8_t KINDS[] = {PACKET_READ, PACKET_WRITE, PACKET_TESTSET};
    place to;
    const char *const fault = fault_of(c, i, address, &to);
    if (fault) {
        core_fail(c, "%d-byte %s at 0x%08x: %s", i->size, NAMES[i->opcode - DO_LOAD], address,
                  fault);
        return false;
    }
    const packet p = {.data = data_of(c, i),
                      .offset = to.offset,
                      .kind = KINDS[i->opcode - DO_LOAD],
                      .size = i->size,
                      .source = (uint8_t)c->number,
                      .target = to.core,
                      .reply_kind = PACKET_LOAD_REPLY,
                      .reply_target = (uint8_t)c->number};
    return i->opcode == DO_STORE ? send_store(c, &p) : send_request(c, &p, i->rd);
}

bool access_memory(core *c, const instruction *i, uint32_t base, uint32_t moved)
{
    const uint32_t address = i->post_modify ? base : moved;
    const bool local = address < CORE_BYTES && !(address & (i->size - 1U));
    if (local && i->opcode != DO_TESTSET ? !access_local(c, i, address)
                                         : !access_remote(c, i, address))
        return false;
    if (i->post_modify)
        set_register(c, i->rn, moved, BY_INTEGER);
    return true;
}

void access_take_reply(core *c, const packet *reply)
{
    set_loaded(c, c->loading_rd, reply->size, reply->data);
    c->state = CORE_RUNNING;
    c->wake = c->machine->now + 1;
}
