/* The decoder against objdump, whose listing of each image is committed beside it. Both sides are
 * spelled with numbered registers and signed decimal numbers. The decoder then checks the host's
 * assembler. */
#include "backends/epiphany/assembler.h"
#include "backends/epiphany/emulator/decode.h"
#include "backends/epiphany/self_test/calls.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "tests/support/emulated.h"

#include <ctype.h>

enum { TEXT = 80 };

static const char *const MNEMONICS[] = {
    "eor",  "add",   "lsl",     "sub",   "lsr",  "and",  "asr",   "orr",   "fadd",  "fsub",
    "fmul", "fmadd", "fmsub",   "float", "fix",  "fabs", "bitr",  "mov",   "mov",   "movt",
    "ldr",  "str",   "testset", "b",     "jr",   "jalr", "movts", "movfs", "nop",   "gie",
    "gid",  "idle",  "rti",     "trap",  "wand", "sync", "swi",   "bkpt",  "mbkpt", "*unknown*"};
static const char *const CONDITIONS[] = {"eq", "ne",  "gtu", "gteu", "lteu", "ltu",  "gt", "gte",
                                         "lt", "lte", "beq", "bne",  "blt",  "blte", "",   "l"};
static const char *const SIZES[] = {"", "b", "h", "", "", "", "", "", "d"};

/* From 0xF0400, 0xF0500, 0xF0600 and 0xF0700, as binutils names them. */
static const char *const SPECIAL[4][20] = {
    {"config", "status", "pc", "debug", "iab", "lc", "ls", "le", "iret", "imask", "ilat", "ilatst",
     "ilatcl", "ipend", "ctimer0", "ctimer1", "hstatus"},
    {"dma0config", "dma0stride", "dma0count", "dma0srcaddr", "dma0dstaddr", "dma0auto0",
     "dma0auto1", "dma0status", "dma1config", "dma1stride", "dma1count", "dma1srcaddr",
     "dma1dstaddr", "dma1auto0", "dma1auto1", "dma1status"},
    {"memconfig", "memstatus", "memprotect", "memreserve"},
    {"meshconfig", "coreid", "meshmulticast", "swreset"}};

static const char *special_name(uint32_t address)
{
    const size_t group = (address - 0xF0400) / 256, index = address % 256 / 4;
    return index < LENGTH(SPECIAL[0]) && SPECIAL[group][index] ? SPECIAL[group][index] : "???";
}

#define APPEND(...) text_append(text, TEXT, __VA_ARGS__)

static void format_access(const instruction *i, char *text)
{
    APPEND(" r%d,[r%d%s", i->rd, i->rn, i->post_modify ? "]" : "");
    if (i->uses_rm)
        APPEND(",%sr%d", i->subtracts ? "-" : "", i->rm);
    else if (i->immediate)
        APPEND(",%d", (int32_t)i->immediate / i->size);
    APPEND("%s", i->post_modify ? "" : "]");
}

static void format_instruction(const instruction *i, uint32_t pc, char *text)
{
    const opcode code = i->opcode;
    APPEND("%s%s%s", MNEMONICS[code], CONDITIONS[i->condition], SIZES[i->size]);
    if (code < DO_FLOAT)
        APPEND(i->uses_rm ? " r%d,r%d,r%d" : " r%d,r%d,%d", i->rd, i->rn,
               i->uses_rm ? i->rm : (int32_t)i->immediate);
    else if (code <= DO_MOV)
        APPEND(" r%d,r%d", i->rd, i->rn);
    else if (code <= DO_MOVT)
        APPEND(" r%d,%u", i->rd, i->immediate);
    else if (code <= DO_TESTSET)
        format_access(i, text);
    else if (code == DO_BRANCH)
        APPEND(" %d", (int32_t)(pc + i->immediate));
    else if (code <= DO_JALR)
        APPEND(" r%d", i->rn);
    else if (code == DO_MOVTS)
        APPEND(" %s,r%d", special_name(i->immediate), i->rd);
    else if (code == DO_MOVFS)
        APPEND(" r%d,%s", i->rd, special_name(i->immediate));
    else if (code == DO_TRAP || (code == DO_SWI && i->immediate))
        APPEND(" %u", i->immediate);
}

/* Returns the length that it took from `from`. */
static size_t normalize_word(const char *from, int base, char *text)
{
    static const char *const ALIASES[][2] = {
        {"fp", "r11"}, {"sp", "r13"}, {"lr", "r14"}, {"rts", "jr r14"}};
    char *end;
    const long long number = strtoll(from, &end, base);
    if (end != from && *from != ' ') {
        APPEND("%d", (int32_t)number);
        return (size_t)(end - from);
    }
    const size_t length = isalpha(*from) ? strcspn(from, " ,]") : 1;
    for (size_t k = 0; k < LENGTH(ALIASES); k++)
        if (strlen(ALIASES[k][0]) == length && strncmp(from, ALIASES[k][0], length) == 0) {
            APPEND("%s", ALIASES[k][1]);
            return length;
        }
    APPEND("%.*s", *from == '+' ? 0 : (int)length, from);
    return length;
}

/* A branch's target is hexadecimal without a prefix, and a symbol may follow it. */
static void normalize(const char *from, char *text)
{
    const bool is_branch = from[0] == 'b' && !strchr(from, ',');
    while (*from && strncmp(from, " <", 2) != 0)
        from += normalize_word(from, is_branch && strchr(text, ' ') ? 16 : 0, text);
    char *const zero = strstr(text, ",0]");
    if (zero)
        memcpy(zero, "]", 2);
    if (strchr(text, '[') && text_ends_with(text, ",0"))
        text[strlen(text) - 2] = '\0';
}

typedef struct listed {
    uint32_t address, bits, length;
    char text[TEXT];
} listed;

/* Only its operands tell the mnemonic "fadd" from a number. */
static bool is_halfword(const char *word)
{
    return strspn(word, "0123456789abcdef") == 4 && word[4] == ' ' &&
           (strchr(word + 5, ' ') || !strchr(word, ','));
}

/* An instruction's line is like " 146: 96fc 0700 strd r4,[sp],-0x5". */
static bool read_line(const char *line, listed *l)
{
    char *at;
    *l = (listed){.address = (uint32_t)strtoul(line, &at, 16)};
    if (at == line || *at++ != ':')
        return false;
    for (; l->length < 4 && is_halfword(at + 1); l->length += 2)
        l->bits |= (uint32_t)strtoul(at, &at, 16) << 8 * l->length;
    normalize(at + 1, l->text);
    return true;
}

static void compare_line(const listed *l, const image_part *section)
{
    require(l->address - section->address + l->length <= section->length &&
                memcmp(section->bytes + l->address - section->address, &l->bits, l->length) == 0,
            "the listing is not of this image; run scripts/epiphany-images");
    const instruction i = decode(l->bits);
    char text[TEXT] = "";
    format_instruction(&i, l->address, text);
    require(i.length == l->length && strcmp(text, l->text) == 0,
            "%08x at %x is \"%s\" to objdump, but \"%s\" to the decoder", l->bits, l->address,
            l->text, text);
}

static void compare_listing(const char *path, const image *program)
{
    char *listing, name[TEXT];
    assert_ok(file_read_text(path, &listing, &error));
    image_part section = {0};
    uint32_t code_bytes = 0, compared_bytes = 0;
    for (const char *line = strtok(listing, "\n"); line; line = strtok(NULL, "\n")) {
        listed l;
        if (sscanf(line, "Disassembly of section %79[^:]", name) == 1) {
            assert_true(image_section(program, name, &section));
            code_bytes += section.length;
        } else if (section.bytes && read_line(line, &l)) {
            compare_line(&l, &section);
            compared_bytes += l.length;
        }
    }
    free(listing);
    assert_true(code_bytes > 0);
    assert_int_equal(compared_bytes, code_bytes);
}

static void every_instruction_of_the_firmware(void **state)
{
    (void)state;
    compare_listing(FANOUT_SOURCE "/backends/epiphany/firmware/firmware.lst", &firmware_image);
}

static void every_instruction_of_the_self_test(void **state)
{
    (void)state;
    compare_listing(FANOUT_SOURCE "/backends/epiphany/self_test/routines/routines.lst",
                    &self_test_image);
}

static void every_instruction_of_the_cases(void **state)
{
    (void)state;
    compare_listing(FANOUT_SOURCE "/tests/epiphany/cases/cases.lst", &cases_image);
}

static void the_assembler_writes_what_the_decoder_reads(void **state)
{
    (void)state;
    assembler a = {.origin = 1000};
    asm_alu(&a, EOR, 63, 9, 34);
    asm_alu_immediate(&a, SUB, 1, 62, MAX_IMMEDIATE);
    asm_alu_immediate(&a, LSL, 12, 33, 1);
    asm_alu_immediate(&a, ASR, 12, 33, 31);
    asm_fpu(&a, FMUL, 32, 47, 48);
    asm_move(&a, GTU, 40, 7);
    asm_load(&a, 34, (memory_operand){19, 8, 1, true});
    asm_load(&a, 3, (memory_operand){31, 4, 700, false});
    asm_store(&a, 35, (memory_operand){20, 1, -9, false});
    asm_write_special(&a, LE, 26);
    asm_read_special(&a, 1, CTIMER0);
    asm_branch(&a, LT, 1000);
    asm_branch(&a, ALWAYS, 20000);
    asm_jump(&a, 18);
    asm_set(&a, 22, 0x80901234);
    asm_set(&a, 22, 0x80901234);
    asm_set(&a, 22, 0x80901230);
    asm_set(&a, 22, 0x84901230);
    asm_resolve(&a, asm_set_later(&a, 24), 32760);
    char listing[1000] = "";
    for (uint32_t k = 0; k < a.count; k++) {
        const instruction i = decode(a.words[k]);
        char text[TEXT] = "";
        assert_int_equal(i.length, INSTRUCTION_BYTES);
        format_instruction(&i, a.origin + INSTRUCTION_BYTES * k, text);
        text_append(listing, sizeof listing, "%s; ", text);
    }
    assert_string_equal(listing,
                        "eor r63,r9,r34; sub r1,r62,1023; lsl r12,r33,1; asr r12,r33,31; "
                        "fmul r32,r47,r48; movgtu r40,r7; ldrd r34,[r19],1; ldr r3,[r31,700]; "
                        "strb r35,[r20,-9]; movts le,r26; movfs r1,ctimer0; blt 1000; b 20000; "
                        "jr r18; mov r22,4660; movt r22,32912; add r22,r22,-4; movt r22,33936; "
                        "mov r24,32760; ");
    free(a.words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_of_the_firmware),
        cmocka_unit_test(every_instruction_of_the_self_test),
        cmocka_unit_test(every_instruction_of_the_cases),
        cmocka_unit_test(the_assembler_writes_what_the_decoder_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
