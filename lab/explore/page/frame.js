/* The viewer's fixed parts, and drawing all of it from the state. */
import { hideTip } from './checks.js';
import { byId, findAll, html } from './dom.js';
import { unitNames } from './model.js';
import { drawPanes, makePanes, paneKinds } from './panes.js';
import { scrollToShow } from './scrolling.js';
import { fillAsItScrolls } from './sheets.js';
import { drawFooter, drawTimeline } from './timeline.js';
import * as T from './types.js';

/* It has no landmarks, which are the host's affair. A `data-action` names one of actions.js. */
const FRAME = `
<div id="viewer" tabindex="-1">
  <div id="header">
    <h1 class="alone"><span>pclc</span> <span id="file"></span></h1>
    <select id="unit" aria-label="Subprogram" title="Subprogram ([ and ])"></select>
    <div id="toggles" role="group" aria-label="Panes"></div>
    <div class="group">
      <button data-action="smaller" class="alone" title="Smaller text">A−</button>
      <button data-action="larger" class="alone" title="Larger text">A+</button>
      <button data-action="theme" class="alone" title="Light or dark (t)"
              aria-label="Light or dark">◐</button>
      <button data-action="help" title="Keys and colours (?)"
              aria-label="Keys and colours">?</button>
    </div>
  </div>
  <div id="aside">
    <div id="sides" class="group" role="group" aria-label="Configuration"></div>
    <input id="search" type="search" placeholder="Search passes and code"
           aria-label="Search passes, remarks and code">
    <ol id="timeline" aria-label="Passes"></ol>
  </div>
  <div id="panes"></div>
  <div id="footer">
    <div class="stepper group">
      <button id="previous" data-action="previous" title="Previous step (← or ,)"
              aria-label="Previous step">←</button>
      <button id="next" data-action="next" title="Next step (→ or .)"
              aria-label="Next step">→</button>
    </div>
    <div id="pass" tabindex="0" role="status"></div>
    <div id="remarks" tabindex="0" role="group" aria-label="Remarks"></div>
  </div>
  <div id="instead" class="notice"></div>
  <div id="tip" role="tooltip" hidden></div>
  <dialog id="guide" aria-label="Keys and colours">
    <form method="dialog"><button>Close</button></form>
    <h2>Keys</h2>
    <dl>
      <dt><kbd>←</kbd> <kbd>→</kbd> or <kbd>,</kbd> <kbd>.</kbd></dt>
      <dd>the previous or next pass that did or said something</dd>
      <dt><kbd>Home</kbd> <kbd>End</kbd></dt><dd>the first quadruples, or the last</dd>
      <dt><kbd>n</kbd></dt><dd>scroll to this step's next change</dd>
      <dt><kbd>[</kbd> <kbd>]</kbd></dt><dd>the previous or next subprogram</dd>
      <dt><kbd>1</kbd> to <kbd>9</kbd></dt><dd>show or hide a pane</dd>
      <dt><kbd>/</kbd></dt><dd>search; the arrows then go from match to match</dd>
      <dt><kbd>c</kbd></dt><dd>step through the other configuration</dd>
      <dt class="alone"><kbd>t</kbd></dt><dd class="alone">light or dark</dd>
      <dt><kbd>Tab</kbd> or <kbd>p</kbd></dt><dd>into the next pane</dd>
      <dt><kbd>↑</kbd> <kbd>↓</kbd>, <kbd>w</kbd></dt>
      <dd>there, point at a line or a block; at the line's next name</dd>
      <dt><kbd>Shift</kbd> <kbd>←</kbd> <kbd>→</kbd></dt>
      <dd>scroll it sideways; if you came by the keyboard, without <kbd>Shift</kbd> too</dd>
      <dt><kbd>Enter</kbd> or click</dt><dd>hold what you point at marked, and in sight</dd>
      <dt><kbd>Esc</kbd></dt><dd>let it go, and end the search</dd>
    </dl>
    <h2>Colours</h2>
    <dl>
      <dt><span class="count added">+</span> <span class="count removed">−</span></dt>
      <dd>the pass added or removed the quadruple</dd>
      <dt><span class="count changed">~</span> <span class="count moved">↕</span></dt>
      <dd>it rewrote the quadruple, or moved it to another block</dd>
      <dt><span class="badge removed">✓</span> <span class="badge moved">↑</span>
          <span class="badge kept">!</span></dt>
      <dd>the bounds check, or a copy of it, was removed, moved out of the loop, or kept</dd>
      <dt>edges</dt><dd>dashed if the condition is false; coloured back to a loop's header</dd>
    </dl>
  </dialog>
</div>`;

/** What tells an element from its fellows, so that its successor can inherit the focus. */
const IDENTITIES = ['step', 'fold', 'check', 'unit', 'quad', 'block', 'line'];

/** @param {T.App} app */
export function makeFrame(app) {
  const styles = new CSSStyleSheet();
  /** @type {any} */ (styles).replaceSync(app.host.styles); // newer than Debian's TypeScript
  Object.assign(app.root, { innerHTML: FRAME, adoptedStyleSheets: [styles] });
  for (const element of findAll(app.root, '.alone')) element.hidden = Boolean(app.host.hasSource);
  fillAsItScrolls(byId(app, 'remarks'));
  byId(app, 'toggles').append(...paneKinds(app).map(({ id, title }, index) =>
    html('button', '', { 'data-toggle': id, title: `Key ${index + 1}` }, title)));
}

/**
 * The parts that change only with the data.
 * @param {T.App} app
 */
export function fitFrameToData(app) {
  const { file, advice, names, configs } = app.page;
  byId(app, 'file').textContent = file.replace(/.*\//s, '');
  byId(app, 'viewer').classList.toggle('empty', Boolean(advice));
  byId(app, 'instead').replaceChildren(...!advice ? [] : [
    html('p', '', { id: 'advice' }, `${advice[0].toUpperCase()}${advice.slice(1)}.`),
    html('p', '', {}, `Subprograms: ${names.join(', ')}`)]);
  byId(app, 'unit').replaceChildren(
    ...unitNames(app.page).map((name) => html('option', '', {}, name)));
  const sides = byId(app, 'sides');
  const pairing = configs.length > 1 ? configs.map(({ name }) => name).join('\n') : '';
  if (sides.dataset.pairing !== pairing) makePanes(app);
  sides.dataset.pairing = pairing;
  sides.hidden = !pairing && Boolean(app.host.hasSource);
  sides.replaceChildren(...configs.map(({ name }, side) =>
    html('button', '', { 'data-config': side }, name)));
}

/**
 * Call it before drawing, and its result afterwards.
 * @param {T.App} app
 */
function keepFocus(app) {
  const focused = /** @type {HTMLElement | null} */ (app.root.activeElement);
  const area = focused?.closest('.content, #timeline, #remarks');
  const mayStay = (/** @type {Element} */ element) => element.getClientRects().length > 0;
  return () => {
    if (!focused || mayStay(focused)) return;
    const key = IDENTITIES.find((name) => focused.dataset[name] !== undefined);
    const twin = key && `[data-${key}="${CSS.escape(focused.dataset[key] || '')}"]`;
    const heirs = [...area && twin ? findAll(area, twin) : [],
      ...area ? findAll(area, '[aria-current]') : [], area, byId(app, 'viewer')];
    const heir = /** @type {HTMLElement} */ (heirs.find((element) => element && mayStay(element)));
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  };
}

/** @param {T.App} app */
function drawControls(app) {
  const { state, root } = app;
  const viewer = byId(app, 'viewer');
  viewer.dataset.theme = state.theme || app.theme;
  viewer.style.setProperty('--zoom', String(state.textZoom));
  viewer.style.setProperty('--graph-zoom', String(state.graphZoom));
  for (const [id, value] of [['unit', state.unit], ['search', state.query]]) {
    const field = /** @type {HTMLInputElement} */ (byId(app, id));
    if (field.value !== value) field.value = value;
  }
  for (const button of findAll(root, '[data-toggle]')) {
    button.setAttribute('aria-pressed', String(state.panes.has(button.dataset.toggle || '')));
  }
  for (const button of findAll(root, '[data-config]')) {
    button.setAttribute('aria-pressed', String(Number(button.dataset.config) === state.side));
  }
}

/** @param {T.App} app */
export function draw(app) {
  const restoreFocus = keepFocus(app);
  const timeline = byId(app, 'timeline');
  const currentName = () => findAll(timeline, '[aria-current]')[0]?.dataset.step;
  const nameBefore = currentName();
  hideTip(app);
  drawControls(app);
  drawTimeline(app);
  drawFooter(app);
  drawPanes(app);
  if (currentName() !== nameBefore) scrollToShow(timeline, findAll(timeline, '[aria-current]'));
  restoreFocus();
}
