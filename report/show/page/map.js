/* The topology at one time: each PE's contents, and the messages on their routes. */

/* Any more would hide each other, and slow the frames. */
const MAX_DRAWN_MESSAGES = 512;

/* The pixels of length that all the arrows share, so that many arrows are short ones. */
const MAX_ARROWS_LENGTH = 12000;

class TopologyMap {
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
        this.geometry = new Geometry(call.layout, width, height);
        const {tile, points} = this.geometry;
        this.strips = new Strips(contents, call.pes, tile, tile);
        /** @type {Point[]} By PE: the top left corner of its tile */
        this.corners = [];
        call.layout.nodes.forEach(([pe], node) => {
            const {x, y} = points[node];
            if (pe >= 0)
                this.corners[pe] = {x: Math.round(x - tile / 2), y: Math.round(y - tile / 2)};
        });
        this.background = new Surface(width, height);
        this.drawNetwork();
        this.tiles = new Surface(width, height);
        this.tiles.pen.clearRect(0, 0, width, height);
        this.corners.forEach((_, pe) => this.drawTile(pe));
    }

    /**
     * @param {number} pe
     * @param {number} margin
     * @returns {Box}
     */
    boxOf(pe, margin) {
        const {x, y} = this.corners[pe], side = this.geometry.tile + 2 * margin;
        return [x - margin, y - margin, side, side];
    }

    /** @param {Point} point */
    nearestPe({x, y}) {
        const half = this.geometry.tile / 2;
        const distances = this.corners.map(at => Math.hypot(at.x + half - x, at.y + half - y));
        return distances.indexOf(Math.min(...distances));
    }

    drawNetwork() {
        const {background, geometry, call} = this, {pen} = background;
        for (const route of new Set(this.run.messages.filter(m => m.isCritical).map(m => m.route)))
            background.line(geometry.route(route), '#fbdcc3', 2 * geometry.stroke + 1);
        for (const [from, to] of call.layout.links)
            background.line(geometry.link(from, to, 0), WIRE, 1);
        call.layout.nodes.forEach(([pe, layer], node) => {
            if (pe >= 0)
                return;
            const {x, y} = geometry.points[node];
            pen.fillStyle = layer ? OUTLINE : '#e1e4e9';
            pen.beginPath();
            pen.arc(x, y, clamp(geometry.tile / 4, 1.5, 6), 0, 2 * Math.PI);
            pen.fill();
        });
        const edge = geometry.tile > 5 ? 1 : 0.6;
        this.corners.forEach((_, pe) => background.frame(this.boxOf(pe, edge / 2), OUTLINE, edge));
        if (call.root >= 0)
            background.frame(this.boxOf(call.root, 1), INK, 2.5);
    }

    /** @param {number} pe */
    drawTile(pe) {
        const {tiles} = this, {pen} = tiles, box = this.boxOf(pe, 0), [x, y, side] = box;
        const text = String(pe), digits = String(this.call.pes - 1).length;
        const size = Math.min(13, 0.55 * side, 1.3 * side / digits);
        this.strips.draw(tiles, pe, box);
        if (size < 8)
            return;
        Object.assign(pen, {font: `600 ${size}px ${FONT}`, textAlign: 'center', fillStyle: INK,
                            strokeStyle: 'white', lineWidth: 3});
        pen.strokeText(text, x + side / 2, y + side / 2 + 1);
        pen.fillText(text, x + side / 2, y + side / 2 + 1);
    }

    /**
     * The arrow moves at an even speed, from when the first byte leaves until the last one lands.
     * @param {Message} message
     * @param {number} time
     * @param {number} maxLength
     */
    drawMessage({route, leaves, lands, place, isCritical}, time, maxLength) {
        const {surface, geometry} = this, {pen} = surface, whole = geometry.route(route);
        const share = lands > leaves ? (time - leaves) / (lands - leaves) : 1;
        const covered = leadingPart(whole, Math.max(share * lengthOf(whole), 0.1));
        const part = trailingPart(covered, maxLength);
        if (part.length < 2)
            return;
        const colour = place < 0 ? FAINT : `rgb(${dataColour(place)})`;
        const width = geometry.stroke * (place < 0 ? 0.5 : 1), head = 3.5 + 1.6 * width;
        const [from, tip] = part.slice(-2), angle = Math.atan2(tip.y - from.y, tip.x - from.x);
        const shaft = leadingPart(part, lengthOf(part) - 0.7 * head);
        if (isCritical)
            surface.line(shaft, CRITICAL, width + 3);
        surface.line(shaft, colour, width);
        pen.fillStyle = isCritical ? CRITICAL : colour;
        pen.beginPath();
        pen.moveTo(tip.x, tip.y);
        for (const side of [angle - 0.5, angle + 0.5])
            pen.lineTo(tip.x - head * Math.cos(side), tip.y - head * Math.sin(side));
        pen.fill();
    }

    /** @param {Frame} frame */
    draw({time, changed, inFlight, selected, blamed}) {
        const {surface} = this, critical = criticalAt(this.run, time);
        this.strips.repaint(changed).forEach(pe => this.drawTile(pe));
        surface.copy(this.background);
        const every = Math.ceil(inFlight.length / MAX_DRAWN_MESSAGES);
        inFlight.forEach((message, i) => {
            if (i % every === 0 && !message.isCritical)
                this.drawMessage(message, time, MAX_ARROWS_LENGTH * every / inFlight.length);
        });
        for (const message of inFlight.filter(m => m.isCritical))
            this.drawMessage(message, time, Infinity);
        surface.copy(this.tiles);
        if (critical && !critical.message)
            surface.frame(this.boxOf(critical.step.pe, 1), CRITICAL, 2.5);
        const {counterexample} = this.run.summary;
        for (const {pe} of counterexample ? [counterexample, ...blamed] : [])
            surface.frame(this.boxOf(pe, 1.5), FAULT, 3.5);
        surface.frame(this.boxOf(selected, this.geometry.tile < 20 ? 3 : 5), SELECTED, 1.5);
    }
}
