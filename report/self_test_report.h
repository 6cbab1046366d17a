/* The result of an Epiphany's self-test, as text. */
#ifndef REPORT_SELF_TEST_REPORT_H
#define REPORT_SELF_TEST_REPORT_H

#include "backends/epiphany/self_test.h"

#include <stdio.h>

/* Says what passed, and puts the measured figures beside the emulator's. */
void self_test_print(FILE *out, const self_test *test);

#endif
