/* The data that page_data.c writes into the page, and its decoding. Times are in microseconds. */

/**
 * @typedef {object} Call What all the algorithms on the page have in common
 * @property {string} title
 * @property {number} pes
 * @property {number} root -1 if there is none
 * @property {boolean} reduces
 * @property {boolean} synchronizes
 * @property {'none' | 'one block' | 'block per PE' | 'own block per PE'} result The shape of dst
 * @property {number[]} blockStarts In elements; the last is the end of all blocks
 * @property {[buffer: number, count: number][]} inputs By PE
 * @property {Layout} layout
 *
 * @typedef {object} Layout
 * @property {'grid' | 'circle' | 'layers'} arrangement
 * @property {number} width
 * @property {number} height
 * @property {number} pitch The distance between neighbours
 * @property {[pe: number, layer: number, x: number, y: number][]} nodes `pe` is -1 outside the set
 * @property {[number, number][]} links Indices of nodes; none in a dense graph
 *
 * @typedef {object} Summary
 * @property {string} label
 * @property {string} resolved
 * @property {number | null} time null for a deadlock
 * @property {number} bound
 * @property {[name: string, time: number][]} parts Of the critical path
 * @property {{text: string, pe: number, steps: number[]} | null} counterexample
 * @property {number[][]} routes Indices of nodes, for each pair of PEs that communicate
 *
 * @typedef {[end: number | null, kind: number, peer: number, count: number, ...ranges: number[]]}
 *     StepRow Each range is a buffer and its first element. A step that never ends has null.
 *
 * @typedef {object} Rows
 * @property {[begin: number, steps: StepRow[]][]} lists By PE
 * @property {[step: number, wait: number, round: number, leaves: number, lands: number,
 *     route: number][]} messages `wait` is -1 if no wait consumes it
 * @property {[step: number, followsMessage: number, begin: number, end: number][]} path
 */

/**
 * @typedef {object} Step
 * @property {number} pe
 * @property {number} kind
 * @property {number} begin Infinity behind a deadlock
 * @property {number} end
 * @property {number} round The longest chain of messages that has reached the PE by its end
 * @property {StepRow} row
 * @property {Message | null} message The one that it starts, or the last one that it waits for
 *
 * @typedef {object} Message
 * @property {Step} step
 * @property {number} to
 * @property {number} round
 * @property {number} leaves When its first byte does
 * @property {number} lands When its last byte does
 * @property {number[]} route
 * @property {boolean} isCritical
 * @property {number} place Where its data lies in all the data, from 0 to 1; -1 if it has none
 *
 * @typedef {{step: Step, message: Message | null, begin: number, end: number}} PathSegment
 *
 * @typedef {object} Run One algorithm's simulated call
 * @property {Summary} summary
 * @property {Step[]} steps
 * @property {Step[][]} lists
 * @property {Message[]} messages In the order in which they leave
 * @property {number[]} landedBy For each message, when it and all before it have landed
 * @property {PathSegment[]} path
 * @property {number} end When the last thing happens
 */

/* As step_kind, operand and fo_buffer in the C sources. */
const PUT = 0, SIGNAL = 1, WAIT = 2, COPY = 3, COMBINE = 4;
const TO = 0, FROM = 1, RIGHT = 2;
const BUFFERS = ['src', 'dst', 'tmp'];

/**
 * @param {Step} step
 * @param {number} operand
 */
function rangeOf({row}, operand) {
    const first = Number(row[5 + 2 * operand]);
    return {buffer: Number(row[4 + 2 * operand]), first, end: first + row[3]};
}

/** @param {Step} step */
function peerOf(step) {
    return step.row[2];
}

/**
 * @param {Rows['lists'][0]} list
 * @param {number} pe
 * @returns {Step[]}
 */
function decodeList([start, rows], pe) {
    let end = start;
    return rows.map(row => {
        const begin = end;
        end = row[0] === null ? Infinity : row[0];
        return {pe, kind: row[1], begin, end, round: 0, row, message: null};
    });
}

/** @param {Step[]} list */
function numberRounds(list) {
    let round = 0;
    for (const step of list) {
        if (step.kind === WAIT && step.message)
            round = Math.max(round, step.message.round);
        step.round = round;
    }
}

/**
 * @param {Summary & Rows} data
 * @returns {Run}
 */
function decodeRun({lists: listRows, messages: messageRows, path: pathRows, ...summary}) {
    const lists = listRows.map(decodeList), steps = lists.flat();
    const messages = messageRows.map(([index, wait, round, leaves, lands, route]) => {
        const step = steps[index];
        step.message = {step, to: peerOf(step), round, leaves, lands, route: summary.routes[route],
                        isCritical: false, place: -1};
        if (wait >= 0)
            steps[wait].message = step.message;
        return step.message;
    });
    lists.forEach(numberRounds);
    const path = pathRows.map(([index, followsMessage, begin, end]) => {
        const step = steps[index], message = followsMessage ? step.message : null;
        if (message)
            message.isCritical = true;
        return {step, message, begin, end};
    });
    const lastStep = steps.reduce((t, {end}) => end < Infinity ? Math.max(t, end) : t, 0);
    let landed = 0;
    messages.sort((a, b) => a.leaves - b.leaves);
    const landedBy = messages.map(({lands}) => landed = Math.max(landed, lands));
    return {summary, steps, lists, messages, landedBy, path, end: Math.max(lastStep, landed)};
}

/**
 * The index of the first item that passes a test which all later ones pass too, or else the length.
 * @template T
 * @param {ArrayLike<T>} items
 * @param {(item: T) => boolean} test
 */
function firstIndex(items, test) {
    let low = 0, high = items.length;
    while (low < high) {
        const middle = (low + high) >> 1;
        if (test(items[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/**
 * The segment of the critical path that has just been run at a time, if the path lasts so long.
 * @param {Run} run
 * @param {number} time
 * @returns {PathSegment | undefined}
 */
function criticalAt({path}, time) {
    return path[firstIndex(path, segment => segment.end >= time)];
}

/**
 * When a step's message lands, or else when the step ends, or else when the run has come to a halt.
 * @param {Run} run
 * @param {Step} step
 */
function effectTime(run, {kind, message, end}) {
    return message && kind !== WAIT ? message.lands : Math.min(end, run.end);
}

/**
 * The messages that are under way at some time between two, or that land at one of them.
 * @param {Run} run
 * @param {number} from
 * @param {number} to
 */
function messagesBetween({messages, landedBy}, from, to) {
    return messages
        .slice(firstIndex(landedBy, time => time >= from), firstIndex(messages, m => m.leaves > to))
        .filter(({leaves, lands}) => lands >= from && (leaves < to || lands === to));
}
