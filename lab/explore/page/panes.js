/* The row of panes. One is drawn again only when what it shows has changed. */
import { byId, findAll, html, notice } from './dom.js';
import { callGraphView, dominatorsView, flowGraphView } from './graphs.js';
import { fillMarked, isHolding, mark } from './linking.js';
import { assemblyView, registersView } from './machine.js';
import { currentStage } from './model.js';
import { quadruplesView } from './quadruples.js';
import { anchorMarks, marksIn, scrollToChange, scrollToShow, scrollToUnit } from './scrolling.js';
import { fillAsItScrolls, fillInSight, keepPlace } from './sheets.js';
import { sourceView, tokensView, treeView } from './source.js';
import * as T from './types.js';

/** @type {T.PaneKind[]} */
const PANE_KINDS = [
  { id: 'source', title: 'Source', width: 11, follows: 'program', draw: sourceView },
  { id: 'tokens', title: 'Tokens', width: 7, follows: 'program', draw: tokensView },
  { id: 'tree', title: 'Syntax tree', width: 8, follows: 'program', draw: treeView },
  { id: 'quads', title: 'Quadruples', width: 11, follows: 'step', draw: quadruplesView },
  { id: 'flow', title: 'Flow graph', width: 10, follows: 'step', draw: flowGraphView, zooms: true },
  { id: 'dom', title: 'Dominators', width: 9, follows: 'step', draw: dominatorsView, zooms: true },
  { id: 'calls', title: 'Call graph', width: 8, follows: 'unit', draw: callGraphView, zooms: true },
  { id: 'registers', title: 'Registers', width: 19, follows: 'unit', draw: registersView },
  { id: 'assembly', title: 'Assembly', width: 10, follows: 'unit', draw: assemblyView },
];

/** @param {T.App} app */
export function paneKinds({ host }) {
  return PANE_KINDS.filter(({ id }) => id !== 'source' || !host.hasSource);
}

/**
 * @param {T.App} app
 * @param {T.PaneKind} kind
 * @param {number} side
 * @returns {T.Pane}
 */
function makePane({ page }, kind, side) {
  const key = kind.id + (side ? '2' : '');
  const config = kind.follows !== 'program' && page.configs.length > 1 && page.configs[side].name;
  const label = config ? `${kind.title} of ${config}` : kind.title;
  const zoomButtons = [['zoom-out', 'Zoom out', '−'], ['zoom-in', 'Zoom in', '+']].map(
    ([id, name, sign]) => html('button', '', { 'data-action': id, 'aria-label': name }, sign));
  const bar = html('div', 'bar', {},
    html('h2', '', {}, kind.title, config ? [' ', html('span', 'chip', {}, config)] : []),
    html('span', 'note faint', {}), kind.zooms ? html('span', 'group zoom', {}, zoomButtons) : []);
  const area = html('div', 'content', { tabindex: 0, role: 'group', 'aria-label': label });
  fillAsItScrolls(area);
  const splitter = html('div', 'splitter', {
    tabindex: 0, role: 'separator', 'aria-orientation': 'vertical',
    'aria-label': `Width of ${label}`,
  });
  const element = html('div', 'pane', { 'data-pane': kind.id, 'data-side': side },
    bar, area, splitter);
  return { kind, side, key, element, area, shown: [] };
}

/** @param {T.App} app */
export function makePanes(app) {
  app.panes = paneKinds(app).flatMap((kind) => (kind.follows === 'program' ? [0]
    : [...app.page.configs.keys()]).map((side) => makePane(app, kind, side)));
  byId(app, 'panes').replaceChildren(...app.panes.map(({ element }) => element));
}

/** @param {T.App} app */
export function openPanes(app) {
  return app.panes.filter(({ kind }) => app.state.panes.has(kind.id));
}

/**
 * Gives the pane that part of the width that it and the next one have together.
 * @param {T.App} app
 * @param {T.Pane} pane
 * @param {number} part
 */
export function resizePane(app, pane, part) {
  const open = openPanes(app);
  const next = open[open.indexOf(pane) + 1];
  const shares = Number(pane.element.style.flexGrow) + Number(next.element.style.flexGrow);
  const own = shares * Math.min(Math.max(part, 0.1), 0.9);
  app.state.widths.set(pane.key, own).set(next.key, shares - own);
}

/** @param {T.App} app */
function arrangePanes(app) {
  const open = openPanes(app);
  const widthOf = (/** @type {T.Pane} */ pane) => app.state.widths.get(pane.key) || pane.kind.width;
  for (const pane of app.panes) {
    const [{ element }, next] = [pane, open[open.indexOf(pane) + 1]];
    element.hidden = !open.includes(pane);
    element.classList.toggle('active', pane.side === app.state.side);
    element.style.flexGrow = String(widthOf(pane));
    const [splitter] = findAll(element, ':scope > .splitter');
    splitter.hidden = !next;
    const part = next ? widthOf(pane) / (widthOf(pane) + widthOf(next)) : 1;
    splitter.setAttribute('aria-valuenow', String(Math.round(100 * part)));
    if (element.hidden) {
      pane.area.replaceChildren();
      Object.assign(pane, { shown: [], unit: undefined });
    }
  }
}

/**
 * Returns what is left to do once the marks are in place, if it has new contents.
 * @param {T.App} app
 * @param {T.Pane} pane
 */
function refreshPane(app, pane) {
  const [{ page, state }, { kind, area }] = [app, pane];
  const side = kind.follows === 'program' ? state.side : pane.side;
  const stage = currentStage(app, side);
  const shown = [page, state.unit, side, ...kind.follows === 'step' ? [stage, state.query] : []];
  if (shown.every((part, index) => part === pane.shown[index])) return undefined;
  const contents = stage ? kind.draw(app, side, stage) : notice('No such subprogram on this side.');
  area.setAttribute('aria-busy', String(!contents));
  findAll(pane.element, '.bar .note')[0].textContent = contents ? contents.note : 'drawing…';
  const isNewData = pane.shown[0] !== undefined && pane.shown[0] !== page;
  if (!contents) {
    pane.shown = pane.shown.slice(0, 1);
    return undefined;
  }
  const restoreAnchor = isHolding(app) && pane.unit === state.unit && anchorMarks(area);
  const restorePlace = keepPlace(area);
  area.replaceChildren(contents.content);
  pane.shown = shown;
  return () => {
    if (pane.unit !== state.unit) scrollToUnit(app, pane);
    else restorePlace();
    pane.unit = state.unit;
    fillMarked(app, area);
    if (restoreAnchor) restoreAnchor();
    if (marksIn(area).length > 0) scrollToShow(area, marksIn(area));
    else if (!isNewData) scrollToChange(area);
  };
}

/** @param {T.App} app */
export function drawPanes(app) {
  arrangePanes(app);
  const scrollings = openPanes(app).map((pane) => refreshPane(app, pane));
  mark(app, app.state.held);
  for (const scroll of scrollings) scroll?.();
  for (const { area } of openPanes(app)) fillInSight(area);
}
