/* What the host and the self-test's routines share. The assembler reads this file too. */
#ifndef EPIPHANY_SELF_TEST_MAILBOX_H
#define EPIPHANY_SELF_TEST_MAILBOX_H

#define MAILBOX_ADDRESS 0x80

/* The lengths of the two runs of stores. Their difference leaves out what the mesh buffers. */
#define FEW_STORES 100
#define MANY_STORES 300

#ifndef __ASSEMBLER__
#include <stdint.h>

/* One for each core, at MAILBOX_ADDRESS. routines.S knows the place of each word. */
typedef struct mailbox {
    uint32_t routine; /* its address */
    uint32_t arguments[3];
    uint32_t go;         /* from the host: the number of the call */
    uint32_t done;       /* for the host: the same number, once the results are there */
    uint32_t results[2]; /* r0 and r1 */
    uint32_t signal;     /* from another core */
} mailbox;

/* One for each timer that `read_timers` reads. */
typedef struct timer_readings {
    uint32_t address, first, second;
} timer_readings;
#endif

#endif
