/* Each PE's steps, numbered as in counterexamples. */
#include "report/show/schedule_view.h"

#include <inttypes.h>

void write_steps(const schedule_view *view, FILE *out)
{
    const schedule *const s = &view->recording.schedule;
    fprintf(out, "%s\n", schedule_view_title(view).text);
    for (int pe = 0; pe < schedule_pes(s); pe++) {
        fprintf(out, "\nPE %d", pe);
        if (s->request.set->members[pe] != pe)
            fprintf(out, " (node %d)", s->request.set->members[pe]);
        fputc('\n', out);
        for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++)
            fprintf(out, "%5" PRIu32 "  %s\n", i - s->start[pe], step_text(&s->steps[i]).text);
    }
}
