/* Linked into a copy of the command. While the file `gate` is there, and once a few rows are in
 * broken/, a call on sim, shm or the emulator makes the file `held` and waits. So a test can stop a
 * sweep midway, however fast it runs. */
#include "backends/epiphany/driver.h"
#include "backends/sim/sim.h"
#include "engine/task.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

static void hold(void)
{
    struct stat rows;
    if (access("gate", F_OK) != 0 || stat("broken/results.csv", &rows) != 0 || rows.st_size < 1000)
        return;
    close(creat("held", S_IRUSR | S_IWUSR));
    while (access("gate", F_OK) == 0)
        poll(NULL, 0, 2);
}

__typeof__(coll_run) __real_coll_run;
__typeof__(sim_run) __real_sim_run;
__typeof__(driver_sample) __real_driver_sample;

bool __wrap_coll_run(coll_task *t, const program *p, endpoint *e, const void *src, void *dst)
{
    hold();
    return __real_coll_run(t, p, e, src, dst);
}

fo_status __wrap_sim_run(const schedule *s, const fo_op *op, int calls, double *time_us,
                         fo_error *error)
{
    hold();
    return __real_sim_run(s, op, calls, time_us, error);
}

fo_status __wrap_driver_sample(driver *d, double timeout_s, chip_time *time, fo_error *error)
{
    hold();
    return __real_driver_sample(d, timeout_s, time, error);
}
