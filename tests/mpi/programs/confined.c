/* Ranks that confine themselves as a container would. */
#include "cases.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static void forbid(unsigned call)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog program = {COUNT_OF(filter), filter};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

static void long_calls(void)
{
    for (int turn = 0; turn < 2 * size; turn++)
        check_each_collective(WORLD, 200000, turn, turn);
}

static void no_reading(void)
{
    forbid(SYS_process_vm_readv);
}

static void one_cannot_write(void)
{
    if (rank == size - 1)
        forbid(SYS_process_vm_writev);
}

/* Shared memory is made in MPI_Init. The C library passes a constructor the arguments of main. */
__attribute__((constructor)) static void before_init(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "cannot_share") == 0)
        forbid(SYS_memfd_create);
}

static void cannot_share(void)
{
    CHECK(syscall(SYS_memfd_create, "", 0) == -1 && errno == EPERM);
}

/* The mount is this process's alone. */
static void tiny_dev_shm(void)
{
    CHECK(unshare(CLONE_NEWNS) == 0 && mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0);
    CHECK(mount("none", "/dev/shm", "tmpfs", 0, "size=4k") == 0);
}

static void many_barriers(void)
{
    cpu_set_t allowed;
    for (int i = 0; i < 1000; i++)
        MPI_Barrier(WORLD);
    CHECK(sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) == 1);
}

MAIN(MPI_THREAD_SINGLE, CASE(long_calls), CASE(no_reading), CASE(one_cannot_write),
     CASE(cannot_share), CASE(tiny_dev_shm), CASE(many_barriers))
