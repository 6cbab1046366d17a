/* One algorithm's part of the page. Users' text is only ever set as textContent. */

/**
 * @typedef {object} Frame What a panel's canvases draw
 * @property {number} time
 * @property {TimeWindow} window
 * @property {number[]} changed The PEs whose contents differ from those in the frame before
 * @property {Message[]} inFlight
 * @property {number} selected A PE
 * @property {Step[]} blamed The steps of the counterexample
 */

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function element(parent, selector) {
    return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

class Panel {
    /**
     * Adds itself to the page. Call `fit` before `draw`.
     * @param {Call} call
     * @param {Run} run
     * @param {Run[]} runs All that are on the page
     */
    constructor(call, run, runs) {
        const template = /** @type {HTMLTemplateElement} */ (element(document, 'template'));
        this.section = element(document.importNode(template.content, true), 'section');
        this.section.classList.add(call.layout.arrangement);
        element(document, 'main').append(this.section);
        this.call = call;
        this.run = run;
        /** @type {Contents} */
        this.contents = call.synchronizes ? new Entries(call, run) : new Holdings(call, run);
        const {label, resolved, counterexample} = run.summary;
        this.selected = counterexample ? counterexample.pe : Math.max(call.root, 0);
        this.blamed = counterexample ? counterexample.steps.map(index => run.steps[index]) : [];
        /** @type {{map: TopologyMap, timeline: Timeline} | null} */
        this.views = null;
        this.say('h2', label);
        this.say('.resolved', resolved === label ? '' : resolved);
        this.say('.counterexample', counterexample ? counterexample.text : '');
        this.section.classList.toggle('wrong', Boolean(counterexample));
        this.writeFigures(runs);
    }

    /**
     * @param {string} selector
     * @param {string} text
     */
    say(selector, text) {
        const part = element(this.section, selector);
        if (part.textContent !== text)
            part.textContent = text;
    }

    /** @param {Run[]} runs */
    writeFigures(runs) {
        const {time, bound, parts, counterexample} = this.run.summary;
        if (counterexample || time === null) {
            this.say('.total', time === null ? 'wrong: it never ends' : 'wrong');
            return;
        }
        const times = runs.filter(run => !run.summary.counterexample)
            .map(run => run.summary.time || 0);
        const best = Math.min(...times);
        const worst = Math.max(...times);
        this.say('.total', timeText(time, worst));
        if (best > 0 && worst > best)
            this.say('.rank',
                     time === best ? 'fastest' : `${numberText(time / best, 3)} times as long`);
        const shares = parts.filter(([, part]) => part > 0.005 * time).sort((a, b) => b[1] - a[1])
            .map(([name, part]) => `${Math.round(100 * part / time)}% ${name}`);
        this.say('.figures', `lower bound ${timeText(bound, worst)}` +
                             (shares.length ? ` · critical path: ${shares.join(', ')}` : ''));
    }

    /** Makes the drawings anew, at the canvases' present sizes. */
    fit() {
        const [map, timeline] = this.section.querySelectorAll('canvas');
        this.views = {map: new TopologyMap(map, this.call, this.run, this.contents),
                      timeline: new Timeline(timeline, this.call, this.run, this.contents)};
    }

    /**
     * What the selected PE does. A step of the counterexample or the critical path that takes
     * effect just now comes first, though its PE may have gone on.
     * @param {number} time
     */
    activityAt(time) {
        const {run, selected: pe} = this, list = run.lists[pe], critical = criticalAt(run, time);
        const cited = critical ? [...this.blamed, critical.step] : this.blamed;
        const step = cited.find(s => s.pe === pe && effectTime(run, s) === time) ||
            list[firstIndex(list, ({end}) => end >= time)];
        if (!step)
            return `PE ${pe} has finished`;
        if (time < step.begin)
            return `PE ${pe} has not started`;
        const stuck = step.end < Infinity ? '' : ', for ever';
        return `PE ${pe}, step ${list.indexOf(step)}: ${stepText(step)}${stuck}`;
    }

    /**
     * @param {number} time
     * @param {TimeWindow} window
     */
    draw(time, window) {
        const {selected, blamed, contents, views} = this;
        const inFlight = messagesBetween(this.run, time, time);
        const frame = {time, window, changed: [...contents.seek(time)], inFlight, selected, blamed};
        if (views) {
            views.map.draw(frame);
            views.timeline.draw(frame);
        }
        const held = contents.describe(selected), count = inFlight.length;
        this.say('.activity', this.activityAt(time) + (held && ` · ${held}`));
        this.say('.flying', `${count} message${count === 1 ? '' : 's'} in flight` +
                            (count > MAX_DRAWN_MESSAGES ? ', not all drawn' : ''));
    }
}
