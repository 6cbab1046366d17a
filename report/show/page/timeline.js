/* What each PE does and when, with a row for each PE. Beside it are the PEs' contents. */

/** @typedef {{from: number, to: number}} TimeWindow The times that the axis shows */

/* In pixels. The panels' timelines are equally wide, so they share the axis. */
const AXIS_LEFT = 34, AXIS_TOP = 18, AXIS_BOTTOM = 20, CONTENTS_GAP = 16;

const MAX_DRAWN_FLIGHTS = 600;

class Timeline {
    /**
     * @param {HTMLCanvasElement} canvas
     * @param {Call} call
     * @param {Run} run
     * @param {Contents} contents
     */
    constructor(canvas, call, run, contents) {
        this.call = call;
        this.run = run;
        this.surface = Surface.of(canvas);
        const {width, height} = this.surface;
        this.contentsWidth = Math.round(clamp(width / 7, 40, 128));
        this.width = Math.max(width - AXIS_LEFT - CONTENTS_GAP - this.contentsWidth - 1, 1);
        this.contentsLeft = AXIS_LEFT + this.width + CONTENTS_GAP;
        this.height = Math.min(height - AXIS_TOP - AXIS_BOTTOM, 100 * call.pes);
        this.row = this.height / call.pes;
        /** Between rows */
        this.gap = this.row < 5 ? 0 : this.row / 4;
        this.strips = new Strips(contents, call.pes, this.contentsWidth, this.row - this.gap);
        this.background = new Surface(width, height);
        /** @type {TimeWindow} What the background shows */
        this.window = {from: 0, to: 0};
    }

    /**
     * @param {number} time
     * @param {number} pe
     * @returns {Point} Far from the window, a point that is merely out of sight
     */
    pointOf(time, pe) {
        const {from, to} = this.window;
        return {x: AXIS_LEFT + clamp((time - from) / (to - from), -1e4, 1e4) * this.width,
                y: AXIS_TOP + (pe + 0.5) * this.row};
    }

    /** @param {Point} point */
    placeAt({x, y}) {
        const {from, to} = this.window, share = (x - AXIS_LEFT) / this.width;
        return {time: share > 1.01 ? null : from + clamp(share, 0, 1) * (to - from),
                pe: clamp(Math.floor((y - AXIS_TOP) / this.row), 0, this.call.pes - 1)};
    }

    /**
     * @param {number} pe
     * @param {number} x
     * @param {number} width
     * @returns {Box}
     */
    boxOf(pe, x, width) {
        return [x, AXIS_TOP + pe * this.row + this.gap / 2, width, this.row - this.gap];
    }

    /**
     * Each pixel of a row mixes the colours of its steps by their shares of it. A step that is wide
     * enough ends in a gap, which tells it from the next, unless it is a wait.
     * @param {Step[]} list
     * @param {number} columns
     */
    inkOf(list, columns) {
        const {from, to} = this.window, scale = columns / (to - from);
        const ink = new Float32Array(3 * columns), pixel = Math.round(devicePixelRatio);
        const first = firstIndex(list, step => step.end > from);
        for (const step of list.slice(first, firstIndex(list, ({begin}) => begin >= to))) {
            const left = (step.begin - from) * scale, end = (step.end - from) * scale;
            const gap = step.kind === WAIT ? 0 : Math.min(Math.floor((end - left) / 4), 2 * pixel);
            const right = gap ? Math.round(end - gap) : end;
            for (let x = Math.max(Math.floor(left), 0); x < Math.min(right, columns); x++) {
                const share = Math.min(right, x + 1) - Math.max(left, x);
                for (let c = 0; c < 3; c++)
                    ink[3 * x + c] += share * (255 - STEP_COLOURS[step.kind][c]);
            }
        }
        return ink;
    }

    drawSteps() {
        const columns = Math.round(this.width * devicePixelRatio);
        const raster = new Raster(columns, this.call.pes), {data} = raster.image;
        data.fill(255);
        this.run.lists.forEach((list, pe) => {
            const ink = this.inkOf(list, columns);
            for (let x = 0; x < columns; x++)
                for (let c = 0; c < 3; c++)
                    data[4 * (pe * columns + x) + c] = 255 - ink[3 * x + c];
        });
        raster.flush();
        this.drawRows(this.background, raster.canvas, AXIS_LEFT, this.width);
    }

    /**
     * @param {Surface} surface
     * @param {HTMLCanvasElement} image With an equal part of its height for each PE
     * @param {number} x
     * @param {number} width
     */
    drawRows({pen}, image, x, width) {
        const rows = image.height / this.call.pes;
        pen.imageSmoothingEnabled = this.row < 1; /* or some rows would be left out */
        if (!this.gap)
            pen.drawImage(image, x, AXIS_TOP, width, this.height);
        for (let pe = 0; this.gap && pe < this.call.pes; pe++)
            pen.drawImage(image, 0, pe * rows, image.width, rows, ...this.boxOf(pe, x, width));
    }

    /** @param {Step[]} blamed */
    drawLines(blamed) {
        const {background, run} = this, {from, to} = this.window;
        const flights = messagesBetween(run, from, to);
        for (const {step, lands, to: pe} of flights.length > MAX_DRAWN_FLIGHTS ? [] : flights)
            background.line([this.pointOf(step.end, step.pe), this.pointOf(lands, pe)], '#1c243070',
                            this.gap ? 0.8 : 0.3);
        const path = run.path.filter(({begin, end}) => begin <= to && end >= from).flatMap(
            ({step, message, begin, end}) => [
                this.pointOf(begin, step.pe),
                this.pointOf(step.end, step.pe),
                this.pointOf(end, message ? message.to : step.pe),
            ]);
        /* A path that crosses the rows again and again is thin, so as not to hide them. */
        const rise = lengthOf(path.map(({y}) => ({x: 0, y})));
        background.line(path, CRITICAL, clamp(40 * this.width / rise, 0.3, 2));
        for (const {pe, begin, end} of blamed) {
            const left = this.pointOf(begin, pe).x;
            const right = Math.min(this.pointOf(end, pe).x, AXIS_LEFT + this.width);
            background.frame(this.boxOf(pe, left, Math.max(right - left, 2)), FAULT, 2.5);
        }
    }

    drawAxes() {
        const {background, call} = this, {from, to} = this.window, bottom = AXIS_TOP + this.height;
        const least = (to - from) * 70 / this.width, power = 10 ** Math.floor(Math.log10(least));
        const tick = power * ([1, 2, 5].find(factor => factor * power >= least) || 10);
        for (let i = Math.ceil(from / tick); i * tick <= to; i++) {
            const {x} = this.pointOf(i * tick, 0);
            background.line([{x, y: bottom}, {x, y: bottom + 4}], FAINT, 1);
            background.label(timeText(i * tick, to, 9), {x, y: bottom + 12}, 'center');
        }
        background.line([{x: AXIS_LEFT, y: bottom}, {x: AXIS_LEFT + this.width, y: bottom}],
                        FAINT, 1);
        const every = 2 ** Math.max(Math.ceil(Math.log2(13 / this.row)), 0);
        for (let pe = 0; pe < call.pes; pe += every)
            background.label(String(pe), {x: AXIS_LEFT - 7, y: this.pointOf(0, pe).y}, 'right');
        background.label('PE', {x: AXIS_LEFT - 7, y: 7}, 'right');
        background.label('Steps, in modelled time', {x: AXIS_LEFT + 4, y: 7}, 'left');
        background.label(call.synchronizes ? 'Knows of' : 'Holds',
                         {x: this.contentsLeft, y: 7}, 'left');
    }

    /** @param {Step[]} blamed */
    drawBackground(blamed) {
        const {pen, height} = this.background;
        this.background.clear();
        this.drawSteps();
        pen.save();
        pen.beginPath();
        pen.rect(AXIS_LEFT - 2, 0, this.width + 4, height);
        pen.clip();
        this.drawLines(blamed);
        pen.restore();
        this.drawAxes();
    }

    /** @param {Frame} frame */
    draw({time, window, changed, selected, blamed}) {
        const {surface, contentsLeft: left} = this;
        if (window !== this.window) {
            this.window = window;
            this.drawBackground(blamed);
        }
        this.strips.repaint(changed);
        surface.copy(this.background);
        this.drawRows(surface, this.strips.canvas, left, this.contentsWidth);
        surface.frame([left - 0.5, AXIS_TOP - 0.5, this.contentsWidth + 1, this.height + 1],
                      WIRE, 1);
        const {x, y} = this.pointOf(time, selected);
        surface.line([{x, y: AXIS_TOP - 3}, {x, y: AXIS_TOP + this.height + 3}], INK, 1.5);
        surface.line([{x: left - 11, y: y - 4}, {x: left - 5, y}, {x: left - 11, y: y + 4}],
                     SELECTED, 2);
        if (this.gap)
            surface.frame(this.boxOf(selected, AXIS_LEFT, this.width), SELECTED, 0.6);
    }
}
