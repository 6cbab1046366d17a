#include "core/algorithm_plugin.h"

#include "base/memory.h"
#include "base/plugin.h"
#include "core/descriptor.h"
#include "core/recorder.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLUGIN_STEPS = 1 << 24, MAX_PLUGIN_BYTES = 1 << 30, MAX_HALVINGS = 4 };

static const double DEFAULT_SECONDS = 3, SECONDS_PER_PE = 2e-5;

/* A descriptor with copies of its own and its parameters' names, so that a child process can send
 * it. */
typedef struct packed_descriptor {
    fo_algorithm descriptor;
    char name[MAX_NAME_LENGTH + 1];
    char parameters[FO_MAX_PARAMETERS][MAX_NAME_LENGTH + 1];
} packed_descriptor;

struct algorithm_plugin {
    plugin code;
    plugin_options options;
    packed_descriptor packed;
    fo_error load_error; /* set if the plug-in died while being loaded */
    int timeouts;
};

typedef struct recording {
    algorithm_plugin *plugin;
    context *context;
} recording;

static fo_status load(algorithm_plugin *p, fo_error *error)
{
    TRY(plugin_load(&p->code, "algorithm", error));
    const fo_algorithm *const d = p->code.descriptor;
    if (descriptor_check(d, error) != FO_OK) {
        error_locate(error, "%s", p->code.path);
        return FO_BAD_INPUT;
    }
    p->packed.descriptor = *d;
    snprintf(p->packed.name, sizeof p->packed.name, "%s", d->name ? d->name : "");
    for (size_t i = 0; i < FO_MAX_PARAMETERS && d->parameters[i].name; i++)
        snprintf(p->packed.parameters[i], MAX_NAME_LENGTH + 1, "%s", d->parameters[i].name);
    return FO_OK;
}

/* Each timeout halves the next time limit, so that a sweep does not wait in full at every point. */
static fo_status isolate(algorithm_plugin *p, isolated_job job, int pes, isolated_reply *reply,
                         fo_error *error)
{
    job.name = p->code.path;
    job.bytes = MAX_PLUGIN_BYTES;
    job.seconds = p->options.seconds > 0 ? p->options.seconds
                                         : DEFAULT_SECONDS / (1 << MIN(p->timeouts, MAX_HALVINGS)) +
                                               SECONDS_PER_PE * pes;
    const fo_status status = plugin_isolate(&job, reply, error);
    p->timeouts += reply->timed_out;
    if (reply->timed_out)
        error_append(error, " If it is only slow, set --timeout");
    return status;
}

static fo_status send_descriptor(void *argument, FILE *reply, fo_error *error)
{
    algorithm_plugin *const p = argument;
    TRY(load(p, error));
    fwrite(&p->packed, sizeof p->packed, 1, reply);
    return FO_OK;
}

static fo_status fail_corrupt_reply(const algorithm_plugin *p, fo_error *error)
{
    return FAIL(error, FO_FAILED, "%s wrote over memory or files that are not its own",
                p->code.path);
}

static fo_status load_in_child(algorithm_plugin *p, fo_error *error)
{
    isolated_reply reply;
    fo_error fault;
    fo_status status =
        isolate(p, (isolated_job){.work = send_descriptor, .argument = p}, 0, &reply, &fault);
    if (status == FO_OK && reply.length != sizeof p->packed)
        status = fail_corrupt_reply(p, &fault);
    if (status == FO_OK)
        memcpy(&p->packed, reply.bytes, sizeof p->packed);
    free(reply.bytes);
    if (status == FO_FAILED) {
        fo_fail(&p->load_error, status, "while it was loaded, %s", fault.text);
        p->packed.descriptor.collectives = EVERY_COLLECTIVE;
        return FO_OK;
    }
    return status == FO_OK ? FO_OK : FAIL(error, status, "%s", fault.text);
}

fo_status algorithm_plugin_open(const char *path, const plugin_options *options,
                                algorithm_plugin **opened, fo_algorithm *declared, fo_error *error)
{
    algorithm_plugin *const p = *opened = allocate(1, sizeof *p);
    if (!p)
        return FAIL_MEMORY(error);
    p->options = *options;
    TRY(plugin_prepare(path, &p->code, error));
    TRY(options->in_process ? load(p, error) : load_in_child(p, error));
    *declared = p->packed.descriptor;
    declared->name = p->packed.name;
    declared->summary = declared->restriction = NULL;
    for (size_t i = 0; i < FO_MAX_PARAMETERS; i++) {
        declared->parameters[i].name = *p->packed.parameters[i] ? p->packed.parameters[i] : NULL;
        declared->parameters[i].summary = NULL;
    }
    return FO_OK;
}

fo_status algorithm_plugin_load_status(const algorithm_plugin *p, fo_error *error)
{
    return p->load_error.status == FO_OK
               ? FO_OK
               : FAIL(error, p->load_error.status, "%s", p->load_error.text);
}

/* Exceeding a limit counts as a bug in the plug-in, so its point fails and is not skipped. */
static void on_error(const context *x)
{
    error_locate(x->fault, "%s", x->name);
    if (x->fault->status == FO_TOO_LARGE) {
        error_append(x->fault, "; does a loop never end?");
        x->fault->status = FO_FAILED;
    }
    plugin_exit(x->fault);
}

/* The reply holds the steps, the start of each PE's list, and the parameters' values. */
static fo_status send_schedule(void *argument, FILE *reply, fo_error *error)
{
    const recording *const r = argument;
    context *const x = r->context;
    TRY(load(r->plugin, error));
    x->fault = error;
    x->on_error = on_error;
    x->max_steps = MAX_PLUGIN_STEPS;
    schedule s = {0};
    TRY(descriptor_record(r->plugin->code.descriptor, x, &s));
    if (s.steps)
        fwrite(s.steps, sizeof *s.steps, schedule_length(&s), reply);
    fwrite(s.start, sizeof *s.start, (size_t)schedule_pes(&s) + 1, reply);
    fwrite(x->values, sizeof x->values, 1, reply);
    return FO_OK;
}

static void replay(fo_schedule *s, const fo_call *c, const void *data)
{
    const schedule *const sent = data;
    for (uint32_t i = sent->start[c->pe]; i < sent->start[c->pe + 1]; i++)
        record_step(s, &sent->steps[i], NULL);
}

static bool is_well_formed(const schedule *sent, size_t pes, size_t length)
{
    bool is_good = sent->start[pes] == length;
    for (size_t pe = 0; pe < pes; pe++)
        is_good &= sent->start[pe] <= sent->start[pe + 1];
    for (const step *st = sent->steps; st < sent->steps + length; st++)
        is_good &= st->kind < STEP_KINDS && st->buffer[TO] <= FO_TMP &&
                   st->buffer[FROM] <= FO_TMP && st->buffer[RIGHT] <= FO_TMP;
    return is_good;
}

/* The steps are checked again, since a stray pointer may have changed them after the recorder. */
static fo_status receive_schedule(const algorithm_plugin *p, const isolated_reply *reply,
                                  context *x, schedule *s)
{
    const fo_call call = context_call(x);
    const size_t tail = ((size_t)call.pes + 1) * sizeof *s->start + sizeof x->values;
    if (reply->length < tail || (reply->length - tail) % sizeof(step))
        return fail_corrupt_reply(p, x->fault);
    const size_t length = (reply->length - tail) / sizeof(step);
    schedule sent = {.steps = (void *)reply->bytes};
    sent.start = (void *)(sent.steps + length);
    if (!is_well_formed(&sent, (size_t)call.pes, length))
        return fail_corrupt_reply(p, x->fault);
    memcpy(x->values, sent.start + call.pes + 1, sizeof x->values);
    return record_lists(&call, replay, &sent, s);
}

fo_status algorithm_plugin_record(algorithm_plugin *p, context *x, schedule *s)
{
    if (p->options.in_process)
        return descriptor_record(p->code.descriptor, x, s);
    const isolated_job job = {.work = send_schedule, .argument = &(recording){p, x}};
    isolated_reply reply;
    fo_status status = isolate(p, job, x->request->set->size, &reply, x->fault);
    if (status == FO_OK)
        status = receive_schedule(p, &reply, x, s);
    free(reply.bytes);
    return status;
}

void algorithm_plugin_close(algorithm_plugin *p)
{
    if (p)
        plugin_close(&p->code);
    free(p);
}
