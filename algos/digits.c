#include "algos/digits.h"

#include "algos/allgather/runs.h"
#include "algos/alltoall/blocks.h"

int next_factor(int count, int radix)
{
    for (int factor = radix; factor > 1; factor--)
        if (count % factor == 0)
            return factor;
    for (int factor = radix + 1; factor <= count / factor; factor++)
        if (count % factor == 0)
            return factor;
    return count;
}

static int pe_of(const fo_call *c, const numbering *n, int number)
{
    if (!n->dimensions)
        return number;
    int pe = c->pe;
    for (int d = 0; d < n->digits; number /= n->radix[d++])
        pe = fo_moved(c, pe, n->dimensions[n->digits - 1 - d], number % n->radix[d]);
    return pe;
}

static int own_number(const fo_call *c, const numbering *n)
{
    if (!n->dimensions)
        return c->pe;
    int number = 0;
    for (int d = n->digits - 1; d >= 0; d--)
        number = number * n->radix[d] + fo_place(c, c->pe, n->dimensions[n->digits - 1 - d]);
    return number;
}

/* `number`, with the digit of that weight moved `by` places, modulo its radix. */
static int moved(int number, int weight, int radix, int by)
{
    const int digit = number / weight % radix;
    return number + (fo_mod(digit + by, radix) - digit) * weight;
}

/* How many of the `count` numbers from `first` on belong to consecutive PEs. */
static int run_length(const fo_call *c, const numbering *n, int first, int count)
{
    const int pe = pe_of(c, n, first);
    int length = 1;
    while (length < count && pe_of(c, n, first + length) == pe + length)
        length++;
    return length;
}

static void put_numbered(fo_schedule *s, const fo_call *c, const numbering *n, int peer, int first,
                         int count)
{
    while (count > 0) {
        const int pe = pe_of(c, n, first), length = run_length(c, n, first, count);
        put_blocks(s, c, peer, pe, pe + length);
        first += length;
        count -= length;
    }
}

/* Before a round, a PE holds the blocks of the PEs that differ from it only in lower digits. */
static void allgather(fo_schedule *s, const fo_call *c, const numbering *n)
{
    const int me = own_number(c, n);
    copy_own_block(s, c);
    for (int d = 0, held = 1; d < n->digits; held *= n->radix[d++]) {
        for (int by = 1; by < n->radix[d]; by++) {
            const int to = pe_of(c, n, moved(me, held, n->radix[d], by));
            put_numbered(s, c, n, to, me - me % held, held);
            fo_signal(s, to);
        }
        for (int by = 1; by < n->radix[d]; by++) {
            const int from = moved(me, held, n->radix[d], -by), first = from - from % held;
            if (run_length(c, n, first, held) == held)
                receive_run(s, c, pe_of(c, n, from), pe_of(c, n, first), held);
            else
                fo_wait(s, pe_of(c, n, from));
        }
    }
}

/* The elements of one block for each of `count` numbers from `first` on. */
static size_t elements_for(const fo_call *c, const numbering *n, int first, int count)
{
    size_t elements = 0;
    for (int number = first; number < first + count; number++)
        elements += fo_block_size(c, pe_of(c, n, number));
    return elements;
}

/* The input, with its blocks in the order of their destinations' numbers. */
static fo_range sorted_input(fo_schedule *s, const fo_call *c, const numbering *n)
{
    if (pe_of(c, n, 0) == 0 && run_length(c, n, 0, c->pes) == c->pes)
        return c->src;
    fo_range sorted = fo_tmp(0, 0);
    for (int number = 0; number < c->pes; number++)
        append(s, &sorted, fo_pe_block(c, c->src, pe_of(c, n, number)));
    return sorted;
}

/* The number of the PE whose block ends up at `index`. Each round puts its digit above those of the
 * rounds before it, so the index has the digits in reverse. */
static int source_at(const numbering *n, int index)
{
    int number = 0;
    for (int d = n->digits - 1; d >= 0; index /= n->radix[d--])
        number = number * n->radix[d] + index % n->radix[d];
    return number;
}

/* The highest digit goes first. A PE holds blocks for the PEs that agree with it in the digits done
 * so far, sorted by destination, so that each message is one range. Every round receives into its
 * own part of tmp, because a peer may be rounds ahead. */
static void alltoall(fo_schedule *s, const fo_call *c, const numbering *n)
{
    const int me = own_number(c, n);
    const size_t room = (size_t)c->pes * largest_block(c);
    fo_range held = sorted_input(s, c, n);
    size_t sources = 1, inbox = 0;
    for (int d = n->digits - 1, weight = c->pes; d >= 0; sources *= (size_t)n->radix[d--]) {
        const int radix = n->radix[d];
        weight /= radix;
        inbox += room;
        const int digit = me / weight % radix, first = me - me % weight;
        const size_t own = sources * elements_for(c, n, first, weight);
        size_t at = sources * elements_for(c, n, first - digit * weight, digit * weight);
        fo_copy(s, fo_tmp(inbox + (size_t)digit * own, own), fo_slice(held, at, own));
        at += own;
        for (int by = 1; by < radix; by++) {
            const int to = moved(me, weight, radix, by);
            const size_t size = sources * elements_for(c, n, to - to % weight, weight);
            at = digit + by == radix ? 0 : at;
            fo_send(s, pe_of(c, n, to), fo_tmp(inbox + (size_t)digit * size, size),
                    fo_slice(held, at, size));
            at += size;
        }
        for (int by = 1; by < radix; by++)
            receive(s, pe_of(c, n, moved(me, weight, radix, -by)),
                    fo_tmp(inbox + (size_t)fo_mod(digit - by, radix) * own, own));
        held = fo_tmp(0, 0);
        at = inbox;
        for (int number = first; d > 0 && number < first + weight; number++) {
            const size_t size = sources * elements_for(c, n, number, 1);
            for (int from = 0; from < radix; from++)
                append(s, &held, fo_tmp(at + (size_t)from * own, size));
            at += size;
        }
    }
    const size_t size = fo_block_size(c, c->pe);
    for (int index = 0; index < c->pes; index++)
        fo_copy(s, result_block(c, c->pe, pe_of(c, n, source_at(n, index))),
                fo_tmp(inbox + (size_t)index * size, size));
}

void exchange_by_digits(fo_schedule *s, const fo_call *c, const numbering *n)
{
    (c->collective == FO_ALLGATHER ? allgather : alltoall)(s, c, n);
}
