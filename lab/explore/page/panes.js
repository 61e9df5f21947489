/* The row of panes. One is drawn again only when what it shows has changed. */
/* exported PANE_KINDS, drawPanes, scrollToUnit, scrollToChange, scrollToNextChange */

const ZOOM_STEP = 1.25;
const CHANGES = '.added, .removed, .changed, .moved, .departed';

/**
 * @typedef {object} PaneKind
 * @property {string} id
 * @property {string} title
 * @property {number} width in shares of the row
 * @property {'program' | 'unit' | 'step'} follows for 'program', both configurations share it
 * @property {(side: number, stage: Stage) => View} draw
 * @property {boolean} [zooms]
 */

/** @type {PaneKind[]} */
const PANE_KINDS = [
  { id: 'source', title: 'Source', width: 11, follows: 'program', draw: sourceView },
  { id: 'tokens', title: 'Tokens', width: 7, follows: 'program', draw: tokensView },
  { id: 'tree', title: 'Syntax tree', width: 8, follows: 'program', draw: treeView },
  { id: 'quads', title: 'Quadruples', width: 11, follows: 'step', draw: quadruplesView },
  { id: 'flow', title: 'Flow graph', width: 9, follows: 'step', draw: flowGraphView, zooms: true },
  { id: 'dom', title: 'Dominators', width: 9, follows: 'step', draw: dominatorsView, zooms: true },
  { id: 'calls', title: 'Call graph', width: 8, follows: 'unit', draw: callGraphView, zooms: true },
  { id: 'registers', title: 'Registers', width: 19, follows: 'unit', draw: registersView },
  { id: 'assembly', title: 'Assembly', width: 10, follows: 'unit', draw: assemblyView },
];

/** @typedef {{element: HTMLElement, note: Element, area: Element, shown: string}} Pane */

/** @type {Map<string, Pane>} */
const panes = new Map();

/** @param {number} factor */
function zoomButton(factor) {
  return button('', { 'aria-label': factor > 1 ? 'Zoom in' : 'Zoom out' }, () => {
    state.graphZoom *= factor;
    byId('panes').style.setProperty('--graph-zoom', String(state.graphZoom));
  }, factor > 1 ? '+' : '−');
}

/**
 * @param {PaneKind} kind
 * @param {number} side
 * @returns {Pane}
 */
function makePane(kind, side) {
  const note = html('span', 'faint cut', {});
  const area = html('div', 'content', {});
  const hasChip = kind.follows !== 'program' && page.configs.length > 1;
  const heading = html('h2', '', {}, kind.title,
    hasChip ? html('span', 'chip', {}, page.configs[side].name) : [], note,
    kind.zooms ? [zoomButton(1 / ZOOM_STEP), zoomButton(ZOOM_STEP)] : []);
  const element = html('section', 'pane',
    { 'data-pane': kind.id, 'data-side': side, style: `flex-grow: ${kind.width}` }, heading, area);
  return { element, note, area, shown: '' };
}

/**
 * Dragging it moves width between the panes on its two sides.
 * @param {HTMLElement} left
 */
function makeSplitter(left) {
  const splitter = html('div', 'splitter', {});
  splitter.addEventListener('pointerdown', (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  });
  splitter.addEventListener('pointermove', (event) => {
    if (!splitter.hasPointerCapture(event.pointerId)) return;
    const right = /** @type {HTMLElement} */ (splitter.nextElementSibling);
    const shares = Number(left.style.flexGrow) + Number(right.style.flexGrow);
    const part = (event.clientX - left.getBoundingClientRect().left) /
      (left.offsetWidth + right.offsetWidth);
    left.style.flexGrow = String(shares * Math.min(Math.max(part, 0.1), 0.9));
    right.style.flexGrow = String(shares - Number(left.style.flexGrow));
  });
  return splitter;
}

/**
 * @param {PaneKind} kind
 * @param {number} side
 */
function refreshPane(kind, side) {
  const pane = panes.get(kind.id + side) || makePane(kind, side);
  panes.set(kind.id + side, pane);
  const reasons = { program: [state.side], unit: [], step: [state.steps[side], state.query] };
  const shown = JSON.stringify([state.unit, reasons[kind.follows]]);
  if (pane.shown !== shown) {
    const stage = currentStage(kind.follows === 'program' ? state.side : side);
    const view = stage ? kind.draw(side, stage) : notice('No such subprogram on this side.');
    pane.note.textContent = view.note;
    pane.area.replaceChildren(view.content);
    pane.shown = shown;
  }
  pane.element.classList.toggle('active', side === state.side);
  return pane.element;
}

function drawPanes() {
  const wanted = PANE_KINDS.filter((kind) => state.panes.has(kind.id)).flatMap((kind) =>
    (kind.follows === 'program' ? [0] : [...page.configs.keys()]).map((s) => refreshPane(kind, s)));
  const row = byId('panes');
  const present = [...row.querySelectorAll('.pane')];
  if (wanted.length === present.length && wanted.every((pane, i) => pane === present[i])) return;
  row.replaceChildren(...wanted.flatMap((pane) => [pane, makeSplitter(pane)]).slice(0, -1));
  scrollToUnit();
}

/** Scrolls each pane to the beginning of the chosen subprogram. */
function scrollToUnit() {
  const { first } = ownLines();
  for (const kind of PANE_KINDS) {
    for (const area of document.querySelectorAll(`[data-pane=${kind.id}] > .content`)) {
      const start = kind.follows === 'program' && area.querySelector(`[data-line="${first}"]`);
      area.scrollTop = start instanceof HTMLElement ? start.offsetTop - start.offsetHeight : 0;
      scrollToShow(area, [...area.querySelectorAll('.node')].slice(0, 1));
    }
  }
}

function steppedAreas() {
  return [...document.querySelectorAll(`.pane[data-side="${state.side}"] > .content`)]
    .filter((area) => !area.closest('[data-pane=source]'));
}

function scrollToChange() {
  for (const area of steppedAreas()) {
    const found = [...area.querySelectorAll(`.found:is(${CHANGES})`)];
    scrollToShow(area, found.length > 0 ? found : [...area.querySelectorAll(CHANGES)]);
  }
}

/** To the first change below what is in sight, or else back to the first of all. */
function scrollToNextChange() {
  for (const area of steppedAreas()) {
    const changes = [...area.querySelectorAll(CHANGES)];
    const { bottom } = area.getBoundingClientRect();
    const below = changes.filter((change) => change.getBoundingClientRect().bottom > bottom);
    scrollToShow(area, (below.length > 0 ? below : changes).slice(0, 1));
  }
}
