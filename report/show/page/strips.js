/* A small picture of each PE's contents, one below another. The data runs from left to right, and
 * a column fills from below as inputs are combined. A strip that is one pixel high darkens. */

class Strips extends Raster {
    /**
     * @param {Contents} contents
     * @param {number} pes
     * @param {number} width Of one strip, in CSS pixels
     * @param {number} height
     */
    constructor(contents, pes, width, height) {
        const pixels = (/** @type {number} */ length) =>
            clamp(Math.round(length * devicePixelRatio), 1, 400);
        super(pixels(width), pes * pixels(height));
        this.contents = contents;
        this.columns = pixels(width);
        this.rows = pixels(height);
        this.colours =
            Array.from({length: this.columns}, (_, i) => dataColour((i + 0.5) / this.columns));
        /** The levels that the pixels show */
        this.shown = new Float32Array(pes * this.columns);
        this.image.data.fill(255);
        this.repaint([...Array(pes).keys()]);
        this.flush();
    }

    /**
     * Returns those of the PEs whose pixels have changed.
     * @param {number[]} pes
     */
    repaint(pes) {
        const changed = pes.filter(pe => this.paint(pe));
        if (changed.length)
            this.flush();
        return changed;
    }

    /** @param {number} pe */
    paint(pe) {
        const {columns, shown} = this, levels = this.contents.levels(pe, columns);
        let hasChanged = false;
        for (let x = 0; x < columns; x++)
            if (levels[x] !== shown[pe * columns + x]) {
                shown[pe * columns + x] = levels[x];
                this.paintColumn(pe, x, levels[x]);
                hasChanged = true;
            }
        return hasChanged;
    }

    /**
     * @param {number} pe
     * @param {number} x
     * @param {number} level
     */
    paintColumn(pe, x, level) {
        const {columns, rows} = this, {data} = this.image, colour = this.colours[x];
        /* One input of many must show, and so must the lack of one. */
        const filled = level > 0 && level < 1 ? clamp(level * rows, 0.2, rows - 0.3) : level * rows;
        for (let y = 0; y < rows; y++) {
            const at = 4 * (((pe + 1) * rows - 1 - y) * columns + x), ink = clamp(filled - y, 0, 1);
            for (let c = 0; c < 3; c++)
                data[at + c] = 255 - ink * (255 - colour[c]);
        }
    }

    /**
     * @param {Surface} surface
     * @param {number} pe
     * @param {Box} box
     */
    draw({pen}, pe, box) {
        pen.drawImage(this.canvas, 0, pe * this.rows, this.columns, this.rows, ...box);
    }
}
