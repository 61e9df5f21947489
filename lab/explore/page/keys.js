/* The keyboard. Inside a pane the focus goes from row to row, and points as the mouse does. */
import {
  ACTIONS, activate, change, chooseSide, chooseUnit, goToStep, togglePane,
} from './actions.js';
import { hideTip } from './checks.js';
import { byId, findAll, targetOf } from './dom.js';
import { stagesOf, unitNames } from './model.js';
import { openPanes, paneKinds, resizePane } from './panes.js';
import { isInSight, marksIn, scrollToNextChange } from './scrolling.js';
import { listedStages } from './search.js';
import { fillAll, fillAround } from './sheets.js';
import * as T from './types.js';

const STOPS = '.row, .node, .remark, #timeline button';
const NAMES = '[data-name], [data-block]';
const SCROLL_PIXELS = 60;
const RESIZE_PERCENT = 5;

/** @typedef {Record<string, (() => unknown) | undefined>} Bindings by the key's name */

/** @param {HTMLElement | undefined} element */
function focusOn(element) {
  if (element && element.tabIndex < 0) element.tabIndex = -1;
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/**
 * From the area itself it begins at what is marked, or else at the first row in sight.
 * @param {HTMLElement} area
 * @param {HTMLElement} target
 * @param {number} direction
 */
function moveFocus(area, target, direction) {
  fillAround(area, target);
  const stops = findAll(area, STOPS);
  const index = stops.findIndex((stop) => stop.contains(target));
  const start = () => [...marksIn(area), ...stops].find((stop) => isInSight(area, stop));
  const { scrollLeft } = area;
  const next = index < 0 ? start() || stops[0] : stops[index + direction];
  focusOn(next);
  if (next?.matches('.row')) area.scrollLeft = scrollLeft;
}

/**
 * Through the names of the row, and then back to the row.
 * @param {HTMLElement} target
 */
function focusNextName(target) {
  const row = /** @type {HTMLElement | null} */ (target.closest('.row'));
  const names = row ? [row, ...findAll(row, NAMES)] : [];
  focusOn(names[(names.indexOf(target) + 1) % names.length]);
}

/**
 * @param {T.App} app
 * @param {HTMLElement} target
 * @returns {Bindings}
 */
function keysAnywhere(app, target) {
  const { page, state } = app;
  const [names, stages, open] = [unitNames(page), stagesOf(app, state.side), openPanes(app)];
  const [previous, next] = [() => ACTIONS.previous(app), () => ACTIONS.next(app)];
  const paneIndex = open.findIndex(({ element }) => element.contains(target));
  return {
    ArrowLeft: previous,
    ArrowRight: next,
    ',': previous,
    '.': next,
    Home: () => goToStep(app, stages[0]),
    End: () => goToStep(app, stages[stages.length - 1]),
    Escape: () => hideTip(app) || change(app, { held: {}, query: '' }),
    '[': () => chooseUnit(app, names[names.indexOf(state.unit) - 1]),
    ']': () => chooseUnit(app, names[names.indexOf(state.unit) + 1]),
    '/': () => {
      byId(app, 'search').focus();
      /** @type {HTMLInputElement} */ (byId(app, 'search')).select();
    },
    '?': () => ACTIONS.help(app),
    c: () => chooseSide(app, (state.side + 1) % page.configs.length),
    n: () => scrollToNextChange(app),
    p: () => open[(paneIndex + 1) % open.length]?.area.focus(),
    t: app.host.hasSource ? undefined : () => ACTIONS.theme(app),
    ...Object.fromEntries(paneKinds(app).map(({ id }, i) => [i + 1, () => togglePane(app, id)])),
  };
}

/**
 * @param {T.App} app
 * @param {HTMLElement} area
 * @param {HTMLElement} target
 * @param {boolean} scrolls whether ← and → do, rather than step
 * @returns {Bindings}
 */
function keysInArea(app, area, target, scrolls) {
  const tip = byId(app, 'tip');
  const move = (/** @type {number} */ direction) => (tip.scrollHeight > tip.clientHeight
    ? tip.scrollBy(0, direction * SCROLL_PIXELS) : moveFocus(area, target, direction));
  const press = target.matches('button') ? undefined
    : () => (target === area ? moveFocus(area, target, 0) : activate(app, target));
  return {
    ArrowUp: () => move(-1),
    ArrowDown: () => move(1),
    Enter: press,
    ' ': press,
    w: () => focusNextName(target),
    ...scrolls && {
      ArrowLeft: () => area.scrollBy(-SCROLL_PIXELS, 0),
      ArrowRight: () => area.scrollBy(SCROLL_PIXELS, 0),
    },
  };
}

/**
 * @param {T.App} app
 * @param {HTMLElement} splitter
 * @returns {Bindings}
 */
function keysOfSplitter(app, splitter) {
  const [pane] = app.panes.filter(({ element }) => element.contains(splitter));
  const widen = (/** @type {number} */ percent) => () => {
    resizePane(app, pane, (Number(splitter.getAttribute('aria-valuenow')) + percent) / 100);
    change(app, {}, false);
  };
  return { ArrowLeft: widen(-RESIZE_PERCENT), ArrowRight: widen(RESIZE_PERCENT) };
}

/**
 * Both leave the box for the timeline, where the arrows step.
 * @param {T.App} app
 * @returns {Bindings}
 */
function keysOfSearch(app) {
  const leave = () => findAll(app.root, '#timeline [tabindex="0"]')[0]?.focus();
  return {
    Enter: () => { goToStep(app, listedStages(app)[0]); leave(); },
    Escape: () => { change(app, { query: '' }, false); leave(); },
  };
}

/**
 * @param {T.App} app
 * @param {KeyboardEvent} event
 * @param {boolean} cameByKey the focus did; after a click on a line, the arrows must still step
 * @returns {Bindings}
 */
function bindingsFor(app, event, cameByKey) {
  const target = targetOf(event);
  if (target.matches('#search')) return keysOfSearch(app);
  if (target.matches('select')) return {};
  const area = /** @type {HTMLElement | null} */ (target.closest('.content, #remarks, #timeline'));
  const scrolls = event.shiftKey || (cameByKey && !!area && area.scrollWidth > area.clientWidth);
  return {
    ...keysAnywhere(app, target),
    ...area && keysInArea(app, area, target, scrolls),
    ...target.matches('.splitter') && keysOfSplitter(app, target),
  };
}

/**
 * On a Greek keyboard the letters are still where they are on a Latin one.
 * @param {KeyboardEvent} event
 */
function nameOfKey({ key, code }) {
  return /^\p{Script=Greek}$/u.test(key) ? code.replace('Key', '').toLowerCase() : key;
}

/** @param {T.App} app */
export function startKeys(app) {
  const { signal } = app;
  let cameByKey = false;
  app.root.addEventListener('pointerdown', () => { cameByKey = false; }, { signal });
  (app.host.ownsKeys ? document : app.root).addEventListener('keydown', (anyEvent) => {
    const event = /** @type {KeyboardEvent} */ (anyEvent);
    const hasModifier = (event.ctrlKey || event.altKey) && !event.getModifierState('AltGraph');
    if ((event.ctrlKey || event.metaKey) && /^[af]$/.test(nameOfKey(event))) {
      findAll(app.root, '.content, #remarks').forEach(fillAll);
    }
    if (hasModifier || event.metaKey || app.page.advice || byId(app, 'guide').matches('[open]')) {
      return;
    }
    const key = nameOfKey(event);
    if (key === 'Tab' || key === 'p') cameByKey = true;
    const action = bindingsFor(app, event, cameByKey)[key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    const wasOnStep = targetOf(event).matches('[aria-current]');
    action();
    if (wasOnStep && app.root.activeElement?.matches('.step') && !/Up|Down/.test(key)) {
      findAll(app.root, '[aria-current]')[0]?.focus();
    }
  }, { signal });
}
