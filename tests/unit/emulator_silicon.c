/* Published measurements of the chip, repeated by their own methods. docs/internals/epiphany.md has
 * their sources, and the table that this prints. */
#include "backends/epiphany/emulator/registers.h"
#include "tests/support/emulated.h"

#include <math.h>

enum { FLAG = 0x3500, EXCHANGES = 100, MAX_HOPS = 6 };

/* By hops from core 0. */
static const int PARTNERS[MAX_HOPS + 1] = {0, 1, 5, 6, 10, 11, 15};

static void compare(const char *what, int hops, double cycles, double published)
{
    const double off = cycles / published - 1;
    print_message("%s, %d hops: emulated %.2f, published %.2f, %+.1f%%\n", what, hops, cycles,
                  published, 100 * off);
    assert_true(fabs(off) < 0.10);
}

static uint32_t exchange_with(int partner, uint32_t wait)
{
    emulated_reload();
    poke(0, FLAG, 0);
    poke(partner, FLAG, 0);
    start_case(partner, "pong", FLAG, base_of(0) | FLAG);
    start_case(0, "ping", FLAG, base_of(partner) | FLAG, wait);
    return result_of(0);
}

static void a_store_seen_by_a_polling_core(void **state)
{
    (void)state;
    for (int hops = 1; hops <= MAX_HOPS; hops++) {
        double total = 0;
        for (uint32_t wait = 1; wait <= EXCHANGES; wait++)
            total += exchange_with(PARTNERS[hops], wait);
        compare("ping-pong", hops, total / EXCHANGES / 2, 13.1 + 1.44 * hops);
    }
}

static void ten_remote_loads(void **state)
{
    (void)state;
    for (int hops = 0; hops <= MAX_HOPS; hops++)
        compare("ten loads", hops,
                run_case("time_ten_loads", base_of(PARTNERS[hops]) | 0x5100,
                         base_of(0) | REGISTER_CTIMER0),
                180 + 30 * hops);
}

static void dma_to_and_from_a_neighbour(void **state)
{
    (void)state;
    compare("DMA write", 1, run_case("time_dma_copy", base_of(1) | 0x2000, 0x2000, 8192), 2404);
    compare("DMA read", 1, run_case("time_dma_copy", 0x4000, base_of(1) | 0x4000, 8192), 9749);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        emulated_test(a_store_seen_by_a_polling_core),
        emulated_test(ten_remote_loads),
        emulated_test(dma_to_and_from_a_neighbour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
