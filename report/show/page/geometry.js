/* The layout fitted to a canvas: where the nodes, the links and the routes are, in its pixels. */

/* The side of a PE, and the distance between layers of switches. */
const MAX_TILE = 46, MAX_RISE = 220;

class Geometry {
    /**
     * @param {Layout} layout
     * @param {number} width
     * @param {number} height
     */
    constructor(layout, width, height) {
        this.layout = layout;
        const placed = layout.arrangement === 'layers' ? placeInLayers(layout, width, height)
                                                       : placeToScale(layout, width, height);
        /** By node */
        this.points = placed.points;
        this.pitch = placed.pitch;
        const share = {grid: 0.48, circle: 0.6, layers: 0.7}[layout.arrangement];
        /** The side of a PE */
        this.tile = clamp(Math.round(placed.pitch * share), 2, MAX_TILE);
        /** The width of a message. Links crowd together at a switch. */
        this.stroke = clamp(this.tile / (layout.arrangement === 'layers' ? 14 : 9), 1.2, 3.5);
        /** @type {Map<number[], Point[]>} */
        this.routes = new Map();
    }

    /**
     * How far the middle of a link bows to its right, so as not to pass through other nodes.
     * @param {number} from A node
     * @param {number} to
     * @param {number} length
     */
    bowOf(from, to, length) {
        const {arrangement, nodes} = this.layout, {pitch} = this, count = nodes.length;
        if (arrangement === 'circle') {
            const clockwise = (to - from + count) % count;
            const apart = Math.min(clockwise, count - clockwise);
            const inwards = apart > 1 ? 0.7 * pitch * (1 - 2 * apart / count) : 0;
            return clockwise === apart ? inwards : -inwards;
        }
        if (arrangement === 'grid' ? length < 1.01 * pitch : nodes[from][1] !== nodes[to][1])
            return 0;
        return Math.min(0.3 * pitch + 0.04 * length, 0.48 * pitch + 8) * (from < to ? 1 : -1);
    }

    /**
     * @param {number} from A node
     * @param {number} to
     * @param {number} aside How far to keep to the right, which parts the link's two directions
     * @returns {Point[]}
     */
    link(from, to, aside) {
        const a = this.points[from], b = this.points[to];
        const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
        const right = {x: (a.y - b.y) / length, y: (b.x - a.x) / length};
        const bow = this.bowOf(from, to, length), pieces = Math.abs(bow) > 4 ? 16 : 1;
        return Array.from({length: pieces + 1}, (_, i) => {
            const t = i / pieces, off = aside + bow * 4 * t * (1 - t);
            return {x: a.x + (b.x - a.x) * t + right.x * off,
                    y: a.y + (b.y - a.y) * t + right.y * off};
        });
    }

    /**
     * From the edge of the sender to that of the receiver.
     * @param {number[]} nodes
     */
    route(nodes) {
        let points = this.routes.get(nodes);
        if (!points) {
            const aside = this.stroke, edge = this.tile / 2 + 1;
            const whole = nodes.slice(1).flatMap((node, i) => this.link(nodes[i], node, aside));
            const length = lengthOf(whole), cut = Math.min(edge, length / 3);
            points = trailingPart(leadingPart(whole, length - cut), length - 2 * cut);
            this.routes.set(nodes, points);
        }
        return points;
    }
}

/**
 * @param {Layout} layout
 * @param {number} width
 * @param {number} height
 */
function placeToScale(layout, width, height) {
    const margin = layout.arrangement === 'circle' ? 44 : 8;
    const scale = Math.min((width - margin) / layout.width, (height - margin) / layout.height);
    const points = layout.nodes.map(([, , x, y]) => ({
        x: width / 2 + (x - layout.width / 2) * scale,
        y: height / 2 - (y - layout.height / 2) * scale,
    }));
    return {points, pitch: layout.pitch * scale};
}

/**
 * PEs that are too many for one row are stacked in columns, so that their contents can be seen.
 * @param {Layout} layout
 * @param {number} width
 * @param {number} height
 */
function placeInLayers({nodes, width: layoutWidth}, width, height) {
    const pes = nodes.filter(([, layer]) => !layer).length;
    const top = Math.max(...nodes.map(([, layer]) => layer));
    const pitchOf = (/** @type {number} */ rows) =>
        Math.min(width / Math.ceil(pes / rows), 0.6 * height / rows, 64);
    let rows = 1;
    while (pitchOf(rows) < 16 && pitchOf(2 * rows) > pitchOf(rows))
        rows *= 2;
    const pitch = pitchOf(rows), columns = Math.ceil(pes / rows);
    const room = height - rows * pitch - 16, rise = Math.min(room / Math.max(top, 1), MAX_RISE);
    const firstRow = 12 + pitch / 3 + (room + top * rise) / 2;
    /* The layout has the PEs first, in their order. */
    const points = nodes.map(([, layer, x], i) => layer
        ? {x: x / layoutWidth * width, y: firstRow - layer * rise}
        : {x: (Math.floor(i / rows) + 0.5) / columns * width, y: firstRow + i % rows * pitch});
    return {points, pitch};
}

/** @param {Point[]} points */
function lengthOf(points) {
    let length = 0;
    for (let i = 1; i < points.length; i++)
        length += Math.hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
    return length;
}

/**
 * The first `length` pixels of a line. No two consecutive points of the result are the same.
 * @param {Point[]} points
 * @param {number} length
 */
function leadingPart(points, length) {
    const part = [points[0]];
    for (let i = 1, left = length; i < points.length && left > 1e-6; i++) {
        const a = points[i - 1], b = points[i], piece = Math.hypot(b.x - a.x, b.y - a.y);
        const t = Math.min(left / piece, 1);
        if (piece > 1e-6)
            part.push({x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t});
        left -= piece;
    }
    return part;
}

/**
 * @param {Point[]} points
 * @param {number} length
 */
function trailingPart(points, length) {
    return leadingPart([...points].reverse(), length).reverse();
}
