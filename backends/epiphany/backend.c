/* The two Epiphany backends, for a board and for the emulator. They differ only in the chip. */
#include "backends/all.h"
#include "backends/epiphany/board.h"
#include "backends/epiphany/board_heat.h"
#include "backends/epiphany/driver.h"
#include "backends/epiphany/emulator.h"
#include "backends/harness/reference.h"
#include "base/memory.h"
#include "base/random.h"
#include "core/skew.h"

#include <stdlib.h>
#include <string.h>

/* The cores have no caches, so a board's samples hardly vary. */
enum { BOARD_SAMPLES = 10 };

/* Clock offsets are rounded to whole cycles, so starts may differ by this much. */
enum { MAX_SKEW_CYCLES = 2, MAX_VOIDED_IN_A_ROW = 20 };

/* A timer stops after 7 s, and the firmware compares times over half of that. */
enum { MAX_DELAY_US = 1000000 };

typedef struct sampling {
    const launch *launch;
    chip *chip;
    bool ignores_skew; /* only the results matter, so an uneven start voids no sample */
    size_t count;
    double *samples_us; /* room for `count` */
} sampling;

/* One schedule, loaded on the chip. */
typedef struct loaded_schedule {
    const request *request;
    driver driver;
    reference *reference;
    unsigned char buffer[CORE_BYTES];
} loaded_schedule;

static uint64_t memory_needed(const request *r, timing_mode mode)
{
    (void)r, (void)mode;
    return (uint64_t)MAX_CORES * CORE_BYTES;
}

static void add_warning(fo_error *note, const char *text)
{
    error_append(note, "%s%s", *note->text ? "; " : "", text);
}

static payload_options options_of(const benchmark_case *c)
{
    return (payload_options){c->op, calls_in(c->mode), c->settings->software_loops};
}

static fo_status admit_to_chip(const benchmark_case *c, const case_algorithm *a, fo_error *error)
{
    TRY(chip_check_topology(c->request.set->topology, error));
    if (c->request.skew && c->request.skew->max_us > MAX_DELAY_US)
        return FAIL(error, FO_UNSUPPORTED, "a core's timer can delay its start by at most 1 s");
    payload p;
    const fo_status status = payload_make(&a->schedule, options_of(c), &p, error);
    if (status == FO_OK && p.slowest_form != COMPILED)
        error_append(error, "the machine code does not fit, so the steps are interpreted%s",
                     p.slowest_form == INTERPRETED_LOOPS
                         ? " as loops, whose upkeep is part of the time"
                         : "");
    if (status == FO_OK && c->settings->software_loops)
        add_warning(error, "software loops replace the hardware loops");
    payload_free(&p);
    return status;
}

static chip_timing emulated_timing(const backend_settings *settings)
{
    chip_timing timing = settings->is_calibrated ? settings->calibration : MANUAL_TIMING;
    if (settings->store_cycles > 0)
        timing.store_cycles = settings->store_cycles;
    return timing;
}

static fo_status admit_to_emulator(const benchmark_case *c, const case_algorithm *a,
                                   fo_error *error)
{
    TRY(admit_to_chip(c, a, error));
    const chip_timing timing = emulated_timing(c->settings);
    const char *const separator = *error->text ? "; " : "";
    if (c->settings->is_calibrated)
        error_append(error, "%scalibrated: a store takes %g cycles, a hop %g, and a conflict %g",
                     separator, timing.store_cycles, timing.hop_cycles, timing.conflict_cycles);
    else if (timing.store_cycles > 1)
        error_append(error, "%sremote stores are held to one in %g cycles", separator,
                     timing.store_cycles);
    if (c->settings->delay_seed)
        add_warning(error, "writes are delayed at random, so the time means nothing");
    return FO_OK;
}

static fo_status find_board(const topology *t, fo_error *error)
{
    chip *board;
    if (chip_check_topology(t, NULL) != FO_OK)
        return FO_OK; /* each of its points is skipped, with that reason */
    if (board_open(shape_of(t), &board, error) != FO_OK)
        return FO_UNSUPPORTED;
    board->close(board);
    board_warn_of_heat(error);
    return FO_OK;
}

static fo_status admit_to_board(const benchmark_case *c, const case_algorithm *a, fo_error *error)
{
    TRY(admit_to_chip(c, a, error));
    if (board_is_simulated())
        add_warning(
            error,
            "the timers of Adapteva's simulator count instructions, so the time means nothing");
    return FO_OK;
}

static fo_status refresh(loaded_schedule *loaded, uint64_t seed, fo_error *error)
{
    const request *const r = loaded->request;
    for (int pe = 0; r->count && pe < r->set->size; pe++) {
        const fo_range input = request_input(r, pe);
        memset(loaded->buffer, POISON_BYTE, request_extent(r, pe, FO_DST) * r->element_size);
        TRY(driver_write(&loaded->driver, pe, FO_DST, loaded->buffer, error));
        if (input.count) {
            reference_fill(loaded->reference, seed, pe, loaded->buffer);
            TRY(driver_write(&loaded->driver, pe, input.buffer, loaded->buffer, error));
        }
    }
    return FO_OK;
}

static fo_status check(loaded_schedule *loaded, uint64_t seed, fo_error *error)
{
    const request *const r = loaded->request;
    for (int pe = 0; r->count && pe < r->set->size; pe++) {
        if (!request_has_result(r, pe))
            continue;
        TRY(driver_read(&loaded->driver, pe, FO_DST, loaded->buffer, error));
        if (reference_check(loaded->reference, seed, pe, loaded->buffer, error) != FO_OK) {
            error_locate(error, "wrong result on PE %d", pe);
            return FO_WRONG;
        }
    }
    return FO_OK;
}

static fo_status take_samples(const sampling *s, loaded_schedule *loaded, outcome *o,
                              fo_error *error)
{
    uint64_t random = (uint64_t)s->launch->number << 32 ^ loaded->request->count;
    for (size_t in_a_row = 0; o->sample_count < s->count && !launch_is_interrupted(s->launch);) {
        const uint64_t seed = random_next(&random);
        chip_time time;
        TRY(refresh(loaded, seed, error));
        TRY(driver_sample(&loaded->driver, s->launch->timeout_s, &time, error));
        TRY(check(loaded, seed, error));
        in_a_row = time.skew > MAX_SKEW_CYCLES && !s->ignores_skew ? in_a_row + 1 : 0;
        if (in_a_row == MAX_VOIDED_IN_A_ROW)
            return FAIL(error, FO_FAILED,
                        "the cores did not start together in %d tries; the last was %u cycles late",
                        MAX_VOIDED_IN_A_ROW, time.skew);
        if (in_a_row)
            o->voided++;
        else
            s->samples_us[o->sample_count++] =
                cycles_us(time.cycles) / loaded->driver.payload->options.calls;
    }
    return FO_OK;
}

/* Every sample has fresh data and is checked. The outcome points into `s` and `fault`. */
static outcome time_algorithm(const sampling *s, const benchmark_case *c, const case_algorithm *a,
                              fo_error *fault)
{
    outcome o = {.samples_us = s->samples_us};
    loaded_schedule loaded = {.request = &c->request};
    payload p;
    o.status = payload_make(&a->schedule, options_of(c), &p, fault);
    if (o.status == FO_OK)
        o.status = reference_open(&c->request, c->op, &loaded.reference, fault);
    if (o.status == FO_OK)
        o.status = driver_start(&loaded.driver, s->chip, &p, fault);
    if (o.status == FO_OK)
        o.status = take_samples(s, &loaded, &o, fault);
    o.note = o.status == FO_OK ? NULL : fault->text;
    reference_close(loaded.reference);
    payload_free(&p);
    return o;
}

static fo_status time_algorithms(const launch *l, sampling *s, fo_error *error)
{
    for (const benchmark_case *c = l->cases; c < l->cases + l->case_count; c++)
        for (case_algorithm *a = c->algorithms; a < c->algorithms + c->algorithm_count; a++) {
            if (a->withdrawn)
                continue;
            fo_error fault;
            const outcome o = time_algorithm(s, c, a, &fault);
            if (launch_is_interrupted(l))
                return FO_OK;
            if (s->chip->is_unusable)
                return FAIL(error, FO_FAILED, "%s", fault.text);
            TRY(l->report(l->listener, a, &o, error));
        }
    return FO_OK;
}

/* Times every algorithm, and then closes the chip. */
static fo_status launch_on(const launch *l, sampling s, fo_error *error)
{
    s.launch = l;
    s.samples_us = allocate(s.count, sizeof *s.samples_us);
    const fo_status status = s.samples_us ? time_algorithms(l, &s, error) : FAIL_MEMORY(error);
    free(s.samples_us);
    s.chip->close(s.chip);
    return status;
}

static fo_status launch_emulator(const launch *l, fo_error *error)
{
    const backend_settings *const settings = l->cases->settings;
    sampling s = {.count = 1, .ignores_skew = settings->delay_seed};
    const chip_timing timing = emulated_timing(settings);
    const emulator_options options = {.timing = &timing,
                                      .delay_seed = settings->delay_seed,
                                      .shape = shape_of(l->cases->request.set->topology)};
    TRY(emulator_open(&options, &s.chip, error));
    return launch_on(l, s, error);
}

static fo_status launch_board(const launch *l, fo_error *error)
{
    sampling s = {.count = l->iterations ? (size_t)l->iterations : BOARD_SAMPLES,
                  .ignores_skew = board_is_simulated()};
    TRY(board_open(shape_of(l->cases->request.set->topology), &s.chip, error));
    return launch_on(l, s, error);
}

static fo_status test_and_close(chip *c, bool is_timed, self_test *result, fo_error *error)
{
    const fo_status status = self_test_run(c, is_timed, result, error);
    c->close(c);
    return status;
}

static fo_status test_emulator(const topology *t, self_test *result, fo_error *error)
{
    chip *c;
    TRY(emulator_open(&(emulator_options){.shape = shape_of(t)}, &c, error));
    return test_and_close(c, true, result, error);
}

static fo_status test_board(const topology *t, self_test *result, fo_error *error)
{
    chip *c;
    TRY(board_open(shape_of(t), &c, error));
    return test_and_close(c, !board_is_simulated(), result, error);
}

static const char *emulated(const pe_set *set)
{
    (void)set;
    return "emulated";
}

static const char *board_timing(const pe_set *set)
{
    (void)set;
    return board_is_simulated() ? "emulated" : "measured";
}

static json_t *describe(const pe_set *set)
{
    json_t *const cores = json_array();
    for (int pe = 0; pe < MIN(set->size, MAX_CORES); pe++)
        json_array_append_new(cores, json_integer(set->members[pe]));
    image_part hash = {.bytes = (const unsigned char *)""};
    image_section(&firmware_image, ".sources", &hash);
    return json_pack("{s:s, s:i, s:o, s:s%}", "timer", "CTIMER0 of each core, counting cycles",
                     "clock_mhz", CHIP_CYCLES_PER_US, "placement", cores, "firmware", hash.bytes,
                     (size_t)hash.length);
}

const backend epiphany_backend = {
    .name = "epiphany",
    .summary = "the Epiphany cores of a Parallella board, through e-hal",
    .topology = "parallella",
    .max_pes = MAX_CORES,
    .batch_size = 1, /* a launch costs nothing, and a chip that overheats then loses the least */
    .timing = board_timing,
    .memory_needed = memory_needed,
    .find_hardware = find_board,
    .admit = admit_to_board,
    .launch = launch_board,
    .self_test = test_board,
    .describe = describe,
};

const backend epiphany_emulator_backend = {
    .name = "epiphany-emu",
    .summary = "the same firmware on a cycle-timed emulator of the chip",
    .topology = "parallella",
    .max_pes = MAX_CORES,
    .deterministic = true,
    .timing = emulated,
    .memory_needed = memory_needed,
    .admit = admit_to_emulator,
    .launch = launch_emulator,
    .self_test = test_emulator,
    .describe = describe,
};
