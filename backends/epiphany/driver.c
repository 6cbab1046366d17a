#include "backends/epiphany/driver.h"

#include "backends/epiphany/firmware/protocol.h"
#include "backends/epiphany/layout.h"
#include "base/clock.h"

_Static_assert(MOST_MEMBERS == MAX_CORES, "the control block has room for the whole chip");
_Static_assert(sizeof(loop_end) == sizeof(entry), "a loop's end is an entry");

/* The epoch starts just below the signed wrap, so that the first few calls exercise it. */
static const uint32_t FIRST_EPOCH = INT32_MAX - 3;

static const pe_set *set_of(const driver *d)
{
    return d->payload->schedule->request.set;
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
    const image_part *const kernel = &p->handlers.kernel;
    control block = {.list = p->lists[pe].address,
                     .calls = p->calls,
                     .epoch_step = p->max_signals + 1,
                     .epoch = FIRST_EPOCH,
                     .config = p->handlers.config,
                     .position = (uint32_t)pe,
                     .member_count = (uint32_t)set_of(d)->size};
    for (int member = 0; member < set_of(d)->size; member++)
        block.members[member] =
            (uint16_t)(core_base(d->chip->shape, set_of(d)->members[member]) / CORE_SPAN);
    uint32_t flags[MAX_FLAGS];
    for (size_t i = 0; i < MAX_FLAGS; i++)
        flags[i] = FIRST_EPOCH;
    TRY(write_to(d, pe, kernel->address, kernel->bytes, kernel->length, error));
    TRY(write_to(d, pe, block.list, p->lists[pe].bytes, p->lists[pe].length, error));
    TRY(write_to(d, pe, CORE_BYTES - flags_bytes(p->schedule), flags, flags_bytes(p->schedule),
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
    const request *const r = &d->payload->schedule->request;
    return request_extent(r, pe, buffer) * r->element_size;
}

fo_status driver_write(const driver *d, int pe, fo_buffer buffer, const void *bytes,
                       fo_error *error)
{
    return write_to(d, pe, buffer_address(d->payload->schedule, pe, buffer), bytes,
                    buffer_bytes(d, pe, buffer), error);
}

fo_status driver_read(const driver *d, int pe, fo_buffer buffer, void *bytes, fo_error *error)
{
    return read_from(d, pe, buffer_address(d->payload->schedule, pe, buffer), bytes,
                     buffer_bytes(d, pe, buffer), error);
}

static fo_status read_control(const driver *d, int pe, size_t offset, uint32_t *word,
                              fo_error *error)
{
    return read_from(d, pe, CONTROL_ADDRESS + (uint32_t)offset, word, sizeof *word, error);
}

static fo_status await_all(const driver *d, double timeout_s, fo_error *error)
{
    const int64_t started_ns = clock_ns();
    for (int pe = 0; pe < set_of(d)->size;) {
        uint32_t done;
        TRY(read_control(d, pe, offsetof(control, done), &done, error));
        if (done == d->sample)
            pe++;
        else if ((double)(clock_ns() - started_ns) > timeout_s * 1e9)
            return FAIL(error, FO_FAILED,
                        "PE %d, on core %d, did not finish within the timeout of %g s", pe,
                        set_of(d)->members[pe], timeout_s);
        else
            TRY(d->chip->pause(d->chip, error));
    }
    return FO_OK;
}

fo_status driver_sample(driver *d, double timeout_s, chip_time *time, fo_error *error)
{
    d->sample++;
    for (int pe = 0; pe < set_of(d)->size; pe++)
        TRY(write_to(d, pe, CONTROL_ADDRESS + offsetof(control, go), &d->sample, sizeof d->sample,
                     error));
    TRY(d->chip->pause(d->chip, error));
    TRY(await_all(d, timeout_s, error));
    uint32_t first_start = 0, last_start = UINT32_MAX, last_finish = UINT32_MAX;
    for (int pe = 0; pe < set_of(d)->size; pe++) {
        uint32_t started, finished;
        TRY(read_control(d, pe, offsetof(control, started), &started, error));
        TRY(read_control(d, pe, offsetof(control, finished), &finished, error));
        first_start = MAX(first_start, started); /* timers count down */
        last_start = MIN(last_start, started);
        last_finish = MIN(last_finish, finished);
    }
    *time = (chip_time){first_start - last_finish, first_start - last_start};
    return FO_OK;
}
