/* The viewer of a compilation, for any page to mount: that of `pclc explore`, or the playground.
 *
 * It lives in a shadow root, so it shares no styles or ids with its host. It takes its size from
 * the element, and the size of its text from the CSS variable --viewer-font-size. */
import { startActions, unitForLine } from './actions.js';
import { startTips } from './checks.js';
import { draw, fitFrameToData, makeFrame } from './frame.js';
import { startKeys } from './keys.js';
import { reveal, startLinking } from './linking.js';
import { unitNames } from './model.js';
import { mostInterestingUnit, stateOfView, viewOfState } from './view.js';
import * as T from './types.js';

/**
 * Identities mean nothing in other data, so only a line stays held.
 * @param {T.App} app
 * @param {T.Page} page
 */
function takeData(app, page) {
  const { state } = app;
  app.page = page;
  if (!unitNames(page).includes(state.unit)) state.unit = mostInterestingUnit(page);
  if (state.side >= page.configs.length) state.side = 0;
  state.held = state.held.line ? { line: state.held.line } : {};
  fitFrameToData(app);
  draw(app);
}

/**
 * A pane cannot scroll while the host hides the viewer, so it catches up on being shown.
 * @param {T.App} app
 */
function watchVisibility(app) {
  let wasHidden = app.root.host.clientHeight === 0;
  const observer = new ResizeObserver(() => {
    const isHidden = app.root.host.clientHeight === 0;
    if (wasHidden && !isHidden) {
      for (const pane of app.panes) Object.assign(pane, { shown: [], unit: undefined });
      draw(app);
    }
    wasHidden = isHidden;
  });
  observer.observe(app.root.host);
  app.signal.addEventListener('abort', () => observer.disconnect());
}

/**
 * @param {HTMLElement} element
 * @param {T.Page} page
 * @param {T.Host} host
 * @param {T.ViewState} view to open with
 * @returns {T.Viewer}
 */
export function mount(element, page, host, view = {}) {
  const life = new AbortController();
  const app = /** @type {T.App} */ (/** @type {Omit<T.App, 'state'>} */ ({
    root: element.shadowRoot || element.attachShadow({ mode: 'open' }),
    host,
    page,
    theme: 'light',
    panes: [],
    marked: {},
    layouts: new Map(),
    isLayingOut: false,
    onLayout: () => life.signal.aborted || draw(app),
    signal: life.signal,
  }));
  app.state = stateOfView(app, view);
  makeFrame(app);
  fitFrameToData(app);
  for (const start of [startLinking, startTips, startActions, startKeys, watchVisibility, draw]) {
    start(app);
  }
  /** @param {Partial<T.State>} changes */
  const show = (changes) => {
    Object.assign(app.state, changes);
    draw(app);
    reveal(app);
  };
  return {
    update: (newPage) => takeData(app, newPage),
    getView: () => viewOfState(app),
    setView: (newView) => show(stateOfView(app, newView)),
    markLine: (line) =>
      show(line ? { held: { line: String(line) }, unit: unitForLine(app, line) } : { held: {} }),
    setTheme: (theme) => {
      app.theme = theme;
      draw(app);
    },
    destroy: () => {
      life.abort();
      app.root.replaceChildren();
    },
  };
}
