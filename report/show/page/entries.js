/* A barrier's counterpart of holding data: the PEs that each PE knows to have entered. */

/** @implements {Contents} */
class Entries {
    /**
     * @param {Call} call
     * @param {Run} run
     */
    constructor({pes}, run) {
        this.pes = pes;
        this.time = 0;
        /** By PE: a bit for each PE that it knows of, at the start and after each wait */
        this.history =
            run.lists.map((_, pe) => [{time: -Infinity, known: BigInt(1) << BigInt(pe)}]);
        /** @type {Map<Message, bigint>} */
        const carried = new Map();
        const steps = run.steps.filter(step => step.end < Infinity);
        for (const {pe, kind, end, message} of steps.sort((a, b) => a.round - b.round)) {
            const history = this.history[pe], {known} = history[history.length - 1];
            if (message && kind === WAIT)
                history.push({time: end, known: known | (carried.get(message) || known)});
            else if (message)
                carried.set(message, known);
        }
    }

    /**
     * @param {number} pe
     * @param {number} time
     */
    knownAt(pe, time) {
        const history = this.history[pe];
        return history[firstIndex(history, entry => entry.time > time) - 1].known;
    }

    /** @param {number} time */
    seek(time) {
        const before = this.time;
        this.time = time;
        return [...this.history.keys()]
            .filter(pe => this.knownAt(pe, before) !== this.knownAt(pe, time));
    }

    /**
     * @param {number} pe
     * @param {number} columns
     */
    levels(pe, columns) {
        const bits = this.knownAt(pe, this.time).toString(2).padStart(this.pes, '0');
        return new Float32Array(columns).map((_, i) =>
            Number(bits[this.pes - 1 - Math.floor((i + 0.5) / columns * this.pes)]));
    }

    /** @param {number} pe */
    describe(pe) {
        const count = this.levels(pe, this.pes).reduce((sum, level) => sum + level);
        return `knows that ${count} of ${this.pes} PEs have entered`;
    }
}
