/* The badges on array accesses, and the tip that tells what became of the check. */
import { byId, groupBy, html, targetOf } from './dom.js';
import { isInSight } from './scrolling.js';
import * as T from './types.js';

const FATES = {
  removed: { sign: '✓', title: 'Bounds check removed' },
  moved: { sign: '↑', title: 'Bounds check moved out of the loop' },
  kept: { sign: '!', title: 'Bounds check kept' },
};

/** @type {WeakMap<Element, T.Check>} */
const checkOfBadge = new WeakMap();

/** @param {T.Check} check */
export function checkBadges(check) {
  const { sign, title } = FATES[check.fate];
  const badge = html('button', `badge ${check.fate}`,
    { 'aria-label': title, 'data-check': `${check.line}:${check.column}` }, sign);
  checkOfBadge.set(badge, check);
  return [badge];
}

/** @param {T.Check[]} checks */
export function summariseChecks(checks) {
  const fates = [...groupBy(checks, (check) => check.fate)];
  const summary = fates.map(([fate, group]) => `${group.length} ${fate}`).join(', ');
  return summary && `checks: ${summary}`;
}

/** @param {T.Check} check */
function describeCheck(check) {
  return [html('b', '', {}, FATES[check.fate].title),
    ...check.reasons.map(([pass, text]) => html('p', '', {},
      html('span', 'faint', {}, pass ? `${pass}: ` : ''), text.replace(/^check \w+: /, '')))];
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
 * It touches the badge, on the side with more room, so the mouse can enter it to scroll.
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
