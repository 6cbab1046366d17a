#include "report/self_test_report.h"

static const char *const EVENTS[FIGURES] = {"a remote store", "a hop", "a bank conflict"};

void self_test_print(FILE *out, const self_test *test)
{
    fprintf(out, "Self-test: all %d cores work%s, %s hardware loops.\n", shape_cores(test->shape),
            test->is_timed ? ", with their timers" : "",
            test->faulty_loop_core < 0 ? "and so do the" : "but not the");
    if (!test->is_timed) {
        fputs("Nothing was timed, since Adapteva's simulator counts instructions.\n", out);
        return;
    }
    fprintf(out, "  %-15s  %9s  %18s\n", "cycles for", "this chip", "emulator's default");
    for (timing_figure which = 0; which < FIGURES; which++)
        fprintf(out, "  %-15s  %9.2f  %18.2f\n", EVENTS[which], timing_of(&test->timing, which),
                timing_of(&MANUAL_TIMING, which));
}
