/* scripts/testbed: its options, its network, and its end. */
#include "tests/mpi/support/dropin.h"

static void bad_options_are_named(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"", "no command"},
        {"--rack 0 true", "unknown option --rack"},
        {"--racks", "--racks takes whole numbers"},
        {"--racks 0,,1 true", "not \"0,,1\""},
        {"--racks $(seq -s, 33) true", "33 hosts; the limit is 32"},
        {"--host-mbit=1.5 true", "--host-mbit takes a whole number"},
        {"--ranks-per-host 0 true", "--ranks-per-host must be at least 1"},
        {"--ranks-per-host 1,2 true", "has 2 numbers, but --racks has 4 hosts"},
        {"--mpi lam true", "openmpi or mpich"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_holds(expect_exit(2, shell(TESTBED "%s", cases[i][0])).err, cases[i][1]);
}

static void hosts_have_the_layout_that_was_asked_for(void **state)
{
    (void)state;
    const finished run =
        shell(TESTBED "--racks 7,2,7 --ranks-per-host 2,1,3 --host-mbit 30 sh -c '"
                      "cat $TESTBED_TOPOLOGY; $TESTBED_RSH n2 tc qdisc show dev wire; "
                      "$TESTBED_LAUNCH -n 4 hostname | sort; exit 5'");
    skip_without_testbed(run);
    const char *const out = expect_exit(5, run).out;
    assert_holds(out, "SwitchName=rack2 Nodes=n1\nSwitchName=rack7 Nodes=n0,n2\n"
                      "SwitchName=spine Switches=rack2,rack7\n");
    assert_holds(out, "rate 30Mbit");
    assert_holds(out, "\nn0\nn0\nn1\nn2\n");
}

/* The bytes that the first host sends while two ranks run the library's own collectives. */
static long bytes_on_the_wire(int ranks_per_host)
{
    const finished run = shell(TWO_HOSTS("%d") "sh -c '\"$@\" && cat "
                                               "/sys/class/net/wire/statistics/tx_bytes' - " LAUNCH
                                               "-n 2 " PROGRAMS "calls same_bits",
                               ranks_per_host);
    skip_without_testbed(run);
    return strtol(expect_exit(0, run).out, NULL, 10);
}

static void only_messages_between_hosts_cross_the_links(void **state)
{
    (void)state;
    enum { BROADCAST_BYTES = 40000 };
    assert_true(bytes_on_the_wire(1) > BROADCAST_BYTES);
    assert_true(bytes_on_the_wire(2) < BROADCAST_BYTES);
}

/* `cat` ends only when every process that holds the pipe has ended. */
static void a_killed_testbed_leaves_no_process(void **state)
{
    (void)state;
    skip_without_testbed(shell(TWO_HOSTS("1") "true"));
    expect_exit(0, shell("mkfifo held; " TWO_HOSTS(
                       "1") "sh -c '$TESTBED_RSH n1 \"echo; sleep 600\"' "
                            ">held & exec <held; read -r _; kill -KILL $!; timeout 60 cat"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(bad_options_are_named),
        skippable_test(hosts_have_the_layout_that_was_asked_for),
        skippable_test(only_messages_between_hosts_cross_the_links),
        skippable_test(a_killed_testbed_leaves_no_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
