/* Numbers and steps as text. */

/**
 * @param {number} value
 * @param {number} digits
 */
function numberText(value, digits = 4) {
    return String(Number(value.toPrecision(digits)));
}

/** @param {number} share */
function percentText(share) {
    return numberText(100 * share, 3) + '%';
}

/**
 * @param {number} time
 * @param {number} scale A time that chooses the unit
 * @param {number} digits
 */
function timeText(time, scale, digits = 4) {
    const [unit, size] = scale >= 1e6 ? ['s', 1e6] : scale >= 1e3 ? ['ms', 1e3] : ['µs', 1];
    return `${numberText(time / size, digits)} ${unit}`;
}

/**
 * In the words of `fanout show --format text`.
 * @param {Step} step
 */
function stepText(step) {
    const range = (/** @type {number} */ operand) => {
        const {buffer, first, end} = rangeOf(step, operand);
        return `${BUFFERS[buffer]}[${first}:${end}]`;
    };
    switch (step.kind) {
    case PUT:
        return `put ${range(FROM)} to ${range(TO)} on PE ${peerOf(step)}`;
    case SIGNAL:
        return `signal PE ${peerOf(step)}`;
    case WAIT:
        return `wait for PE ${peerOf(step)}`;
    case COPY:
        return `copy ${range(FROM)} to ${range(TO)}`;
    default:
        return `combine ${range(TO)} = ${range(FROM)} op ${range(RIGHT)}`;
    }
}
