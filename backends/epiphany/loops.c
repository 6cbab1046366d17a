#include "backends/epiphany/loops.h"

#include "base/memory.h"

#include <string.h>

enum { WORDS = sizeof(entry) / sizeof(uint32_t), LONGEST_BODY = 192 };

typedef struct loop {
    size_t body, passes; /* one pass means no loop */
    size_t patches;      /* in each of its two tables: an even number, at least 2 */
} loop;

typedef struct folding {
    unsigned char *bytes; /* NULL while only counting */
    uint32_t address, spare_flag;
    size_t entries_end, patches_end; /* offsets */
} folding;

static uint32_t word_of(const entry *first, size_t word)
{
    uint32_t value;
    memcpy(&value, (const unsigned char *)first + word * sizeof value, sizeof value);
    return value;
}

static uint32_t increase_of(const entry *first, size_t body, size_t word)
{
    return word_of(first + body, word) - word_of(first, word);
}

/* The last entry ends the call, and stays out of every loop. */
static loop loop_with_body(const entry *first, size_t entries, size_t body)
{
    size_t word = WORDS * body;
    while (word + WORDS * body < WORDS * (entries - 1) &&
           increase_of(first, body, word) == increase_of(first, body, word - WORDS * body))
        word++;
    loop found = {.body = body, .passes = word / (WORDS * body) + 1};
    for (word = 0; found.passes > 2 && word < WORDS * body; word++)
        found.patches += increase_of(first, body, word) != 0;
    found.patches = round_up(MAX(found.patches, 1), 2);
    return found.passes > 2 ? found : (loop){.body = 1, .passes = 1};
}

static int64_t bytes_saved(loop l)
{
    if (l.passes == 1)
        return 0;
    return (int64_t)(l.body * (l.passes - 1) * sizeof(entry)) -
           (int64_t)(sizeof(loop_end) + 2 * l.patches * sizeof(patch));
}

static loop best_loop(const entry *first, size_t entries)
{
    loop best = {.body = 1, .passes = 1};
    for (size_t body = 1; body <= LONGEST_BODY && 3 * body < entries; body++) {
        const loop found = loop_with_body(first, entries, body);
        if (bytes_saved(found) > bytes_saved(best))
            best = found;
    }
    return best;
}

static void add(const folding *f, size_t *end, const void *item, size_t size)
{
    if (f->bytes)
        memcpy(f->bytes + *end, item, size);
    *end += size;
}

/* Returns the table's address. It is padded with patches that change nothing. */
static uint32_t add_patches(folding *f, const entry *first, loop l, uint32_t body, uint32_t times)
{
    const size_t start = f->patches_end;
    for (size_t word = 0; word < WORDS * l.body; word++)
        if (increase_of(first, l.body, word))
            add(f, &f->patches_end,
                &(patch){body + 4 * (uint32_t)word, times * increase_of(first, l.body, word)},
                sizeof(patch));
    while (f->patches_end < start + l.patches * sizeof(patch))
        add(f, &f->patches_end, &(patch){f->spare_flag, 0}, sizeof(patch));
    return f->address + (uint32_t)start;
}

static void fold(const entry_list *list, folding *f)
{
    for (size_t i = 0; i < list->count;) {
        const entry *const first = &list->items[i];
        const loop l = best_loop(first, list->count - i);
        loop_end end = {.wait_at = list->spare_flag,
                        .wait_for = NO_WAIT,
                        .handler = list->repeat,
                        .body = f->address + (uint32_t)f->entries_end,
                        .patch_pairs = (uint32_t)l.patches / 2,
                        .passes = (uint32_t)l.passes};
        add(f, &f->entries_end, first, l.body * sizeof(entry));
        i += l.body * l.passes;
        if (l.passes == 1)
            continue;
        end.step_patches = add_patches(f, first, l, end.body, 1);
        end.undo_patches = add_patches(f, first, l, end.body, 1 - end.passes);
        add(f, &f->entries_end, &end, sizeof end);
    }
}

size_t loops_bytes(const entry_list *list)
{
    folding count = {0};
    fold(list, &count);
    return count.entries_end + count.patches_end;
}

void loops_fold(const entry_list *list, uint32_t address, void *folded)
{
    folding count = {0};
    fold(list, &count);
    fold(list, &(folding){folded, address, list->spare_flag, 0, count.entries_end});
}
