/* The emulated DMA channels: what they move, what they yield to, and what they refuse. */
#include "backends/epiphany/emulator/interrupts.h"
#include "tests/support/emulated.h"

enum { MASTER = 3, CHAIN = 4, STARTUP = 8, INTERRUPT = 16, WORDS = 2 << 5, MESSAGE = 1 << 10 };
enum { FIRST = 0x6000, SECOND = 0x6020, FROM = 0x2000, TO = 0x4000 };

/* Returns the word that starts it. Strides and counts hold the destination's or outer one high. */
static uint32_t describe(uint32_t at, uint32_t config, uint32_t inner, uint32_t counts,
                         uint32_t outer, uint32_t from, uint32_t to)
{
    const uint32_t words[] = {config, inner, counts, outer, from, to};
    assert_ok(emulated->write(emulated, 0, at, words, sizeof words, &error));
    return at << 16 | STARTUP;
}

static uint32_t describe_words(uint32_t at, uint32_t config, uint32_t count, uint32_t from,
                               uint32_t to)
{
    return describe(at, MASTER | WORDS | config, 0x40004, 1 << 16 | count, 0x40004, from, to);
}

static void run_dma(uint32_t start)
{
    start_case(0, "run_dma", start);
    result_of(0);
    assert_ok(emulated->pause(emulated, &error));
}

static void assert_copied(int from_core, int to_core, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++)
        assert_int_equal(peek(to_core, TO + 4 * i), peek(from_core, FROM + 4 * i));
    assert_int_not_equal(peek(to_core, TO + 4 * words), peek(from_core, FROM + 4 * words));
}

static void it_copies_between_any_two_cores(void **state)
{
    (void)state;
    for (int from = 0; from < 2; from++)
        for (int to = 0; to < 10; to += 9) {
            emulated_reload();
            run_dma(describe_words(FIRST, 0, 50, (from ? base_of(from) : 0) | FROM,
                                   (to ? base_of(to) : 0) | TO));
            assert_copied(from, to, 50);
        }
}

static void strides_transpose_a_matrix_of_bytes(void **state)
{
    (void)state;
    char text[7] = "abcdef";
    assert_ok(emulated->write(emulated, 0, FROM, text, 6, &error));
    run_dma(describe(FIRST, MASTER, 2 << 16 | 1, 2 << 16 | 3, 0xFFFD0001, FROM, base_of(1) | TO));
    assert_ok(emulated->read(emulated, 1, TO, text, 6, &error));
    assert_string_equal(text, "adbecf");
}

static void a_chain_ends_with_an_interrupt(void **state)
{
    (void)state;
    describe_words(SECOND, INTERRUPT, 5, FROM, base_of(2) | TO);
    run_dma(describe_words(FIRST, SECOND << 16 | CHAIN, 9, FROM, base_of(1) | TO));
    assert_copied(0, 1, 9);
    assert_copied(0, 2, 5);
    assert_int_equal(peek_register(0, 61), INTERRUPT_DMA0);
}

static void a_message_interrupts_its_receiver(void **state)
{
    (void)state;
    start_case(3, "sleep", 0);
    run_dma(describe_words(FIRST, MESSAGE, 200, FROM, base_of(3) | TO));
    result_of(3);
    assert_int_equal(peek_register(3, 61), INTERRUPT_MESSAGE);
}

static void idle_means_sent_unless_a_read_is_a_message(void **state)
{
    (void)state;
    uint32_t cycles[2];
    for (int message = 0; message < 2; message++) {
        emulated_reload();
        start_case(0, "run_dma",
                   describe_words(FIRST, message * MESSAGE, 1, base_of(15) | FROM, TO));
        cycles[message] = result_of(0);
    }
    assert_true(cycles[1] >= cycles[0] + 3 * hops_between(0, 15));
}

static uint32_t words_left_beside_loads(uint32_t loaded)
{
    emulated_reload();
    start_case(0, "load_beside_dma", describe_words(FIRST, 0, 100, FROM, base_of(1) | TO), loaded);
    return result_of(0) & UINT16_MAX;
}

static void it_yields_its_bank_to_loads(void **state)
{
    (void)state;
    assert_int_equal(words_left_beside_loads(FROM), 100);
    assert_in_range(words_left_beside_loads(TO), 70, 80);
}

/* Core 1's stream takes half of the link, and both channels together want more than the rest. */
static void the_first_channel_has_priority(void **state)
{
    (void)state;
    start_case(1, "loop_of_stores", 1000, base_of(2) | FIRST);
    start_case(0, "race_channels", describe_words(FIRST, 0, 1000, FROM, base_of(2) | TO),
               describe_words(SECOND, 0, 1000, FROM, base_of(2) | TO));
    assert_in_range(result_of(0) & UINT16_MAX, 600, 1000);
}

static void what_the_chip_would_not_report_is_an_error(void **state)
{
    (void)state;
    assert_case_fails("run_dma", describe_words(FIRST, 0, 4, FROM + 2, TO),
                      "4-byte DMA read at 0x00002002: it is misaligned");
    assert_case_fails("run_dma", describe_words(FIRST, 0, 4, FROM, base_of(1) | 0x7FF8),
                      "DMA write at 0x80908000: the address is reserved");
    assert_case_fails("run_dma", describe_words(FIRST, 0, 4, 0x8E000000, TO), "off the chip");
    assert_case_fails("run_dma", describe_words(FIRST, 0, 0, FROM, TO), "has a count of 0");
    assert_case_fails("run_dma", describe_words(FIRST, 1 << 12, 1, FROM, TO), "sets reserved bits");
    assert_case_fails("run_dma", describe_words(FIRST + 4, 0, 4, FROM, TO), "0x6004 is misaligned");
    assert_case_fails("run_dma", describe(FIRST, 1, 0, 0x10001, 0, FROM, TO),
                      "leaves out slave mode");
    assert_case_fails("run_dma", MASTER, "leaves out DMA without a descriptor");
    assert_case_fails("restart_dma", describe_words(FIRST, 0, 4, FROM, TO), "again while at work");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        emulated_test(it_copies_between_any_two_cores),
        emulated_test(strides_transpose_a_matrix_of_bytes),
        emulated_test(a_chain_ends_with_an_interrupt),
        emulated_test(a_message_interrupts_its_receiver),
        emulated_test(idle_means_sent_unless_a_read_is_a_message),
        emulated_test(it_yields_its_bank_to_loads),
        emulated_test(the_first_channel_has_priority),
        emulated_test(what_the_chip_would_not_report_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
