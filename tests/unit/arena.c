#include "engine/shm/arena.h"

#include "base/memory.h"
#include "tests/support/support.h"

#include <sys/stat.h>

/* Two views of one arena, as two processes have. */
static arena views[2];

static int open_views(void **state)
{
    (void)state;
    arena_ticket ticket;
    umask(0);
    assert_ok(arena_make(&views[0], &ticket, &error));
    assert_ok(arena_attach(&views[1], &ticket, &error));
    return 0;
}

static int close_views(void **state)
{
    (void)state;
    arena_close(&views[0]);
    arena_close(&views[1]);
    return 0;
}

static segment join(int view, uint64_t key, bool mark)
{
    segment s;
    assert_ok(arena_join(&views[view], key, 2, mark, &s, &error));
    return s;
}

static void shared_memory_has_no_name_and_only_its_owner_may_open_it(void **state)
{
    (void)state;
    struct stat facts;
    assert_int_equal(fstat(views[0].file, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0600);
    assert_int_equal(facts.st_nlink, 0);
}

/* The keys share a bucket, and the segments take several extents. */
static void a_segment_waits_for_members_that_come_after_the_first_has_left(void **state)
{
    (void)state;
    enum { SEGMENTS = 40 };
    for (uint64_t i = 0; i < SEGMENTS; i++) {
        segment s = join(0, i << 32, i % 2);
        *(uint64_t *)s.memory = i + 1;
        arena_leave(&views[0], &s, (endpoint_usage){0});
    }
    for (uint64_t turn = 0; turn < SEGMENTS; turn++) {
        const uint64_t i = turn * 7 % SEGMENTS;
        segment s = join(1, i << 32, false);
        assert_int_equal(*(uint64_t *)s.memory, i + 1);
        assert_int_equal(s.is_marked, i % 2);
        arena_leave(&views[1], &s, (endpoint_usage){0});
    }
}

static void a_segment_is_used_again_and_zeroed_only_if_messages_were_left(void **state)
{
    (void)state;
    for (uint32_t key = 0; key < 4; key++) {
        segment ends[] = {join(0, key, false), join(1, key, false)};
        assert_int_equal(*(char *)ends[1].memory, key % 2 ? 7 : 0);
        *(char *)ends[0].memory = 7;
        arena_leave(&views[0], &ends[0], (endpoint_usage){.unread = 3 + key % 2});
        arena_leave(&views[1], &ends[1], (endpoint_usage){.unread = 0U - 3});
    }
}

#define with_views(test) cmocka_unit_test_setup_teardown(test, open_views, close_views)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_views(shared_memory_has_no_name_and_only_its_owner_may_open_it),
        with_views(a_segment_waits_for_members_that_come_after_the_first_has_left),
        with_views(a_segment_is_used_again_and_zeroed_only_if_messages_were_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
