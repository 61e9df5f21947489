/* Keeping in sight what matters: first what is held, then what the step changed. */
import { findAll } from './dom.js';
import { extentOf, unitOf } from './model.js';
import { fillAround, fillFirst, fillInSight } from './sheets.js';
import * as T from './types.js';

const CHANGES = ':is(.row, .node):is(.added, .removed, .changed, .moved, .departed)';

/**
 * @param {Element} area
 * @param {Element} element
 */
function sightOf(area, element) {
  const [{ top, left }, box] = [area.getBoundingClientRect(), element.getBoundingClientRect()];
  const [x, y, { clientWidth, clientHeight }] = [box.left - left, box.top - top, area];
  return {
    x: x + Math.min(box.width, clientWidth) / 2,
    y,
    isAcross: box.width >= clientWidth || (x >= -1 && x + box.width <= clientWidth + 1),
    isDown: y >= -1 && y + Math.min(box.height, clientHeight / 2) <= clientHeight + 1,
  };
}

/**
 * @param {Element} area
 * @param {Element} element
 */
export function isInSight(area, element) {
  const { isAcross, isDown } = sightOf(area, element);
  return isAcross && isDown;
}

/**
 * Scrolls `area` to the first of `elements`, unless one of them is in sight. Unlike
 * `scrollIntoView`, it leaves the host's page where it is.
 * @param {Element} area
 * @param {Element[]} elements
 */
export function scrollToShow(area, elements) {
  if (elements.length === 0 || elements.some((element) => isInSight(area, element))) return;
  fillAround(area, elements[0]);
  const { x, y, isAcross, isDown } = sightOf(area, elements[0]);
  if (!isDown) area.scrollTop += y - area.clientHeight / 4;
  if (!isAcross) area.scrollLeft += x - area.clientWidth / 2;
  fillInSight(area);
}

/**
 * What the first selector finds that finds anything.
 * @param {Element} area
 * @param {string[]} selectors
 */
function firstKindIn(area, selectors) {
  const selector = selectors.find((candidate) => area.querySelector(candidate));
  return selector ? findAll(area, selector) : [];
}

/**
 * The most telling of what is marked in it.
 * @param {Element} area
 */
export function marksIn(area) {
  return firstKindIn(area, ['.exact', '.marked', '.definition', '.use']);
}

/**
 * Call it before the contents are replaced, and its result afterwards. What is held then stands at
 * the same height as before.
 * @param {Element} area
 */
export function anchorMarks(area) {
  const anchor = marksIn(area).find((mark) => isInSight(area, mark));
  const height = anchor && sightOf(area, anchor).y;
  return () => {
    const { quad, block } = anchor?.dataset || {};
    if (quad || block) fillFirst(area, (facts) => facts.quad === quad && facts.block === block);
    const marks = marksIn(area);
    const same = marks.find(({ dataset }) => dataset.quad === quad && dataset.block === block) ||
      marks[0];
    if (!same || height === undefined) return;
    fillAround(area, same);
    area.scrollTop += sightOf(area, same).y - height;
  };
}

/**
 * A subprogram's statements can lie far below its heading, as those of the main block do.
 * @param {T.App} app
 * @param {T.Pane} pane
 */
export function scrollToUnit(app, { kind, area }) {
  area.scrollTo(0, 0);
  fillFirst(area, () => true);
  if (kind.id === 'calls') fillFirst(area, ({ isCurrent }) => isCurrent);
  scrollToShow(area, findAll(area, '.node.current').concat(findAll(area, '.node')).slice(0, 1));
  const unit = unitOf(app, app.state.side);
  if (kind.follows !== 'program' || !unit) return;
  const { heading, body } = extentOf(app.page.configs[app.state.side], unit);
  const [head, start] = [heading, body[0] || heading].map((line) => {
    fillFirst(area, ({ lines }) => lines.includes(line));
    const [row] = findAll(area, `[data-line="${line}"]`);
    return row && area.scrollTop + sightOf(area, row).y;
  });
  const isNear = start - head < area.clientHeight / 3;
  area.scrollTop = isNear ? head - area.clientHeight / 20 : start - area.clientHeight / 8;
}

/** @param {Element} area */
export function scrollToChange(area) {
  fillFirst(area, ({ isChanged, isFound }) => isChanged && isFound);
  fillFirst(area, ({ isFound }) => isFound);
  fillFirst(area, ({ isChanged }) => isChanged);
  scrollToShow(area, firstKindIn(area, [`${CHANGES}.found`, '.found', CHANGES]));
}

/**
 * To the first change below what is in sight, or else back to the first of all.
 * @param {T.App} app
 */
export function scrollToNextChange(app) {
  for (const { area } of app.panes.filter(({ side }) => side === app.state.side)) {
    for (const isBelow of [false, true]) fillFirst(area, ({ isChanged }) => isChanged, isBelow);
    const changes = findAll(area, CHANGES);
    const below = changes.filter((change) => !sightOf(area, change).isDown &&
      sightOf(area, change).y > 0);
    scrollToShow(area, (below.length > 0 ? below : changes).slice(0, 1));
  }
}
