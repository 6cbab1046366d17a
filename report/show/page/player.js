/* The clock that all panels share, and the ways to move it. */

/* At speed 1, the times on the axis take this long to play. */
const PLAY_MS = 12000;
const MAX_ZOOM = 4096, MAX_SPEED = 16;

class Player {
    /** @param {Panel[]} panels */
    constructor(panels) {
        this.panels = panels;
        const runs = panels.map(panel => panel.run), end = Math.max(...runs.map(run => run.end));
        /* A deadlock's waits need room to be seen. */
        this.span = end * (runs.some(run => run.summary.time === null) ? 1.15 : 1) || 1;
        /** The times at which stepping stops */
        this.stops = Float64Array.from(runs.flatMap(run => [
            run.end,
            ...run.messages.map(message => message.lands),
            ...run.steps.filter(({kind}) => kind === COPY || kind === COMBINE).map(s => s.end),
        ])).sort();
        this.criticalStops =
            Float64Array.from(runs.flatMap(run => run.path.map(segment => segment.end))).sort();
        this.time = 0;
        this.speed = 1;
        this.zoom = 1;
        /** @type {TimeWindow} */
        this.window = {from: 0, to: this.span};
        /** The pending animation frame, or 0 while it is paused */
        this.request = 0;
        /** The step of a counterexample that was last gone to */
        this.blame = -1;
    }

    draw() {
        const {time, span, window} = this;
        for (const panel of this.panels)
            panel.draw(time, window);
        const resolution = 10 ** Math.floor(Math.log10(span / this.zoom) - 3);
        const text = timeText(Math.round(time / resolution) * resolution, span, 9);
        element(document, '#time').textContent = text;
        element(document, '#play').textContent = this.request ? 'Pause' : 'Play';
        element(document, '#speed').textContent =
            this.speed < 1 ? `1/${1 / this.speed}` : String(this.speed);
        element(document, '#zoom').textContent = String(this.zoom);
        const slider = /** @type {HTMLInputElement} */ (element(document, '#slider'));
        slider.valueAsNumber = time / span;
        slider.setAttribute('aria-valuetext', text);
    }

    /** @param {number} share Of the new window, that comes before the present time */
    moveWindow(share) {
        const length = this.span / this.zoom;
        const from = clamp(this.time - share * length, 0, this.span - length);
        this.window = {from, to: from + length};
    }

    /** @param {number} time */
    seek(time) {
        this.time = clamp(time, 0, this.span);
        if (this.time < this.window.from || this.time > this.window.to)
            this.moveWindow(this.time < this.window.from ? 0.9 : 0.1);
    }

    pause() {
        cancelAnimationFrame(this.request);
        this.request = 0;
    }

    /** @param {number} time */
    stopAt(time) {
        this.pause();
        this.seek(time);
    }

    playOrPause() {
        if (this.request) {
            this.pause();
            return;
        }
        if (this.time >= this.span)
            this.seek(0);
        let before = NaN;
        const advance = (/** @type {number} */ now) => {
            /* A hidden tab gets no frames, and goes on from where it was. */
            const elapsed = Math.min(now - before, 100) || 0;
            before = now;
            this.seek(this.time + elapsed / PLAY_MS * this.speed * this.span / this.zoom);
            this.request = this.time < this.span ? requestAnimationFrame(advance) : 0;
            this.draw();
        };
        this.request = requestAnimationFrame(advance);
    }

    /**
     * @param {1 | -1} direction
     * @param {Float64Array} stops
     */
    step(direction, stops = this.stops) {
        const index = direction > 0 ? firstIndex(stops, stop => stop > this.time)
                                    : firstIndex(stops, stop => stop >= this.time) - 1;
        this.stopAt(index < 0 ? 0 : index < stops.length ? stops[index] : this.span);
    }

    /** @param {1 | -1} direction */
    skip(direction) {
        this.seek(this.time + direction * this.span / this.zoom / 20);
    }

    /** @param {1 | -1} direction */
    followCriticalPath(direction) {
        this.step(direction, this.criticalStops);
        for (const panel of this.panels) {
            const segment = criticalAt(panel.run, this.time);
            if (segment)
                panel.selected = segment.step.pe;
        }
    }

    /** Goes to the next step that a counterexample names, or to the end if none names any. */
    showCounterexample() {
        const wrong = this.panels.filter(panel => panel.run.summary.counterexample);
        const places = wrong.flatMap(panel => panel.blamed.map(step => ({panel, step})));
        if (places.length) {
            this.blame = (this.blame + 1) % places.length;
            const {panel, step} = places[this.blame];
            panel.selected = step.pe;
            this.stopAt(effectTime(panel.run, step));
        } else if (wrong.length) {
            this.stopAt(wrong[0].run.end);
        }
    }

    /** @param {1 | -1} direction */
    selectNext(direction) {
        for (const panel of this.panels)
            panel.selected = (panel.selected + direction + panel.call.pes) % panel.call.pes;
    }

    /** @param {number} factor */
    changeSpeed(factor) {
        this.speed = clamp(this.speed * factor, 1 / MAX_SPEED, MAX_SPEED);
    }

    /** @param {number} factor */
    changeZoom(factor) {
        this.zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
        this.moveWindow(0.5);
    }
}
