/* Messages to and from PEs on other hosts, through a bounded pool of the transport's requests.
 *
 * A send returns at once, and the task may not overwrite its bytes until its request completes.
 * A receive is posted as soon as no earlier action touches its buffer, so that the message need not
 * wait in the transport's own queue of unexpected ones. */
#include "engine/messages.h"

static const int MAX_OF_KIND[REQUEST_KINDS] = {
    [REQUEST_SEND] = 24, [REQUEST_NEEDED] = 16, [REQUEST_OPTIONAL] = 24};

/* How far ahead of the current action receives are posted. */
enum { MAX_LOOKAHEAD = 32 };

#define for_each_bit(number, bits)                                                                 \
    for (uint64_t rest_ = (bits); rest_ && ((number) = __builtin_ctzll(rest_), true);              \
         rest_ &= rest_ - 1)

static const action *action_of(const remote_request *r)
{
    return &r->task->program->actions[r->action];
}

/* The new request's number, or -1 if its kind has reached its limit. */
static int add_request(remote_request r)
{
    request_pool *const requests = &r.task->endpoint->requests;
    r.kind = is_oldest(r.task) ? r.kind : REQUEST_OPTIONAL;
    if (requests->counts[r.kind] == MAX_OF_KIND[r.kind])
        return -1;
    const int number = __builtin_ctzll(~requests->used);
    requests->items[number] = r;
    requests->used |= UINT64_C(1) << number;
    requests->counts[r.kind]++;
    requests->bytes += action_of(&r)->bytes;
    r.task->requests++;
    return number;
}

bool remote_is_sending(const coll_task *t, address from, size_t bytes)
{
    const request_pool *const requests = &t->endpoint->requests;
    int number;
    for_each_bit (number, requests->used) {
        const remote_request *const r = &requests->items[number];
        if (r->task == t && action_of(r)->kind == SEND &&
            addresses_overlap(action_of(r)->left, action_of(r)->bytes, from, bytes))
            return true;
    }
    return false;
}

bool remote_send(coll_task *t, const action *a)
{
    transport_ops *const transport = t->endpoint->transport;
    const int number = add_request((remote_request){t, t->current, REQUEST_SEND, false});
    if (number < 0)
        return false;
    t->send_requests++;
    transport->send(transport, number, a->peer, a->bytes ? at(t, a->left, 0) : NULL, a->bytes,
                    envelope_of(t, a));
    return true;
}

/* A receive that is posted early waits for a buffer that saves it a copy. */
static bool post_receive(coll_task *t, recv_queue *q, request_kind kind)
{
    transport_ops *const transport = t->endpoint->transport;
    const action *const a = &t->program->actions[q->unposted];
    const bool is_in_place =
        a->kind == RECEIVE && q->applied.action == q->unposted && can_apply(t, q, a, a->bytes);
    const bool needs_place = a->kind == RECEIVE && !addresses_equal(a->to, a->unexpected);
    const address to = is_in_place ? a->to : a->unexpected;
    if (kind == REQUEST_OPTIONAL && (needs_place ? !is_in_place : t->current < a->postable))
        return false;
    if (!may_receive_from(t, &t->endpoint->peers[a->peer]) || is_being_sent(t, to, a->bytes))
        return false;
    const int number = add_request((remote_request){t, q->unposted, kind, is_in_place});
    if (number < 0)
        return false;
    q->unposted = a->next_receive;
    transport->receive(transport, number, a->peer, a->bytes ? at(t, to, 0) : NULL, a->bytes,
                       envelope_of(t, a));
    return true;
}

void remote_post_receives(coll_task *t)
{
    const program *const p = t->program;
    for (; t->lookahead < p->length && t->lookahead <= t->current + MAX_LOOKAHEAD; t->lookahead++) {
        const action *const a = &p->actions[t->lookahead];
        if (!action_receives(a) || t->endpoint->peers[a->peer].in)
            continue;
        recv_queue *const q = &t->queues[a->channel];
        if (q->unposted == t->lookahead &&
            !post_receive(t, q, t->lookahead == t->current ? REQUEST_NEEDED : REQUEST_OPTIONAL))
            return;
    }
}

bool remote_probe(coll_task *t, recv_queue *q)
{
    transport_ops *const transport = t->endpoint->transport;
    return q->unposted == q->received.action &&
           transport->probe(transport, t->program->actions[q->unposted].peer) &&
           post_receive(t, q, REQUEST_NEEDED);
}

/* Receives from one peer may complete in any order, but count as received only in their own. */
static bool retire(request_pool *requests, int number)
{
    const remote_request *const r = &requests->items[number];
    const action *const a = action_of(r);
    recv_queue *const q = &r->task->queues[a->channel];
    if (a->kind == SEND)
        r->task->send_requests--;
    else if (q->received.action == r->action)
        note_received(q, a, a->bytes, r->is_in_place);
    else
        return false;
    r->task->requests--;
    requests->used &= ~(UINT64_C(1) << number);
    requests->completed &= requests->used;
    requests->counts[r->kind]--;
    requests->bytes -= a->bytes;
    return true;
}

bool remote_test(endpoint *e)
{
    request_pool *const requests = &e->requests;
    const uint64_t completed =
        e->transport->test(e->transport, MAX_REQUESTS - __builtin_clzll(requests->used));
    requests->completed |= completed;
    for (bool has_retired = completed; has_retired;) {
        int number;
        has_retired = false;
        for_each_bit (number, requests->completed)
            has_retired |= retire(requests, number);
    }
    return completed;
}
