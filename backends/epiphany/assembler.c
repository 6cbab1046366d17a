#include "backends/epiphany/assembler.h"

#include "base/memory.h"

/* An FPU instruction issues in the same cycle as a neighbour for the integer unit. */
enum { NO_UNIT, INTEGER_UNIT, FPU_UNIT };

/* The low four bits. In the group EXTENDED, bits 19:16 hold one of the others. */
enum { BRANCH = 0x8, IMMEDIATE = 0xB, DISPLACEMENT = 0xC, EXTENDED = 0xF };
enum { MOVES = 0x2, LOGICAL_SHIFTS = 0x6, FLOATS = 0x7, INTEGERS = 0xA, ARITHMETIC_SHIFTS = 0xE };

/* The cycles that must pass between a result and each use of it. */
static const uint32_t AFTER_INTEGER[REGISTER_USES] = {0, 1, 0};
static const uint32_t AFTER_LOAD[REGISTER_USES] = {1, 2, 1};
static const uint32_t AFTER_FPU[REGISTER_USES] = {4, 4, 3};
enum { BYTE_LOAD_STALL = 2 };

enum { RD = 13, RN = 10, RM = 7 };

/* A register's number is split between the two halves of an instruction. */
static uint32_t register_field(unsigned number, int position)
{
    return (number >> 3 << 16 | (number & 7)) << position;
}

static uint32_t extended(uint32_t group, uint32_t code)
{
    return group << 16 | code << 4 | EXTENDED;
}

static uint32_t eleven_bits(uint32_t value)
{
    return (value >> 3 & 0xFF) << 16 | (value & 7) << 7;
}

static uint32_t sixteen_bits(uint32_t value)
{
    return (value >> 8 & 0xFF) << 20 | (value & 0xFF) << 5;
}

/* `ready` is the first cycle in which the instruction has its operands. */
static void issue(assembler *a, uint32_t bits, int unit, uint32_t ready)
{
    const bool pairs = a->unpaired + unit == INTEGER_UNIT + FPU_UNIT && ready < a->cycle;
    if (!pairs)
        a->cycle = MAX(a->cycle, ready) + 1;
    a->unpaired = pairs ? NO_UNIT : unit;
    a->lacks_memory |= !RESERVE(a->words, a->capacity, a->count + 1);
    if (!a->lacks_memory)
        a->words[a->count++] = bits;
}

static void produce(assembler *a, unsigned rd, const uint32_t stalls[REGISTER_USES])
{
    for (size_t use = 0; use < REGISTER_USES; use++)
        a->ready[rd][use] = a->cycle + stalls[use];
    a->known &= ~(UINT64_C(1) << rd);
}

static void issue_integer(assembler *a, uint32_t bits, unsigned rd, uint32_t ready)
{
    issue(a, bits | register_field(rd, RD), INTEGER_UNIT, ready);
    produce(a, rd, AFTER_INTEGER);
}

void asm_alu(assembler *a, alu_code code, unsigned rd, unsigned rn, unsigned rm)
{
    issue_integer(a, extended(INTEGERS, code) | register_field(rn, RN) | register_field(rm, RM), rd,
                  MAX(a->ready[rn][INTEGER_USE], a->ready[rm][INTEGER_USE]));
}

void asm_alu_immediate(assembler *a, alu_code code, unsigned rd, unsigned rn, uint32_t immediate)
{
    const uint32_t shifts = code == ASR ? ARITHMETIC_SHIFTS : LOGICAL_SHIFTS;
    const uint32_t bits = code == ADD || code == SUB
                              ? eleven_bits(immediate) | (uint32_t)code << 4 | IMMEDIATE
                              : extended(shifts, code == LSL) | immediate << 5;
    issue_integer(a, bits | register_field(rn, RN), rd, a->ready[rn][INTEGER_USE]);
}

void asm_fpu(assembler *a, fpu_code code, unsigned rd, unsigned rn, unsigned rm)
{
    issue(a,
          extended(FLOATS, code) | register_field(rd, RD) | register_field(rn, RN) |
              register_field(rm, RM),
          FPU_UNIT, MAX(a->ready[rn][FPU_USE], a->ready[rm][FPU_USE]));
    produce(a, rd, AFTER_FPU);
}

void asm_move(assembler *a, condition when, unsigned rd, unsigned rn)
{
    issue_integer(a, extended(MOVES, when) | register_field(rn, RN), rd, a->ready[rn][INTEGER_USE]);
}

static void access_memory(assembler *a, bool stores, unsigned rd, memory_operand m, uint32_t ready)
{
    const uint32_t distance = (uint32_t)(m.index < 0 ? -m.index : m.index);
    issue(a,
          register_field(rd, RD) | register_field(m.base, RN) | (uint32_t)m.post_modify << 25 |
              (uint32_t)(m.index < 0) << 24 | eleven_bits(distance) |
              (uint32_t)__builtin_ctz(m.width) << 5 | (uint32_t)stores << 4 | DISPLACEMENT,
          INTEGER_UNIT, MAX(ready, a->ready[m.base][INTEGER_USE]));
    if (m.post_modify)
        produce(a, m.base, AFTER_INTEGER);
}

void asm_load(assembler *a, unsigned rd, memory_operand from)
{
    access_memory(a, false, rd, from, 0);
    produce(a, rd, AFTER_LOAD);
    if (from.width == 8)
        produce(a, rd + 1, AFTER_LOAD);
    if (from.width == 1)
        a->cycle += BYTE_LOAD_STALL;
}

void asm_store(assembler *a, unsigned rd, memory_operand to)
{
    access_memory(a, true, rd, to,
                  MAX(a->ready[rd][STORE_USE], a->ready[rd + (to.width == 8)][STORE_USE]));
}

enum { MOVTS = 0x10, MOVFS = 0x11, JR = 0x14 };

void asm_write_special(assembler *a, special_register to, unsigned rd)
{
    issue(a, extended(MOVES, MOVTS) | register_field(rd, RD) | register_field(to, RN), NO_UNIT,
          a->ready[rd][INTEGER_USE]);
}

void asm_read_special(assembler *a, unsigned rd, special_register from)
{
    issue(a, extended(MOVES, MOVFS) | register_field(rd, RD) | register_field(from, RN), NO_UNIT,
          0);
    produce(a, rd, AFTER_INTEGER);
}

void asm_branch(assembler *a, condition when, uint32_t target)
{
    issue(a, (target - asm_address(a)) / 2 << 8 | (uint32_t)when << 4 | BRANCH, NO_UNIT, 0);
}

void asm_jump(assembler *a, unsigned rn)
{
    issue(a, extended(MOVES, JR) | register_field(rn, RN), NO_UNIT, a->ready[rn][INTEGER_USE]);
    a->cycle += JUMP_PENALTY;
}

static void move_half(assembler *a, unsigned rd, uint32_t half, bool is_upper)
{
    issue_integer(a, (uint32_t)is_upper << 28 | sixteen_bits(half) | MOVES << 16 | IMMEDIATE, rd,
                  0);
}

bool asm_holds(const assembler *a, unsigned rd, uint32_t value)
{
    return a->known >> rd & 1 && a->values[rd] == value;
}

void asm_assume(assembler *a, unsigned rd, uint32_t value)
{
    a->known |= UINT64_C(1) << rd;
    a->values[rd] = value;
}

void asm_set(assembler *a, unsigned rd, uint32_t value)
{
    if (asm_holds(a, rd, value))
        return;
    const bool is_known = a->known >> rd & 1;
    const uint32_t change = value - a->values[rd];
    if (is_known && change + MAX_IMMEDIATE <= 2 * MAX_IMMEDIATE) {
        asm_alu_immediate(a, ADD, rd, rd, change);
    } else {
        const bool has_lower_half = is_known && value >> 16 && (uint16_t)change == 0;
        if (!has_lower_half)
            move_half(a, rd, value, false);
        if (value >> 16)
            move_half(a, rd, value >> 16, true);
    }
    asm_assume(a, rd, value);
}

size_t asm_set_later(assembler *a, unsigned rd)
{
    move_half(a, rd, 0, false);
    return a->count - 1;
}

void asm_resolve(assembler *a, size_t later, uint32_t address)
{
    if (!a->lacks_memory)
        a->words[later] |= sixteen_bits(address);
}
