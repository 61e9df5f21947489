/* The badges on array accesses, and the tip that tells what became of the check. */
import { byId, groupBy, html, targetOf } from './dom.js';
import { isInSight } from './scrolling.js';
import * as T from './types.js';

export const FATES = {
  removed: { sign: '✓', words: 'removed' },
  moved: { sign: '↑', words: 'moved out of the loop' },
  kept: { sign: '!', words: 'kept' },
  spare: { sign: '·', words: 'kept in reserve' },
};

/** @type {WeakMap<Element, T.Check>} */
const checkOfBadge = new WeakMap();

/**
 * Those that its copies have met. Reserves go without saying: they are part of a move.
 * @param {T.Check} check
 */
export function fatesOf({ fate, copies }) {
  return /** @type {const} */ (['removed', 'moved', 'kept'])
    .filter((kind) => kind === fate || copies.some((copy) => copy.fate === kind));
}

/** @param {T.Copy[]} copies */
function countOf(copies) {
  return copies.reduce((sum, copy) => sum + copy.count, 0);
}

/**
 * A badge for each fate.
 * @param {T.Check} check
 */
export function checkBadges(check) {
  const fates = fatesOf(check);
  return fates.map((fate, index) => {
    const badge = html('button', `badge ${fate}`, {
      'aria-label': `Bounds check ${FATES[fate].words}${fates.length > 1 ? ' in some copies' : ''}`,
      'data-check': `${check.line}:${check.column}`,
      tabindex: index === 0 ? undefined : -1, // they all have the same tip
    }, FATES[fate].sign);
    checkOfBadge.set(badge, check);
    return badge;
  });
}

/** @param {T.Check[]} checks */
export function summariseChecks(checks) {
  const fates = groupBy(checks, (check) => (fatesOf(check).length > 1 ? 'mixed' : check.fate));
  const summary = [...fates].map(([fate, group]) => `${group.length} ${fate}`).join(', ');
  return summary && `checks: ${summary}`;
}

/** @param {T.Copy} copy */
function reasonOf({ pass, reason }) {
  return [html('span', 'faint', {}, pass && `${pass}: `), reason.replace(/^check \w+: /, '')];
}

/** @param {T.Check} check */
export function describeCheck({ copies }) {
  if (countOf(copies) === 1) {
    return [html('b', '', {}, `Bounds check ${FATES[copies[0].fate].words}`),
      html('p', '', {}, reasonOf(copies[0]))];
  }
  return [html('b', '', {}, `${countOf(copies)} copies of this bounds check`),
    ...copies.map((copy) => html('p', 'copy', {},
      html('span', `badge ${copy.fate}`, { 'aria-hidden': 'true' }, FATES[copy.fate].sign),
      html('span', '', {},
        html('b', '', {}, copy.count > 1 ? `${copy.count} ` : '', FATES[copy.fate].words),
        ` ${copy.origin}`, html('br', '', {}), reasonOf(copy))))];
}

/**
 * Returns whether it was showing.
 * @param {T.App} app
 */
export function hideTip(app) {
  const tip = byId(app, 'tip');
  if (tip.hidden) return false;
  tip.hidden = true;
  app.root.querySelector('[aria-describedby=tip]')?.removeAttribute('aria-describedby');
  return true;
}

/**
 * It touches the badge, on the side with more room, so the mouse can enter a long one to scroll it.
 * @param {T.App} app
 * @param {Element} badge anything else hides the tip
 */
function showTip(app, badge) {
  hideTip(app);
  const [tip, check] = [byId(app, 'tip'), checkOfBadge.get(badge)];
  if (!check) return;
  badge.setAttribute('aria-describedby', 'tip');
  tip.replaceChildren(...describeCheck(check));
  tip.hidden = false;
  const { top, bottom, left } = badge.getBoundingClientRect();
  const isBelow = innerHeight - bottom > top;
  tip.style.maxHeight = `${(isBelow ? innerHeight - bottom : top) - 8}px`;
  // Otherwise it would keep the mouse from the lines that it covers.
  tip.style.pointerEvents = tip.scrollHeight > tip.clientHeight ? '' : 'none';
  tip.style.left = `${Math.max(0, Math.min(left - 8, innerWidth - tip.offsetWidth))}px`;
  tip.style.top = `${isBelow ? bottom : top - tip.offsetHeight}px`;
}

/** @param {T.App} app */
export function startTips(app) {
  const { root, signal } = app;
  const tip = byId(app, 'tip');
  const follow = (/** @type {Event} */ event) => {
    const target = targetOf(event);
    if (!tip.contains(target) && !target.hasAttribute('aria-describedby')) showTip(app, target);
  };
  for (const type of ['mousemove', 'focusin', 'click']) {
    root.addEventListener(type, follow, { signal });
  }
  for (const type of ['mouseleave', 'focusout']) {
    root.host.addEventListener(type, () => hideTip(app), { signal });
  }
  // Taking the focus may scroll a badge into sight. Any other scrolling ends the tip.
  root.addEventListener('scroll', (event) => {
    const [area, badge] = [targetOf(event), root.querySelector('[aria-describedby=tip]')];
    if (!badge || !area.contains(badge)) return;
    if (badge.matches(':focus-visible, :hover') && isInSight(area, badge)) showTip(app, badge);
    else hideTip(app);
  }, { signal, capture: true });
}
