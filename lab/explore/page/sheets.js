/* To make and lay out thousands of rows would hold up the page for a second. So a long listing is
 * cut into sheets, each of which stays blank until it comes near what is in sight. A large graph's
 * nodes are treated alike.
 *
 * No selector finds a row of a blank sheet. Whoever looks for rows that may be far away first calls
 * `fillFirst`, which goes by the facts that a sheet knows of its rows without making them. */
import { findAll, html } from './dom.js';
import * as T from './types.js';

// In rows.
const LONG_LISTING = 300;
export const SHEET = 50;

/** The event by which a sheet tells that it has got its rows. */
export const FILLED = 'sheetfilled';

/** @type {WeakMap<Element, {facts: () => T.Facts[], make: () => Element[]}>} */
const plans = new WeakMap();

/** @param {unknown[]} rows */
function blankRows(rows) {
  return html('div', '', { style: `--rows: ${rows.length}` });
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Element | Element[]} make
 * @param {(item: Item) => T.Facts} factsOf
 * @param {(items: Item[]) => Element} standIn takes up about the room that these will need
 * @returns {Element[]}
 */
export function inSheets(items, make, factsOf, standIn = blankRows) {
  if (items.length <= LONG_LISTING) return items.flatMap(make);
  return Array.from({ length: Math.ceil(items.length / SHEET) }, (_, index) => {
    const own = items.slice(index * SHEET, (index + 1) * SHEET);
    const sheet = standIn(own);
    sheet.classList.add('sheet', 'blank');
    /** @type {T.Facts[] | undefined} */
    let facts;
    plans.set(sheet, {
      facts: () => facts || (facts = own.map(factsOf)),
      make: () => own.flatMap(make),
    });
    return sheet;
  });
}

/**
 * @param {Element} area
 * @param {Element} sheet
 */
function topOf(area, sheet) {
  return sheet.getBoundingClientRect().top - area.getBoundingClientRect().top;
}

/** @param {Element} sheet a blank one */
function makeRows(sheet) {
  sheet.classList.remove('blank');
  sheet.append(...plans.get(sheet)?.make() || []);
  sheet.dispatchEvent(new Event(FILLED, { bubbles: true }));
}

/**
 * Rows that fold make a sheet higher than its stand-in, which must not move what is in sight.
 * @param {Element} area
 * @param {(Element | null | undefined)[]} sheets
 */
function fill(area, sheets) {
  for (const sheet of sheets) {
    if (!sheet?.matches('.blank')) continue;
    const [isAbove, height] = [topOf(area, sheet) < 0 && area.scrollTop > 0, area.scrollHeight];
    makeRows(sheet);
    if (isAbove) area.scrollTop += area.scrollHeight - height;
  }
}

/** @param {Element} area */
export function fillInSight(area) {
  const blanks = findAll(area, '.sheet.blank');
  if (blanks.length === 0) return;
  const view = area.getBoundingClientRect();
  const margin = view.height / 2;
  const isAtEnd = area.scrollTop > 0 && area.scrollHeight - area.scrollTop <= area.clientHeight + 1;
  fill(area, blanks.filter((sheet) => {
    const { top, bottom, left, right } = sheet.getBoundingClientRect();
    return bottom > view.top - margin && top < view.bottom + margin &&
      right > view.left - margin && left < view.right + margin;
  }));
  if (isAtEnd) area.scrollTop = area.scrollHeight;
}

/**
 * @param {Element} area
 * @param {Element} element
 */
export function fillAround(area, element) {
  const sheet = element.closest('.sheet');
  fill(area, [sheet?.previousElementSibling, sheet?.nextElementSibling]);
}

/**
 * Sees to it that the first of the wanted rows exists.
 * @param {Element} area
 * @param {(facts: T.Facts) => unknown} isWanted
 * @param {boolean} isBelow the first of those beyond what is in sight
 */
export function fillFirst(area, isWanted, isBelow = false) {
  fill(area, [findAll(area, '.sheet').find((sheet) => plans.get(sheet)?.facts().some(isWanted) &&
    (!isBelow || topOf(area, sheet) >= area.clientHeight))]);
}

/**
 * For the browser's own search and selection. Nothing is measured, which would take far longer.
 * @param {Element} area
 */
export function fillAll(area) {
  const restorePlace = keepPlace(area);
  findAll(area, '.sheet.blank').forEach(makeRows);
  restorePlace();
}

/**
 * Call it before the contents are replaced, and its result afterwards. The same sheet is then in
 * sight, although those above it have other heights.
 * @param {Element} area
 */
export function keepPlace(area) {
  const tops = findAll(area, '.sheet').map((sheet) => topOf(area, sheet));
  const index = tops.filter((top) => top < 0).length - 1;
  return () => {
    const sheet = findAll(area, 'div.sheet')[index];
    fill(area, [sheet]);
    if (sheet) area.scrollTop += topOf(area, sheet) - tops[index];
    fillInSight(area);
  };
}

/** @param {Element} area */
export function fillAsItScrolls(area) {
  area.addEventListener('scroll', () => fillInSight(area));
  new ResizeObserver(() => fillInSight(area)).observe(area);
}
