/* Pointing at one thing marks what belongs to it in every pane. Elements say what they are:
 *
 *     data-line    a source line; data-lines lists a block's
 *     data-quad    side:identity
 *     data-block   side:id, on what stands for the block; data-in on its quadruples
 *     data-value   side:name, with data-sets where it is defined; data-name is the source's name
 */
import { findAll, targetOf } from './dom.js';
import { marksIn, scrollToShow } from './scrolling.js';
import * as T from './types.js';

export const SUBJECT_KEYS = ['line', 'quad', 'block', 'value', 'name'];
const DWELL_MILLISECONDS = 250;
const MARKS = ['marked', 'exact', 'use', 'definition'];

/**
 * The innermost element has the last word, and a name of a block is only that.
 * @param {Element} target
 */
export function subjectAt(target) {
  /** @type {T.Subject} */
  const subject = {};
  for (const key of SUBJECT_KEYS) {
    const value = target.closest(`[data-${key}]`)?.getAttribute(`data-${key}`);
    if (value) subject[key] = value;
  }
  return subject.block ? { block: subject.block } : subject;
}

/** @param {T.App} app */
export function isHolding(app) {
  return Object.keys(app.state.held).length > 0;
}

/**
 * @param {T.App} app
 * @param {string} attribute with `~` after it for one word of a list
 * @param {string | undefined} value
 */
function having(app, attribute, value) {
  return value ? findAll(app.root, `[data-${attribute}="${CSS.escape(value)}"]`) : [];
}

/**
 * @param {Element[]} elements
 * @param {string} className
 */
function addClass(elements, className) {
  for (const element of elements) element.classList.add(className);
}

/**
 * @param {T.App} app
 * @param {T.Subject} subject
 */
export function sourceLinesOf(app, { line, block }) {
  const lines = [line, ...having(app, 'in', block).map((quad) => quad.dataset.line),
    ...having(app, 'block', block).flatMap((node) => node.dataset.lines?.split(' '))];
  return [...new Set(lines.map(Number).filter(Boolean))];
}

/**
 * @param {T.App} app
 * @param {string} block
 */
function markBlock(app, block) {
  const quads = new Set(having(app, 'in', block).map((quad) => quad.dataset.quad));
  const lines = new Set(sourceLinesOf(app, { block }));
  addClass([
    ...having(app, 'block', block),
    ...findAll(app.root, '[data-quad]').filter((row) => quads.has(row.dataset.quad)),
    ...findAll(app.root, '[data-pane=source] .row')
      .filter((row) => lines.has(Number(row.dataset.line))),
  ], 'marked');
}

/**
 * @param {T.App} app
 * @param {T.Subject} subject
 */
export function mark(app, { line, quad, block, value, name }) {
  for (const element of findAll(app.root, MARKS.map((kind) => `.${kind}`).join())) {
    element.classList.remove(...MARKS);
  }
  addClass([...having(app, 'line', line), ...having(app, 'lines~', line)], 'marked');
  addClass(having(app, 'quad', quad), 'exact');
  if (block) markBlock(app, block);
  for (const mention of value ? having(app, 'value', value) : having(app, 'name', name)) {
    mention.classList.add(mention.hasAttribute('data-sets') ? 'definition' : 'use');
  }
}

/**
 * Brings what is marked into sight, in every pane but the one pointed at.
 * @param {T.App} app
 * @param {Element} [target]
 */
export function reveal(app, target) {
  for (const area of findAll(app.root, '.pane:not([hidden]) > .content, #remarks')) {
    if (!target || !area.contains(target)) scrollToShow(area, marksIn(area));
  }
}

/**
 * The mouse and the focus both point.
 * @param {T.App} app
 */
export function startLinking(app) {
  /** @type {Element | undefined} */
  let latest;
  let dwellTimer = 0;
  const pointAt = (/** @type {Element} */ target) => {
    if (isHolding(app) || target === latest) return;
    latest = target;
    const subject = subjectAt(target);
    mark(app, subject);
    app.host.onMark?.(sourceLinesOf(app, subject), false);
    clearTimeout(dwellTimer);
    dwellTimer = window.setTimeout(() => isHolding(app) || reveal(app, target), DWELL_MILLISECONDS);
  };
  const { root, signal } = app;
  // Not `mouseover`, which also comes when a key scrolls the text under a resting pointer.
  for (const type of ['mousemove', 'focusin']) {
    root.addEventListener(type, (event) => pointAt(targetOf(event)), { signal });
  }
  root.host.addEventListener('mouseleave', () => pointAt(root.host), { signal });
}
