/* The keys, the buttons and the pointer. A button has its key in `data-key`. */

/** @type {Record<string, (player: Player) => void>} */
const ACTIONS = {
    ' ': player => player.playOrPause(),
    'ArrowRight': player => player.step(1),
    'ArrowLeft': player => player.step(-1),
    'Shift+ArrowRight': player => player.skip(1),
    'Shift+ArrowLeft': player => player.skip(-1),
    'Home': player => player.stopAt(0),
    'End': player => player.stopAt(player.span),
    'ArrowDown': player => player.selectNext(1),
    'ArrowUp': player => player.selectNext(-1),
    'c': player => player.followCriticalPath(1),
    'Shift+c': player => player.followCriticalPath(-1),
    'e': player => player.showCounterexample(),
    '+': player => player.changeSpeed(2),
    '=': player => player.changeSpeed(2),
    '-': player => player.changeSpeed(0.5),
    'z': player => player.changeZoom(2),
    'Shift+z': player => player.changeZoom(0.5),
};

/** @param {KeyboardEvent} event */
function actionOf({key, shiftKey, ctrlKey, altKey, metaKey, target}) {
    const name = key.length === 1 ? key.toLowerCase() : key;
    if (ctrlKey || altKey || metaKey || (key === ' ' && target instanceof HTMLButtonElement))
        return undefined;
    return (shiftKey && ACTIONS['Shift+' + name]) || ACTIONS[name];
}

/**
 * Calls `point` when the canvas is pressed, and as the pointer is dragged from there.
 * @param {HTMLCanvasElement} canvas
 * @param {(at: Point) => void} point
 */
function onDrag(canvas, point) {
    canvas.addEventListener('pointerdown', event => {
        canvas.setPointerCapture(event.pointerId);
        point({x: event.offsetX, y: event.offsetY});
    });
    canvas.addEventListener('pointermove', event => {
        if (canvas.hasPointerCapture(event.pointerId))
            point({x: event.offsetX, y: event.offsetY});
    });
}

/**
 * @param {Player} player
 * @param {Panel} panel
 */
function connectPointer(player, panel) {
    const [map, timeline] = panel.section.querySelectorAll('canvas');
    onDrag(map, at => {
        if (panel.views)
            panel.selected = panel.views.map.nearestPe(at);
        player.draw();
    });
    onDrag(timeline, at => {
        if (!panel.views)
            return;
        const {time, pe} = panel.views.timeline.placeAt(at);
        panel.selected = pe;
        if (time !== null)
            player.stopAt(time);
        player.draw();
    });
}

/** @param {Player} player */
function connectControls(player) {
    addEventListener('keydown', event => {
        const action = actionOf(event);
        if (!action)
            return;
        event.preventDefault();
        action(player);
        player.draw();
    });
    for (const button of document.querySelectorAll('button'))
        button.addEventListener('click', event => {
            ACTIONS[button.dataset.key || ''](player);
            player.draw();
            /* After a click with the pointer, the space bar must still play and pause. */
            if (event.detail)
                button.blur();
        });
    const slider = /** @type {HTMLInputElement} */ (element(document, '#slider'));
    slider.addEventListener('input', () => {
        player.stopAt(slider.valueAsNumber * player.span);
        player.draw();
    });
    for (const panel of player.panels)
        connectPointer(player, panel);
}
