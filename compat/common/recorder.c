#include "compat/common/recorder.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"
#include "compat/common/report.h"
#include "tuning/digest.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct {
    recording own;
    int64_t start_ns;
    numbering row_numbers;

    /* A series is the calls of one routine and size class among the same ranks. MPI has all ranks
     * make them in one order, also on several communicators, unless threads make them at once. */
    numbering series_numbers;
    uint64_t *series_lengths;
    size_t series_capacity, arrival_capacity;
} recorder;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void warn_of_memory(void)
{
    warn_once(&recorder, "FANOUT_PROFILE: memory ran out, so the profile is incomplete");
}

void recorder_start(void)
{
    recorder.start_ns = clock_ns();
}

static call_kind kind_of(const recorded_call *call)
{
    call_kind kind = {.collective = call->collective,
                      .ranks = call->group.ranks,
                      .hosts = call->group.hosts,
                      .size_class = profile_size_class(call->bytes),
                      .is_served = call->outcome->was_served,
                      .is_blocking = call->is_blocking};
    snprintf(kind.routine, sizeof kind.routine, "%s", call->routine);
    snprintf(kind.type, sizeof kind.type, "%s", call->type);
    snprintf(kind.op, sizeof kind.op, "%s", call->op);
    snprintf(kind.outcome, sizeof kind.outcome, "%s", call->outcome->text);
    return kind;
}

/* Returns false without memory. */
static bool find_row(const recorded_call *call, uint32_t *number)
{
    profile *const p = &recorder.own.profile;
    const uint64_t general =
        hash_mix(hash_mix((uintptr_t)call->routine) + (uintptr_t)call->outcome);
    uint64_t key = hash_mix(general + (uintptr_t)call->op);
    key = hash_mix(key + pair_key((uint32_t)call->group.ranks, (uint32_t)call->group.hosts));
    key = hash_mix(key + (uint64_t)profile_size_class(call->bytes));
    digest_text(&key, call->type);
    if (numbering_find(&recorder.row_numbers, key, number))
        return true;
    const bool is_full = p->count >= MAX_PROFILE_ROWS;
    if (!RESERVE(p->rows, p->capacity, p->count + 1) ||
        !numbering_get(&recorder.row_numbers, is_full ? general : key, number))
        return false;
    if (*number == p->count) {
        p->rows[p->count++] = (profile_row){.kind = kind_of(call)};
        if (is_full)
            call_kind_generalize(&p->rows[*number].kind);
    }
    return true;
}

/* Returns false without memory. */
static bool note_arrival(const recorded_call *call, uint32_t row)
{
    recording *const own = &recorder.own;
    const int size_class = call->is_uneven ? 0 : profile_size_class(call->bytes);
    uint64_t series = hash_mix(call->group.identity + (uint64_t)size_class);
    digest_text(&series, call->routine);
    const uint32_t known = recorder.series_numbers.count;
    uint32_t number;
    if (!RESERVE(recorder.series_lengths, recorder.series_capacity, (size_t)known + 1) ||
        !RESERVE(own->arrivals, recorder.arrival_capacity, own->arrival_count + 1) ||
        !numbering_get(&recorder.series_numbers, series, &number))
        return false;
    if (number == known)
        recorder.series_lengths[number] = 0;
    arrival *const a = &own->arrivals[own->arrival_count];
    memset(a, 0, sizeof *a); /* its padding is sent too */
    a->entry_ns = call->entry_ns;
    a->exit_ns = call->exit_ns;
    a->waited_ns = UNMATCHED;
    a->ranks = call->group.ranks;
    a->row = row;
    own->arrival_count += arrival_is_sampled(series, recorder.series_lengths[number]++, a);
    return true;
}

uint32_t recorder_add(const recorded_call *call)
{
    uint32_t number;
    pthread_mutex_lock(&lock);
    const bool has_row = find_row(call, &number);
    bool has_memory = has_row;
    if (has_row) {
        profile_row *const row = &recorder.own.profile.rows[number];
        row->min_bytes = row->calls++ ? MIN(row->min_bytes, call->bytes) : call->bytes;
        row->max_bytes = MAX(row->max_bytes, call->bytes);
        row->total_bytes += (double)call->bytes;
        row->time_s += 1e-9 * (double)(call->exit_ns - call->entry_ns);
    }
    if (has_row && call->is_blocking && call->group.identity && call->group.ranks > 1 &&
        recorder.own.arrival_count < MAX_ARRIVALS)
        has_memory = note_arrival(call, number);
    pthread_mutex_unlock(&lock);
    if (!has_memory)
        warn_of_memory();
    return has_row ? number : NO_ROW;
}

void recorder_add_to_row(uint32_t row, int64_t time_ns, bool was_started, uint64_t bytes)
{
    pthread_mutex_lock(&lock);
    profile_row *const to = &recorder.own.profile.rows[row];
    to->time_s += 1e-9 * (double)time_ns;
    to->calls += was_started;
    to->total_bytes += was_started ? (double)bytes : 0;
    pthread_mutex_unlock(&lock);
}

recording *recorder_stop(void)
{
    recorder.own.profile.elapsed_s = 1e-9 * (double)(clock_ns() - recorder.start_ns);
    return &recorder.own;
}

/* The calls of a row whose arrivals were matched. */
typedef struct sample {
    double calls, time_s, waiting_s;
    double weight, weighted_busy_s;
} sample;

/* A few long waits may make up most of the time, and a sample would miss them. So the calls outside
 * the sample are taken to be busy as long as those within, and to wait for the rest of their time.
 */
static double waiting_in(const profile_row *row, const sample *s)
{
    if (s->calls == 0)
        return row->kind.ranks == 1 ? 0 : (double)NAN;
    const double others_busy_s = ((double)row->calls - s->calls) * s->weighted_busy_s / s->weight;
    return fmin(s->waiting_s + fmax(row->time_s - s->time_s - others_busy_s, 0), row->time_s);
}

void recorder_estimate_waiting(void)
{
    const recording *const own = &recorder.own;
    sample *const samples = allocate(own->profile.count, sizeof *samples);
    if (!samples)
        warn_of_memory();
    for (size_t i = 0; samples && i < own->arrival_count; i++) {
        const arrival *const a = &own->arrivals[i];
        if (a->waited_ns == UNMATCHED)
            continue;
        const double time_s = 1e-9 * (double)(a->exit_ns - a->entry_ns);
        const double waiting_s = 1e-9 * (double)a->waited_ns;
        sample *const s = &samples[a->row];
        s->calls++;
        s->time_s += time_s;
        s->waiting_s += waiting_s;
        s->weight += (double)a->weight;
        s->weighted_busy_s += (double)a->weight * (time_s - waiting_s);
    }
    for (size_t i = 0; i < own->profile.count; i++)
        own->profile.rows[i].waiting_s =
            waiting_in(&own->profile.rows[i], samples ? &samples[i] : &(sample){0});
    free(samples);
    recorder_merge(NULL, 0);
}

void recorder_merge(const profile_row *rows, size_t count)
{
    if (!profile_merge(&recorder.own.profile, rows, count))
        warn_of_memory();
}

void recorder_write(const char *path)
{
    fo_error error;
    if (file_replace_with(path, profile_write, &recorder.own.profile, &error) != FO_OK)
        warn_once(path, "FANOUT_PROFILE: %s", error.text);
}

void recorder_free(void)
{
    free(recorder.own.profile.rows);
    free(recorder.own.arrivals);
    free(recorder.series_lengths);
    numbering_free(&recorder.row_numbers);
    numbering_free(&recorder.series_numbers);
    memset(&recorder, 0, sizeof recorder);
}
