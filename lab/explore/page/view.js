/* All that the reader has chosen, as strings that fit in an address:
 *
 *     function=sort  step=licm.2  step2=final  side=2  panes=source-quads  widths=source14-quads8
 *     search=i.4  unfolded=3-17  zoom=1.25  text=1.12  theme=dark
 *     line=29  quad=0:17  block=0:4  value=0:i.4  name=i          (what is held)
 *
 * Anyone can write an address, so what is read here is checked. */
import { SUBJECT_KEYS } from './linking.js';
import { FINAL_NAME, currentStage, unitNames } from './model.js';
import { paneKinds } from './panes.js';
import * as T from './types.js';

/** @param {number} zoom */
export function limitZoom(zoom) {
  return zoom > 0 ? Math.min(Math.max(zoom, 0.25), 4) : 1;
}

/**
 * Of the subprograms that get code of their own on every side, the one with the most loops.
 * @param {T.Page} page
 */
export function mostInterestingUnit({ configs, graphs }) {
  const codeless = new Set(configs.flatMap((config) => config.units)
    .filter(({ machine }) => !machine).map(({ name }) => name));
  const interest = (/** @type {T.Unit} */ { name, steps }) => (codeless.has(name) ? -1
    : graphs[steps[0].graph || 0].nodes.filter((node) => node[0] === node[3]).length);
  const units = configs[0]?.units || [];
  return units.reduce((a, b) => (interest(b) > interest(a) ? b : a), units[0])?.name || '';
}

/**
 * Two configurations open at their ends, where they differ.
 * @param {T.App} app
 * @param {T.ViewState} view
 * @returns {T.State}
 */
export function stateOfView(app, view) {
  const { page } = app;
  const isPair = page.configs.length > 1;
  const listOf = (/** @type {string} */ text) => text.split('-').filter(Boolean);
  const panes = listOf(view.panes ?? `source-quads-${isPair ? '' : 'flow'}-assembly`);
  const widths = [...(view.widths || '').matchAll(/([a-z]+2?)_(\d{1,2}(?:\.\d+)?)/g)];
  return {
    unit: unitNames(page).includes(view.function) ? view.function : mostInterestingUnit(page),
    side: isPair && view.side === '2' ? 1 : 0,
    steps: [view.step || (isPair ? FINAL_NAME : 'lowering'), view.step2 || FINAL_NAME],
    query: view.search || '',
    panes: new Set(paneKinds(app).map(({ id }) => id).filter((id) => panes.includes(id))),
    widths: new Map(widths.map(([, key, width]) => [key, Number(width)])),
    unfolded: new Set(listOf(view.unfolded || '').map(Number).filter(Number.isInteger)),
    graphZoom: limitZoom(Number(view.zoom)),
    textZoom: limitZoom(Number(view.text)),
    theme: ['light', 'dark'].includes(view.theme) && !app.host.hasSource ? view.theme : '',
    held: Object.fromEntries(SUBJECT_KEYS.filter((key) => view[key]).map((k) => [k, view[k]])),
  };
}

/**
 * @param {T.App} app
 * @returns {T.ViewState}
 */
export function viewOfState(app) {
  const { state } = app;
  const short = (/** @type {number} */ number) => String(Number(number.toFixed(2)));
  const view = {
    function: state.unit,
    step: currentStage(app, 0)?.name,
    step2: currentStage(app, 1)?.name,
    side: state.side ? '2' : '',
    panes: paneKinds(app).map(({ id }) => id).filter((id) => state.panes.has(id)).join('-') || '-',
    widths: [...state.widths].map(([key, width]) => `${key}_${short(width)}`).join('-'),
    search: state.query,
    unfolded: [...state.unfolded].join('-'),
    zoom: short(state.graphZoom).replace(/^1$/, ''),
    text: short(state.textZoom).replace(/^1$/, ''),
    theme: state.theme,
    ...state.held,
  };
  return Object.fromEntries(Object.entries(view).flatMap(([key, v]) => (v ? [[key, v]] : [])));
}
