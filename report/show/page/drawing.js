/* The colours, and what the canvases share. The legend in player.css has the same colours. */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {[x: number, y: number, width: number, height: number]} Box
 */

const INK = '#1c2430', FAINT = '#566070', OUTLINE = '#8b95a3', WIRE = '#c3c9d2';
const CRITICAL = '#d55e00', SELECTED = '#0067a5', FAULT = '#d1001f';
const FONT = 'system-ui, sans-serif';

/* By kind of step, as in the timeline that gnuplot draws. */
const STEP_COLOURS =
    [[86, 180, 233], [86, 180, 233], [228, 228, 228], [204, 121, 167], [0, 158, 115]];

/* From the start of the data to its end. */
const DATA_COLOURS =
    [[84, 39, 143], [49, 104, 172], [33, 155, 150], [110, 195, 80], [226, 196, 20]];

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
    return Math.max(low, Math.min(value, high));
}

/** @param {number} place From 0 to 1 */
function dataColour(place) {
    const at = clamp(place, 0, 0.9999) * (DATA_COLOURS.length - 1), i = Math.floor(at);
    const next = DATA_COLOURS[i + 1];
    return DATA_COLOURS[i].map((low, c) => Math.round(low + (next[c] - low) * (at - i)));
}

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}

/** A canvas that is drawn on in CSS pixels, at the screen's resolution. */
class Surface {
    /**
     * @param {number} width
     * @param {number} height
     * @param {HTMLCanvasElement} canvas By default, one that is not on the page
     */
    constructor(width, height, canvas = document.createElement('canvas')) {
        this.width = width;
        this.height = height;
        this.canvas = canvas;
        canvas.width = Math.max(Math.round(width * devicePixelRatio), 1);
        canvas.height = Math.max(Math.round(height * devicePixelRatio), 1);
        this.pen = penOf(canvas);
        this.pen.scale(canvas.width / width, canvas.height / height);
        this.pen.imageSmoothingEnabled = false;
        this.pen.lineJoin = 'round';
        this.pen.textBaseline = 'middle';
        this.clear();
    }

    /** @param {HTMLCanvasElement} canvas */
    static of(canvas) {
        return new Surface(canvas.clientWidth, canvas.clientHeight, canvas);
    }

    clear() {
        this.pen.fillStyle = 'white';
        this.pen.fillRect(0, 0, this.width, this.height);
    }

    /** @param {Surface} other */
    copy(other) {
        this.pen.drawImage(other.canvas, 0, 0, this.width, this.height);
    }

    /**
     * @param {Point[]} points
     * @param {string} colour
     * @param {number} width
     */
    line(points, colour, width) {
        const {pen} = this;
        pen.strokeStyle = colour;
        pen.lineWidth = width;
        pen.beginPath();
        for (const {x, y} of points)
            pen.lineTo(x, y);
        pen.stroke();
    }

    /**
     * @param {Box} box
     * @param {string} colour
     * @param {number} width
     */
    frame(box, colour, width) {
        this.pen.strokeStyle = colour;
        this.pen.lineWidth = width;
        this.pen.strokeRect(...box);
    }

    /**
     * @param {string} text
     * @param {Point} at
     * @param {CanvasTextAlign} align
     */
    label(text, {x, y}, align) {
        this.pen.font = `11px ${FONT}`;
        this.pen.fillStyle = FAINT;
        this.pen.textAlign = align;
        this.pen.fillText(text, x, y);
    }
}

/** Pixels that are set one by one, and then drawn at any size. */
class Raster {
    /**
     * @param {number} width
     * @param {number} height
     */
    constructor(width, height) {
        this.image = new ImageData(width, height);
        this.canvas = Object.assign(document.createElement('canvas'), {width, height});
    }

    /** Puts the pixels on the raster's canvas. */
    flush() {
        penOf(this.canvas).putImageData(this.image, 0, 0);
    }
}
