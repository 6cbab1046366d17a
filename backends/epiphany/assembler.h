/* Encodes Epiphany instructions, all in their 32-bit forms, and counts the cycles that they take on
 * a core whose banks and links are idle.
 *
 * Source: Adapteva, Epiphany Architecture Reference, on the instruction set and the pipeline. */
#ifndef BACKENDS_EPIPHANY_ASSEMBLER_H
#define BACKENDS_EPIPHANY_ASSEMBLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GENERAL_REGISTERS = 64, INSTRUCTION_BYTES = 4, MAX_IMMEDIATE = 1023, JUMP_PENALTY = 3 };

/* The values of these four are their encodings. */
typedef enum alu_code { EOR, ADD, LSL, SUB, LSR, AND, ASR, ORR } alu_code;
typedef enum fpu_code { FADD = 0, FMUL = 2 } fpu_code;
typedef enum condition { EQ, NE, GTU, LTU = 5, GT, LT = 8, ALWAYS = 14 } condition;
typedef enum special_register { LC = 5, LS, LE, CTIMER0 = 14 } special_register;

/* What an instruction does with a register. Each waits differently for the register's value. */
typedef enum register_use { INTEGER_USE, FPU_USE, STORE_USE, REGISTER_USES } register_use;

/* It starts zeroed but for `origin`; free `words`. */
typedef struct assembler {
    uint32_t origin; /* the address of the first instruction */
    uint32_t *words;
    size_t count, capacity;
    bool lacks_memory;

    uint32_t cycle; /* after the last instruction, if no branch is taken */
    uint32_t ready[GENERAL_REGISTERS][REGISTER_USES];
    int unpaired; /* the unit of the last instruction, if another may issue with it */

    uint64_t known; /* a bit for each register whose value is in `values` */
    uint32_t values[GENERAL_REGISTERS];
} assembler;

static inline uint32_t asm_address(const assembler *a)
{
    return a->origin + INSTRUCTION_BYTES * (uint32_t)a->count;
}

void asm_alu(assembler *a, alu_code code, unsigned rd, unsigned rn, unsigned rm);

/* For ADD, SUB and the shifts. */
void asm_alu_immediate(assembler *a, alu_code code, unsigned rd, unsigned rn, uint32_t immediate);

void asm_fpu(assembler *a, fpu_code code, unsigned rd, unsigned rn, unsigned rm);
void asm_move(assembler *a, condition when, unsigned rd, unsigned rn);

/* A load or store of `width` bytes at `base` plus `index` times that width. With `post_modify` it
 * is at `base`, which then moves that far. */
typedef struct memory_operand {
    unsigned base;
    uint32_t width;
    int index;
    bool post_modify;
} memory_operand;

void asm_load(assembler *a, unsigned rd, memory_operand from);
void asm_store(assembler *a, unsigned rd, memory_operand to);

void asm_write_special(assembler *a, special_register to, unsigned rd);
void asm_read_special(assembler *a, unsigned rd, special_register from);
void asm_branch(assembler *a, condition when, uint32_t target);
void asm_jump(assembler *a, unsigned rn);

/* Gives a register a value, with no instruction if it is known to hold it. It may change the flags.
 * Clear `known` wherever a jump can land. */
void asm_set(assembler *a, unsigned rd, uint32_t value);

bool asm_holds(const assembler *a, unsigned rd, uint32_t value);
void asm_assume(assembler *a, unsigned rd, uint32_t value);

/* Gives a register a local address that is not known yet. Returns what asm_resolve takes. */
size_t asm_set_later(assembler *a, unsigned rd);
void asm_resolve(assembler *a, size_t later, uint32_t address);

#endif
