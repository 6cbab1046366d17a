/* Starts the page. The build joins this folder's scripts into one, in no particular order, so
 * nothing runs until all of them are defined. */

/** @param {Call} call */
function contentsLegend({synchronizes, reduces, result}) {
    if (synchronizes)
        return 'PEs known to have entered, first to last';
    if (result === 'own block per PE')
        return 'blocks for this PE, from the first PE to the last';
    return reduces ? 'data, start to end; height or depth of colour: the share combined'
                   : 'data held, start to end';
}

addEventListener('DOMContentLoaded', () => {
    const script = element(document, '#data');
    /** @type {{call: Call, runs: (Summary & Rows)[]}} */
    const data = JSON.parse(script.textContent || '');
    script.remove();
    const {call} = data, runs = data.runs.map(decodeRun);
    element(document, 'h1').textContent = call.title;
    element(document, '#contents').textContent = contentsLegend(call);
    const {classList} = document.body;
    classList.toggle('has-root', call.root >= 0);
    classList.toggle('has-switches', call.layout.arrangement === 'layers');
    classList.toggle('has-counterexample', runs.some(run => run.summary.counterexample));

    const player = new Player(runs.map(run => new Panel(call, run, runs)));
    const fit = () => {
        player.panels.forEach(panel => panel.fit());
        player.draw();
    };
    connectControls(player);
    player.showCounterexample();
    fit();
    addEventListener('resize', fit);
});
