/* What the reader can do, and which click does it. keys.js has the keys. */
import { byId, findAll, targetOf } from './dom.js';
import { draw } from './frame.js';
import { isHolding, reveal, sourceLinesOf, subjectAt } from './linking.js';
import { currentStage, ownersOfLines, stagesOf, unitNames } from './model.js';
import { openPanes, resizePane } from './panes.js';
import { neighbourStep } from './timeline.js';
import { limitZoom, viewOfState } from './view.js';
import * as T from './types.js';

const TEXT_ZOOM_STEP = 1.12;
const GRAPH_ZOOM_STEP = 1.25;

/**
 * Changes the state, shows it, and tells the host.
 * @param {T.App} app
 * @param {Partial<T.State>} changes
 * @param {boolean} isJump
 */
export function change(app, changes, isJump = true) {
  Object.assign(app.state, changes);
  draw(app);
  if (changes.held) app.host.onMark?.(sourceLinesOf(app, changes.held), isHolding(app));
  app.host.onView?.(viewOfState(app), isJump);
}

/**
 * @param {T.App} app
 * @param {T.Stage | undefined} stage
 */
export function goToStep(app, stage) {
  if (!stage) return;
  app.state.steps[app.state.side] = stage.name;
  change(app, {});
}

/**
 * @param {T.App} app
 * @param {string | undefined} unit
 */
export function chooseUnit(app, unit) {
  if (unit && unitNames(app.page).includes(unit)) {
    change(app, { unit, unfolded: new Set(), held: {} });
  }
}

/**
 * @param {T.App} app
 * @param {number} side
 */
export function chooseSide(app, side) {
  change(app, { side, unfolded: new Set() });
}

/**
 * @param {T.App} app
 * @param {string} id
 */
export function togglePane(app, id) {
  if (!app.state.panes.delete(id)) app.state.panes.add(id);
  change(app, {});
}

/**
 * The subprogram in which to show a source line: the present one, if the line is its own or was
 * inlined into it.
 * @param {T.App} app
 * @param {number} line
 */
export function unitForLine(app, line) {
  const { page, state } = app;
  const config = page.configs[state.side];
  const owners = (config && ownersOfLines(config).get(line)) || [state.unit];
  const isHere = owners.includes(state.unit) ||
    currentStage(app, state.side)?.lines.some((row) => row.line === line);
  return isHere ? state.unit : owners[0];
}

/**
 * A second time lets go.
 * @param {T.App} app
 * @param {Element} target
 */
export function hold(app, target) {
  const subject = subjectAt(target);
  const held = JSON.stringify(subject) === JSON.stringify(app.state.held) ? {} : subject;
  const isInSource = held.line && target.closest('[data-pane=source]');
  const unit = isInSource ? unitForLine(app, Number(held.line)) : app.state.unit;
  for (const pane of app.panes.filter(({ area }) => area.contains(target))) pane.unit = unit;
  change(app, { held, unit });
  reveal(app, target);
}

/**
 * @param {'textZoom' | 'graphZoom'} which
 * @param {number} factor
 * @returns {(app: T.App) => void}
 */
function zoomer(which, factor) {
  return (app) => change(app, { [which]: limitZoom(app.state[which] * factor) }, false);
}

/** @type {Record<string, (app: T.App) => void>} */
export const ACTIONS = {
  previous: (app) => goToStep(app, neighbourStep(app, -1)),
  next: (app) => goToStep(app, neighbourStep(app, 1)),
  smaller: zoomer('textZoom', 1 / TEXT_ZOOM_STEP),
  larger: zoomer('textZoom', TEXT_ZOOM_STEP),
  'zoom-out': zoomer('graphZoom', 1 / GRAPH_ZOOM_STEP),
  'zoom-in': zoomer('graphZoom', GRAPH_ZOOM_STEP),
  theme: (app) =>
    change(app, { theme: (app.state.theme || app.theme) === 'dark' ? 'light' : 'dark' }, false),
  help: (app) => /** @type {HTMLDialogElement} */ (byId(app, 'guide')).showModal(),
};

/** @type {Record<string, (app: T.App, value: string) => void>} by `data-` attribute */
const CLICKS = {
  action: (app, name) => ACTIONS[name](app),
  toggle: togglePane,
  config: (app, side) => chooseSide(app, Number(side)),
  step: (app, name) => goToStep(app, stagesOf(app, app.state.side).find((s) => s.name === name)),
  fold: (app, first) => {
    if (!app.state.unfolded.delete(Number(first))) app.state.unfolded.add(Number(first));
    change(app, {}, false);
  },
  unit: chooseUnit,
  check: () => undefined, // it has shown its tip
};

/**
 * @param {T.App} app
 * @param {Element} target
 */
export function activate(app, target) {
  for (const [key, action] of Object.entries(CLICKS)) {
    const value = target.closest(`[data-${key}]`)?.getAttribute(`data-${key}`);
    if (value) return action(app, value);
  }
  return target.closest('.content, #remarks') ? hold(app, target) : undefined;
}

/**
 * Dragging a splitter moves width between the panes on its two sides.
 * @param {T.App} app
 * @param {PointerEvent} event
 */
function dragSplitter(app, event) {
  const splitter = targetOf(event);
  if (!splitter.matches('.splitter')) return;
  if (event.type === 'pointerdown') {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  } else if (splitter.hasPointerCapture(event.pointerId)) {
    const open = openPanes(app);
    const index = open.findIndex(({ element }) => element.contains(splitter));
    const [left, right] = [0, 1].map((i) => open[index + i].element.getBoundingClientRect());
    resizePane(app, open[index], (event.clientX - left.left) / (left.width + right.width));
    if (event.type === 'pointerup') change(app, {}, false);
    else draw(app);
  }
}

/** @param {T.App} app */
export function startActions(app) {
  const { signal } = app;
  const viewer = byId(app, 'viewer');
  const [chooser, box] = /** @type {HTMLInputElement[]} */ (findAll(viewer, '#unit, #search'));
  chooser.addEventListener('change', () => chooseUnit(app, chooser.value), { signal });
  box.addEventListener('input', () => change(app, { query: box.value }, false), { signal });
  viewer.addEventListener('click', (event) => activate(app, targetOf(event)), { signal });
  for (const type of /** @type {const} */ (['pointerdown', 'pointermove', 'pointerup'])) {
    viewer.addEventListener(type, (event) => dragSplitter(app, event), { signal });
  }
}
