#include "backends/epiphany/payload.h"

#include "backends/epiphany/abi.h"
#include "backends/epiphany/compiler.h"
#include "backends/epiphany/interpreter.h"
#include "backends/epiphany/loops.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static fo_status check_fit(const layout *l, int pe, uint32_t code_end, uint64_t entry_bytes,
                           fo_error *error)
{
    const uint64_t buffers = bytes_from(l, pe, FO_TMP);
    if (code_end + entry_bytes + buffers <= CORE_BYTES)
        return FO_OK;
    fo_fail(error, FO_TOO_LARGE,
            "needs %" PRIu64 " bytes, has %d: on PE %d, %" PRIu64 " for buffers and %s%u for code",
            code_end + entry_bytes + buffers, CORE_BYTES, pe, buffers,
            entry_bytes ? "" : "at least ", code_end);
    if (entry_bytes)
        error_append(error, ", and %" PRIu64 " for steps", entry_bytes);
    return FO_TOO_LARGE;
}

static int fullest_pe(const layout *l)
{
    int fullest = 0;
    for (int pe = 1; pe < schedule_pes(l->schedule); pe++)
        if (bytes_from(l, pe, FO_TMP) > bytes_from(l, fullest, FO_TMP))
            fullest = pe;
    return fullest;
}

/* Code that shared a bank with a buffer would have to yield to each of that buffer's accesses. */
static uint32_t code_limit(const layout *l, int pe)
{
    const uint32_t buffers = buffer_address(l, pe, FO_TMP);
    return buffers < BANK_BYTES ? buffers : buffers - buffers % BANK_BYTES;
}

/* The entries get their own bank if there is room, so that neither code nor data contends with
 * them. */
static fo_status place_entries(payload *p, int pe, const entry_list *entries, assembler *a,
                               fo_error *error)
{
    const uint32_t code_end = (uint32_t)round_up(asm_address(a), 8);
    const size_t plain_bytes = entries->count * sizeof(entry);
    const bool folds = check_fit(&p->layout, pe, code_end, plain_bytes, NULL) != FO_OK;
    const size_t bytes = folds ? loops_bytes(entries) : plain_bytes;
    TRY(check_fit(&p->layout, pe, code_end, bytes, error));
    const uint32_t highest = buffer_address(&p->layout, pe, FO_TMP) - (uint32_t)bytes;
    memory_block *const block = &p->programs[pe].entries;
    *block = (memory_block){allocate(bytes, 1), MIN(MAX(BANK_BYTES, code_end), highest),
                            (uint32_t)bytes};
    if (!block->bytes)
        return FAIL_MEMORY(error);
    if (folds)
        loops_fold(entries, block->address, block->bytes);
    else
        memcpy(block->bytes, entries->items, bytes);
    asm_resolve(a, entries->address_later, block->address);
    p->programs[pe].form = folds ? INTERPRETED_LOOPS : INTERPRETED;
    return FO_OK;
}

static fo_status make_interpreted(payload *p, int pe, move_coder *c, fo_error *error)
{
    entry_list entries = {.spare_flag = flag_address(&p->layout, SPARE_FLAG)};
    fo_status status = interpreter_make(&p->programs[pe].actions, c, &entries, error);
    if (status == FO_OK)
        status = place_entries(p, pe, &entries, c->assembler, error);
    free(entries.items);
    return status;
}

/* FO_TOO_LARGE if the program does not fit in this form. */
static fo_status make_program(payload *p, int pe, bool compiles, fo_error *error)
{
    core_program *const program = &p->programs[pe];
    const action_options lowering = {compiles ? MAX_OPERANDS : ENTRY_OPERANDS,
                                     p->options.calls > 1};
    TRY(actions_make(&p->layout, pe, lowering, &program->actions, error));
    assembler a = {.origin = program_address(&p->layout)};
    move_coder coder = {&a, p->op, .software_loops = p->options.software_loops};
    const fo_status status = !compiles ? make_interpreted(p, pe, &coder, error)
                             : compile(&program->actions, &coder, code_limit(&p->layout, pe))
                                 ? FO_OK
                                 : FO_TOO_LARGE;
    free(program->code.bytes);
    program->code = (memory_block){a.words, a.origin, asm_address(&a) - a.origin};
    p->slowest_form = MAX(p->slowest_form, program->form);
    return a.lacks_memory ? FAIL_MEMORY(error) : status;
}

/* FO_TOO_LARGE if the banks leave too little room for some PE's machine code. */
static fo_status make_with_separate_banks(payload *p, fo_error *error)
{
    p->layout.separate_banks = true;
    TRY(check_fit(&p->layout, fullest_pe(&p->layout), BANK_BYTES, 0, error));
    for (int pe = 0; pe < schedule_pes(p->layout.schedule); pe++)
        TRY(make_program(p, pe, true, error));
    return FO_OK;
}

static fo_status make_packed(payload *p, fo_error *error)
{
    p->layout.separate_banks = false;
    TRY(check_fit(&p->layout, fullest_pe(&p->layout), program_address(&p->layout), 0, error));
    for (int pe = 0; pe < schedule_pes(p->layout.schedule); pe++) {
        const fo_status status = make_program(p, pe, true, error);
        TRY(status == FO_TOO_LARGE ? make_program(p, pe, false, error) : status);
    }
    return FO_OK;
}

fo_status payload_make(const schedule *s, payload_options options, payload *p, fo_error *error)
{
    *p = (payload){.layout.schedule = s, .options = options};
    if (options.calls > MAX_CALLS)
        return FAIL(error, FO_UNSUPPORTED, "a sample has at most %d calls", MAX_CALLS);
    if (options.op)
        TRY(operator_code_find(options.op, &p->op, error));
    TRY(image_symbol(&firmware_image, "resident_end", &p->layout.flags_address, error));
    fo_error too_large;
    return make_with_separate_banks(p, &too_large) == FO_OK ? FO_OK : make_packed(p, error);
}

void payload_free(payload *p)
{
    for (core_program *program = p->programs; program < p->programs + MAX_CORES; program++) {
        free(program->code.bytes);
        free(program->entries.bytes);
        free(program->actions.items);
    }
}
