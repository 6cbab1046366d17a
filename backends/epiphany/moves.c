#include "backends/epiphany/moves.h"

#include "backends/epiphany/abi.h"
#include "base/memory.h"

/* The interpreter has only the first three. */
const uint8_t OPERAND_REGISTERS[MAX_OPERANDS] = {R_OPERANDS, R_OPERANDS + 1, R_OPERANDS + 2,
                                                 R_WAIT_AT,  R_HANDLER,      R_NEXT_ENTRY};

move move_slice(const move *m, uint32_t offset, uint32_t bytes)
{
    move slice = *m;
    slice.bytes = bytes;
    for (uint32_t i = 0; i < m->operands; i++)
        slice.addresses[i] += offset;
    return slice;
}

aligned_move move_first_part(const move *m)
{
    const uint32_t first = m->addresses[0];
    uint32_t differences = 0;
    for (uint32_t i = 1; i < m->operands; i++)
        differences |= m->addresses[i] ^ first;
    uint32_t bytes = m->bytes;
    for (uint32_t width = 8; width > 1; width = width == 8 ? 4 : 1) {
        if (differences % width)
            continue;
        if (first % width == 0 && bytes >= width)
            return (aligned_move){move_slice(m, 0, bytes - bytes % width), width};
        if (first % width)
            bytes = MIN(bytes, -first % width);
    }
    return (aligned_move){move_slice(m, 0, bytes), 1};
}

static uint32_t words_per_access(const aligned_move *m)
{
    return m->width == 8 ? 2 : 1;
}

static memory_operand next_of(const aligned_move *m, uint32_t operand)
{
    return (memory_operand){OPERAND_REGISTERS[operand], m->width, 1, true};
}

static void store_to_targets(assembler *a, const aligned_move *m, uint32_t index)
{
    for (uint32_t target = m->move.sources; target < m->move.operands; target++)
        asm_store(a, R_LEFT_DATA + index * words_per_access(m), next_of(m, target));
}

/* A load cannot be stored in the next cycle, so values move in twos and threes. */
static void copy_block(assembler *a, const aligned_move *m, uint32_t count)
{
    for (uint32_t group; count; count -= group) {
        group = count <= 3 ? count : 2;
        for (uint32_t i = 0; i < group; i++)
            asm_load(a, R_LEFT_DATA + i * words_per_access(m), next_of(m, 0));
        for (uint32_t i = 0; i < group; i++)
            store_to_targets(a, m, i);
    }
}

/* Each word is combined four accesses after its own load, so that FPU instructions pair with loads
 * and stores. Eight doublewords then take 24 cycles, with no stall. */
static void combine_block(const move_coder *c, const aligned_move *m, uint32_t count)
{
    enum { LAG = 4 };
    const uint32_t words = words_per_access(m), loads = 2 * count;
    uint32_t word = 0;
    for (uint32_t access = 0; access < loads + count; access++) {
        const uint32_t needed = access < loads ? 0 : (access - loads + 1) * words;
        for (; word < count * words && (word < needed || word * 2 / words + LAG <= access); word++)
            c->op.emit(c->assembler, c->op.variant, R_LEFT_DATA + word, R_RIGHT_DATA + word);
        if (access < loads)
            asm_load(c->assembler, (access % 2 ? R_RIGHT_DATA : R_LEFT_DATA) + access / 2 * words,
                     next_of(m, access % 2));
        else
            store_to_targets(c->assembler, m, access - loads);
    }
}

static void emit_block(const move_coder *c, const aligned_move *m, uint32_t count)
{
    if (m->move.sources == 1)
        copy_block(c->assembler, m, count);
    else
        combine_block(c, m, count);
}

/* A hardware loop needs an even number of instructions, at least 8. A software loop pays for a
 * branch in each pass, so its passes are longer. */
static uint32_t accesses_per_pass(const move_coder *c, const aligned_move *m)
{
    return m->move.sources == 2 ? 8 : c->software_loops ? 16 : 4;
}

/* 0 if the move is too short for a loop to save much code. */
static uint32_t passes_of(const move_coder *c, const aligned_move *m)
{
    const uint32_t count = m->move.bytes / m->width, passes = count / accesses_per_pass(c, m);
    return count >= 16 && passes > 1 ? passes : 0;
}

void move_set_up(move_coder *c, const aligned_move *m)
{
    assembler *const a = c->assembler;
    if (!passes_of(c, m))
        return;
    asm_set(a, R_PASSES, passes_of(c, m));
    if (c->software_loops)
        return;
    asm_write_special(a, LC, R_PASSES);
    c->loop_first = asm_set_later(a, R_T0);
    asm_write_special(a, LS, R_T0);
    c->loop_last = asm_set_later(a, R_T0);
    asm_write_special(a, LE, R_T0);
}

static void emit_loop(const move_coder *c, const aligned_move *m, uint32_t passes)
{
    assembler *const a = c->assembler;
    if (asm_address(a) % 8 && !c->software_loops)
        asm_move(a, ALWAYS, R_T0, R_T0); /* a hardware loop starts on an 8-byte boundary */
    const uint32_t first = asm_address(a), began = a->cycle;
    emit_block(c, m, accesses_per_pass(c, m));
    if (c->software_loops) {
        asm_alu_immediate(a, SUB, R_PASSES, R_PASSES, 1);
        asm_branch(a, NE, first);
    } else {
        asm_resolve(a, c->loop_first, first);
        asm_resolve(a, c->loop_last, asm_address(a) - INSTRUCTION_BYTES);
    }
    a->cycle += (passes - 1) * (a->cycle - began + (c->software_loops ? JUMP_PENALTY : 0));
}

void move_emit(move_coder *c, const aligned_move *m)
{
    const uint32_t passes = passes_of(c, m), per_pass = accesses_per_pass(c, m);
    if (passes)
        emit_loop(c, m, passes);
    for (uint32_t done = passes * per_pass; done < m->move.bytes / m->width; done += per_pass)
        emit_block(c, m, MIN(per_pass, m->move.bytes / m->width - done));
}
