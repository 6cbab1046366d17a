/* The examples, built and run from an installed tree that has been moved. */
#include "tests/shmem/support/launch.h"

static void run_example(const char *wrapper, const char *source)
{
    expect_exit(0, shell("'%s' --install '%s' --component shmem --prefix \"$PWD/first\" && "
                         "mv first 'moved tree' && cp '%s/examples/tree.json' mine.json",
                         CMAKE_COMMAND, FANOUT_BUILD, FANOUT_SOURCE));
    expect_exit(0, shell("'moved tree/bin/%s' %s -Wall -Werror '%s/examples/%s' -o sum", wrapper,
                         SANITIZE_FLAG, FANOUT_SOURCE, source));
    assert_holds(shell("ldd sum").out, "/moved tree/lib");
    const finished result =
        expect_exit(0, shell("FANOUT_BCAST=mine.json FANOUT_REPORT=1 timeout 60 "
                             "'moved tree/bin/fanout-oshrun' -np 4 ./sum"));
    assert_string_equal(result.out, "4 PEs found 500500\n");
    assert_holds(result.err, " 4 served by mine");
}

static void the_c_example_uses_a_tree_file(void **state)
{
    (void)state;
    run_example("fanout-oshcc", "shmem_sum.c");
}

static void the_fortran_example_uses_a_tree_file(void **state)
{
    (void)state;
    skip_if(shell("command -v gfortran").status != 0, "gfortran is not installed");
    run_example("fanout-oshfort", "shmem_sum.f90");
}

static void libfanout_links_on_either_side(void **state)
{
    (void)state;
    expect_pass("", 2, PROGRAM("library"));
    expect_pass("", 2, PROGRAM("library_first"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_c_example_uses_a_tree_file),
        test_in_folder(libfanout_links_on_either_side),
        skippable_test(the_fortran_example_uses_a_tree_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
