/* A buffer's contents as sorted runs of elements, so that the cost does not follow the bytes. */

/**
 * @typedef {object} Span Elements that hold consecutive elements of the call's data
 * @property {number} first
 * @property {number} end
 * @property {number} shift Added to an index in the buffer, it gives the index in the data
 * @property {number} inputs How many PEs' inputs are combined in it
 */

/**
 * The contents of a range, counted from its start.
 * @param {Span[]} buffer
 * @param {{first: number, end: number}} range
 * @returns {Span[]}
 */
function readSpans(buffer, {first, end}) {
    const from = firstIndex(buffer, span => span.end > first);
    return buffer.slice(from, firstIndex(buffer, span => span.first >= end)).map(span => ({
        first: Math.max(span.first, first) - first,
        end: Math.min(span.end, end) - first,
        shift: span.shift + first,
        inputs: span.inputs,
    }));
}

/**
 * Replaces the contents of a range with spans as readSpans gives them.
 * @param {Span[]} buffer
 * @param {{first: number, end: number}} range
 * @param {Span[]} spans
 */
function writeSpans(buffer, {first, end}, spans) {
    const from = firstIndex(buffer, span => span.end >= first);
    const to = firstIndex(buffer, span => span.first > end);
    /** @type {Span[]} */
    const joined = [];
    /** @type {(first: number, end: number, shift: number, inputs: number) => void} */
    const add = (low, high, shift, inputs) => {
        const last = joined[joined.length - 1];
        if (last && last.end === low && last.shift === shift && last.inputs === inputs)
            last.end = high;
        else if (low < high)
            joined.push({first: low, end: high, shift, inputs});
    };
    const before = buffer[from], after = buffer[to - 1];
    if (from < to)
        add(before.first, first, before.shift, before.inputs);
    for (const span of spans)
        add(first + span.first, first + span.end, span.shift - first, span.inputs);
    if (from < to && after.end > end)
        add(end, after.end, after.shift, after.inputs);

    /* A call takes only so many arguments. */
    const BATCH = 10000;
    buffer.splice(from, to - from, ...joined.slice(0, BATCH));
    for (let i = BATCH; i < joined.length; i += BATCH)
        buffer.splice(from + i, 0, ...joined.slice(i, i + BATCH));
}

/**
 * Where an operand is unwritten, or the two hold different elements, the result holds nothing.
 * @param {Span[]} left
 * @param {Span[]} right
 */
function combineSpans(left, right) {
    /** @type {Span[]} */
    const result = [];
    for (let i = 0, j = 0; i < left.length && j < right.length;) {
        const a = left[i], b = right[j];
        const first = Math.max(a.first, b.first), end = Math.min(a.end, b.end);
        if (first < end && a.shift === b.shift)
            result.push({first, end, shift: a.shift, inputs: a.inputs + b.inputs});
        if (a.end < b.end)
            i++;
        else
            j++;
    }
    return result;
}
