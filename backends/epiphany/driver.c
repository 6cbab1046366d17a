#include "backends/epiphany/driver.h"

#include "backends/epiphany/core_report.h"
#include "backends/epiphany/firmware/protocol.h"
#include "backends/epiphany/layout.h"
#include "base/clock.h"
#include "core/skew.h"

#include <math.h>
#include <stdio.h>

_Static_assert(MOST_MEMBERS == MAX_CORES, "the control block has room for the whole chip");

enum { STATUS_ADDRESS = 0xF0404, PC_ADDRESS = 0xF0408 };
enum { TIMER_ON_CLOCK = 1 << 4, FPU_ON_INTEGERS = 4 << 17 }; /* in the CONFIG register */

/* The cores agree on a start within microseconds, and these pauses take a board about a second.
 * They are counted and not timed, so that a slow host cannot fail the emulator. */
enum { START_PAUSES = 1000 };

static const pe_set *set_of(const driver *d)
{
    return d->payload->layout.schedule->request.set;
}

static fo_status write_to(const driver *d, int pe, uint32_t address, const void *bytes,
                          size_t length, fo_error *error)
{
    return length ? d->chip->write(d->chip, set_of(d)->members[pe], address, bytes, length, error)
                  : FO_OK;
}

static fo_status read_from(const driver *d, int pe, uint32_t address, void *bytes, size_t length,
                           fo_error *error)
{
    return length ? d->chip->read(d->chip, set_of(d)->members[pe], address, bytes, length, error)
                  : FO_OK;
}

static fo_status set_up_core(const driver *d, int pe, fo_error *error)
{
    const payload *const p = d->payload;
    const core_program *const program = &p->programs[pe];
    control block = {.program = program->code.address,
                     .calls = p->options.calls,
                     .config = TIMER_ON_CLOCK | (p->op.needs_integer_fpu ? FPU_ON_INTEGERS : 0),
                     .position = (uint32_t)pe,
                     .member_count = (uint32_t)set_of(d)->size,
                     .delay = (uint32_t)lround(skew_delay_us(p->layout.schedule->request.skew, pe) *
                                               CHIP_CYCLES_PER_US)};
    for (int member = 0; member < set_of(d)->size; member++)
        block.members[member] =
            (uint16_t)(core_base(d->chip->shape, set_of(d)->members[member]) / CORE_SPAN);
    TRY(write_to(d, pe, program->code.address, program->code.bytes, program->code.length, error));
    TRY(write_to(d, pe, program->entries.address, program->entries.bytes, program->entries.length,
                 error));
    return write_to(d, pe, CONTROL_ADDRESS, &block, sizeof block, error);
}

fo_status driver_start(driver *d, chip *c, const payload *p, fo_error *error)
{
    *d = (driver){.chip = c, .payload = p};
    TRY(c->load(c, &firmware_image, error));
    for (int pe = 0; pe < set_of(d)->size; pe++) {
        TRY(set_up_core(d, pe, error));
        TRY(c->start(c, set_of(d)->members[pe], error));
    }
    return FO_OK;
}

static size_t buffer_bytes(const driver *d, int pe, fo_buffer buffer)
{
    const request *const r = &d->payload->layout.schedule->request;
    return request_extent(r, pe, buffer) * r->element_size;
}

fo_status driver_write(const driver *d, int pe, fo_buffer buffer, const void *bytes,
                       fo_error *error)
{
    return write_to(d, pe, buffer_address(&d->payload->layout, pe, buffer), bytes,
                    buffer_bytes(d, pe, buffer), error);
}

fo_status driver_read(const driver *d, int pe, fo_buffer buffer, void *bytes, fo_error *error)
{
    return read_from(d, pe, buffer_address(&d->payload->layout, pe, buffer), bytes,
                     buffer_bytes(d, pe, buffer), error);
}

static fo_status read_control(const driver *d, int pe, size_t offset, uint32_t *word,
                              fo_error *error)
{
    return read_from(d, pe, CONTROL_ADDRESS + (uint32_t)offset, word, sizeof *word, error);
}

/* Fails if some core is neither finished nor in the phase `allowed`, which is PHASES for none. */
static fo_status check_phases(const driver *d, core_phase allowed, const char *problem,
                              fo_error *error)
{
    core_report behind[MAX_CORES];
    size_t count = 0;
    for (int pe = 0; pe < set_of(d)->size; pe++) {
        core_report r = {.core = set_of(d)->members[pe]};
        uint32_t done; /* read second, since a core sets it before it leaves PHASE_RUNS */
        TRY(read_control(d, pe, offsetof(control, phase), &r.phase, error));
        TRY(read_control(d, pe, offsetof(control, done), &done, error));
        if (done == d->sample || r.phase == allowed)
            continue;
        TRY(read_from(d, pe, PC_ADDRESS, &r.pc, sizeof r.pc, error));
        TRY(read_from(d, pe, STATUS_ADDRESS, &r.status, sizeof r.status, error));
        behind[count++] = r;
    }
    if (!count)
        return FO_OK;
    fo_fail(error, FO_FAILED, "%zu of %d cores %s", count, set_of(d)->size, problem);
    core_reports_append(behind, count, error);
    return FO_FAILED;
}

static fo_status check_all_began(const driver *d, fo_error *error)
{
    const fo_status status = check_phases(d, PHASE_RUNS, "did not start", error);
    d->chip->is_unusable |= status != FO_OK;
    return status;
}

static fo_status check_all_finished(const driver *d, double timeout_s, fo_error *error)
{
    char problem[80];
    snprintf(problem, sizeof problem, "did not finish within the timeout of %g s", timeout_s);
    return check_phases(d, PHASES, problem, error);
}

static fo_status await_all(const driver *d, double timeout_s, fo_error *error)
{
    const int64_t started_ns = clock_ns();
    uint64_t pauses = 0;
    for (int pe = 0; pe < set_of(d)->size;) {
        uint32_t done;
        TRY(read_control(d, pe, offsetof(control, done), &done, error));
        if (done == d->sample) {
            pe++;
            continue;
        }
        if (pauses++ == START_PAUSES)
            TRY(check_all_began(d, error));
        if ((double)(clock_ns() - started_ns) > timeout_s * 1e9)
            return check_all_finished(d, timeout_s, error);
        TRY(d->chip->pause(d->chip, error));
    }
    return FO_OK;
}

/* What to add to a core's times to put them on the mean of the two readings of its offset. If a
 * request and its reply take unequal times, the readings err in opposite directions, so the mean is
 * right. If only one reading is wrong, half of its error shows. */
static fo_status read_correction(const driver *d, int pe, uint32_t *correction, fo_error *error)
{
    uint32_t offset, reverse;
    TRY(read_control(d, pe, offsetof(control, clock_offset), &offset, error));
    TRY(read_control(d, pe, offsetof(control, reverse_offset), &reverse, error));
    *correction = (uint32_t)((int32_t)(offset - reverse) / 2);
    return FO_OK;
}

static fo_status clear_flags(const driver *d, fo_error *error)
{
    static const uint32_t ZEROS[MAX_FLAGS];
    const layout *const l = &d->payload->layout;
    for (int pe = 0; pe < set_of(d)->size; pe++)
        TRY(write_to(d, pe, l->flags_address, ZEROS, program_address(l) - l->flags_address, error));
    return FO_OK;
}

fo_status driver_sample(driver *d, double timeout_s, chip_time *time, fo_error *error)
{
    d->sample++;
    TRY(clear_flags(d, error));
    for (int pe = 0; pe < set_of(d)->size; pe++)
        TRY(write_to(d, pe, CONTROL_ADDRESS + offsetof(control, go), &d->sample, sizeof d->sample,
                     error));
    TRY(d->chip->pause(d->chip, error));
    TRY(await_all(d, timeout_s, error));
    uint32_t first_start = 0, last_finish = UINT32_MAX, first_corrected = 0,
             last_corrected = UINT32_MAX;
    for (int pe = 0; pe < set_of(d)->size; pe++) {
        uint32_t started, finished, correction;
        TRY(read_control(d, pe, offsetof(control, started), &started, error));
        TRY(read_control(d, pe, offsetof(control, finished), &finished, error));
        TRY(read_correction(d, pe, &correction, error));
        first_start = MAX(first_start, started); /* timers count down */
        last_finish = MIN(last_finish, finished);
        first_corrected = MAX(first_corrected, started + correction);
        last_corrected = MIN(last_corrected, started + correction);
    }
    *time = (chip_time){first_start - last_finish, first_corrected - last_corrected};
    return FO_OK;
}
