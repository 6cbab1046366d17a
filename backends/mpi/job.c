#include "backends/mpi/job.h"

#include "backends/mpi/job_format.h"
#include "base/file.h"
#include "core/skew.h"
#include "ops/op.h"

#include <string.h>

static void write_algorithm(const case_algorithm *a, FILE *out)
{
    const schedule *const s = &a->schedule;
    const algorithm_head head = {a->is_native, a->is_native ? 0 : schedule_length(s)};
    fwrite(&head, sizeof head, 1, out);
    if (a->is_native)
        return;
    fwrite(s->scratch, sizeof *s->scratch, (size_t)schedule_pes(s), out);
    fwrite(s->start, sizeof *s->start, (size_t)schedule_pes(s) + 1, out);
    if (head.step_count)
        fwrite(s->steps, sizeof *s->steps, head.step_count, out);
}

static void write_case(const job_item *first, size_t count, FILE *out)
{
    const benchmark_case *const c = first->benchmark_case;
    case_head head = {.count = c->request.count,
                      .element_size = c->request.element_size,
                      .collective = c->request.collective,
                      .mode = c->mode,
                      .transport = c->settings->transport,
                      .root = c->request.root,
                      .is_uneven = c->request.block_starts != NULL,
                      .in_place = c->in_place,
                      .algorithm_count = count,
                      .skew_bytes = strlen(skew_text(c->request.skew))};
    if (c->op) {
        snprintf(head.operation, sizeof head.operation, "%s", c->op->operation);
        snprintf(head.type, sizeof head.type, "%s", c->op->type);
    }
    fwrite(&head, sizeof head, 1, out);
    if (head.is_uneven)
        fwrite(c->request.block_starts, sizeof(size_t), (size_t)c->request.set->size + 1, out);
    fputs(skew_text(c->request.skew), out);
    for (size_t i = 0; i < count; i++)
        write_algorithm(first[i].case_algorithm, out);
}

static void write_all(const job *j, FILE *out)
{
    const job_head head = {.format = JOB_FORMAT,
                           .step_bytes = sizeof(step),
                           .ranks = j->placement->ranks,
                           .pes = j->set->size,
                           .number = j->number,
                           .iterations = j->iterations,
                           .algorithm_count = (uint32_t)j->count,
                           .is_probe = j->is_probe};
    fwrite(&head, sizeof head, 1, out);
    for (int pe = 0; pe < j->set->size; pe++)
        fwrite(&(int){placement_rank(j->placement, j->set, pe)}, sizeof(int), 1, out);
    for (size_t first = 0, end = 0; first < j->count; first = end) {
        while (end < j->count && j->items[end].benchmark_case == j->items[first].benchmark_case)
            end++;
        write_case(&j->items[first], end - first, out);
    }
}

fo_status job_write(const job *j, const char *path, fo_error *error)
{
    FILE *const out = fopen(path, "we");
    if (out)
        write_all(j, out);
    return file_finish(out, path, error);
}
