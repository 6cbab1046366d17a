/* Which part of the data each PE holds at any time, found by running the steps on spans. The data
 * is the input that all PEs reduce, or else all their inputs, one after another. */

/**
 * @typedef {object} Contents What a PE has at the current time
 * @property {(time: number) => Iterable<number>} seek Returns the PEs for which that has changed
 * @property {(pe: number, columns: number) => Float32Array} levels For each of some equal parts
 *     of the data: 0 if the PE lacks it, 1 if it is complete, and between if it is partly combined
 * @property {(pe: number) => string} describe
 *
 * @typedef {{time: number, pe: number, range: ReturnType<typeof rangeOf>, spans: Span[]}} Write
 *     Applying it swaps `spans` with the range's contents, so applying it again undoes it.
 */

/** @implements {Contents} */
class Holdings {
    /**
     * Also sets the `place` of the run's messages.
     * @param {Call} call
     * @param {Run} run
     */
    constructor(call, run) {
        this.call = call;
        this.inputLength = Math.max(...call.inputs.map(([, count]) => count));
        this.length = this.originOf(call.pes - 1) +
            (call.result === 'block per PE' ? call.inputs[call.pes - 1][1] : this.inputLength);
        /** @type {Span[][][]} By PE and buffer */
        this.memory = this.initialMemory();
        /** @type {Write[]} */
        this.writes = [];
        this.record(run);
        this.applied = this.writes.length;
    }

    /**
     * Where a PE's input starts in the data.
     * @param {number} pe
     */
    originOf(pe) {
        const {result, blockStarts} = this.call;
        if (result === 'block per PE')
            return blockStarts[pe];
        return result === 'own block per PE' ? pe * this.inputLength : 0;
    }

    initialMemory() {
        return this.call.inputs.map(([input, end], pe) => BUFFERS.map((_, buffer) =>
            buffer === input && end ? [{first: 0, end, shift: this.originOf(pe), inputs: 1}] : []));
    }

    /**
     * Runs the steps in the order of their modelled times. Rounds order those of equal times.
     * @param {Run} run
     */
    record(run) {
        /** @type {{time: number, order: number, step: Step}[]} */
        const events = [];
        /** @type {Map<Step, Span[]>} */
        const inFlight = new Map();
        for (const step of run.steps) {
            const {kind, message, begin, end, round} = step;
            if (kind === PUT && message) {
                events.push({time: begin, order: round, step});
                events.push({time: message.lands, order: round + 0.5, step});
            } else if ((kind === COPY || kind === COMBINE) && end < Infinity) {
                events.push({time: end, order: round, step});
            }
        }
        for (const {time, step} of events.sort((a, b) => a.time - b.time || a.order - b.order)) {
            const landing = inFlight.get(step), spans = landing || this.resultOf(step);
            if (step.message && !landing) {
                inFlight.set(step, spans);
                if (spans.length)
                    step.message.place =
                        (spans[0].shift + (spans[0].first + spans[0].end) / 2) / this.length;
                continue;
            }
            inFlight.delete(step);
            const pe = landing ? peerOf(step) : step.pe;
            const write = {time, pe, range: rangeOf(step, TO), spans};
            this.writes.push(write);
            this.apply(write);
        }
    }

    /** @param {Step} step */
    resultOf(step) {
        const read = (/** @type {number} */ operand) => {
            const range = rangeOf(step, operand);
            return readSpans(this.memory[step.pe][range.buffer], range);
        };
        return step.kind === COMBINE ? combineSpans(read(FROM), read(RIGHT)) : read(FROM);
    }

    /** @param {Write} write */
    apply(write) {
        const buffer = this.memory[write.pe][write.range.buffer];
        const replaced = readSpans(buffer, write.range);
        writeSpans(buffer, write.range, write.spans);
        write.spans = replaced;
    }

    /** @param {number} time */
    seek(time) {
        const target = firstIndex(this.writes, write => write.time > time);
        /** @type {Set<number>} */
        const changed = new Set();
        while (this.applied !== target) {
            const write = this.writes[this.applied < target ? this.applied++ : --this.applied];
            this.apply(write);
            changed.add(write.pe);
        }
        return changed;
    }

    /**
     * Where an element of the data is drawn on a PE, from 0 to 1. Of an alltoall's blocks, only
     * those for that PE take any room.
     * @param {number} pe
     * @param {number} element
     */
    placeOf(pe, element) {
        const {result, blockStarts, pes} = this.call;
        if (result !== 'own block per PE')
            return element / this.length;
        const size = blockStarts[pe + 1] - blockStarts[pe];
        const within = clamp(element % this.inputLength - blockStarts[pe], 0, size);
        return size && (Math.floor(element / this.inputLength) + within / size) / pes;
    }

    /**
     * @param {number} pe
     * @param {number} columns
     */
    levels(pe, columns) {
        const levels = new Float32Array(columns), whole = this.call.reduces ? this.call.pes : 1;
        for (const buffer of this.memory[pe])
            for (const {first, end, shift, inputs} of buffer) {
                const last = Math.round(this.placeOf(pe, end + shift) * columns);
                const level = Math.min(inputs / whole, 1);
                for (let i = Math.round(this.placeOf(pe, first + shift) * columns); i < last; i++)
                    if (level > levels[i])
                        levels[i] = level;
            }
        return levels;
    }

    /** @param {number} pe */
    describe(pe) {
        const {pes, reduces, result} = this.call;
        if (!this.length)
            return '';
        if (reduces) {
            const most = this.memory[pe].flat().reduce((n, span) => Math.max(n, span.inputs), 0);
            return `holds data with up to ${most} of ${pes} inputs`;
        }
        const levels = this.levels(pe, 200 * pes);
        const share = levels.reduce((sum, level) => sum + level) / levels.length;
        const whose = result === 'own block per PE' ? 'its' : 'the';
        return `holds ${percentText(share)} of ${whose} data`;
    }
}
