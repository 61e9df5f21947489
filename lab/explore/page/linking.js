/* Pointing at one thing marks what belongs to it in every pane. Elements say what they are:
 *
 *     data-line    a source line; data-lines lists a block's
 *     data-quad    side:identity
 *     data-block   side:id, on what stands for the block
 *     data-value   side:name, with data-sets where it is defined; data-name is the source's name
 */
import { isPresent, isQuad } from './changes.js';
import { findAll, targetOf } from './dom.js';
import { currentStage } from './model.js';
import { marksIn, scrollToShow } from './scrolling.js';
import { wholeName } from './search.js';
import { FILLED, fillFirst } from './sheets.js';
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
 * @param {ParentNode} root
 * @param {string} attribute with `~` after it for one word of a list
 * @param {string | undefined} value
 */
function having(root, attribute, value) {
  return value ? findAll(root, `[data-${attribute}="${CSS.escape(value)}"]`) : [];
}

/**
 * @param {Element[]} elements
 * @param {string} className
 */
function addClass(elements, className) {
  for (const element of elements) element.classList.add(className);
}

/**
 * A block's quadruples, as data-quad names them, and their source lines.
 * @param {T.App} app
 * @param {string | undefined} block
 */
function contentsOf(app, block) {
  const [side, id] = (block || '').split(':').map(Number);
  const quads = (block && currentStage(app, side)?.lines || [])
    .filter((line) => line.block === id && isQuad(line) && isPresent(line));
  return {
    quads: new Set(quads.map(({ key }) => `${side}:${key}`)),
    lines: new Set(quads.map(({ line }) => line)),
  };
}

/**
 * @param {T.App} app
 * @param {T.Subject} subject
 */
export function sourceLinesOf(app, { line, block }) {
  return [...new Set([Number(line), ...contentsOf(app, block).lines].filter(Boolean))];
}

/**
 * @param {T.App} app
 * @param {ParentNode} root
 */
function addMarks(app, root) {
  const { line, quad, block, value, name } = app.marked;
  addClass([...having(root, 'line', line), ...having(root, 'lines~', line)], 'marked');
  addClass(having(root, 'quad', quad), 'exact');
  if (block) {
    const { quads, lines } = contentsOf(app, block);
    addClass([
      ...having(root, 'block', block),
      ...findAll(root, '[data-quad]').filter((row) => quads.has(row.dataset.quad || '')),
      ...findAll(root, '[data-pane=source] .row')
        .filter((row) => lines.has(Number(row.dataset.line))),
    ], 'marked');
  }
  for (const mention of value ? having(root, 'value', value) : having(root, 'name', name)) {
    mention.classList.add(mention.hasAttribute('data-sets') ? 'definition' : 'use');
  }
}

/**
 * @param {T.App} app
 * @param {T.Subject} subject
 */
export function mark(app, subject) {
  for (const element of findAll(app.root, MARKS.map((kind) => `.${kind}`).join())) {
    element.classList.remove(...MARKS);
  }
  app.marked = subject;
  addMarks(app, app.root);
}

/**
 * Sees to it that the first row exists of each kind that is marked.
 * @param {T.App} app
 * @param {Element} area
 */
export function fillMarked(app, area) {
  const { line, quad, block, value, name } = app.marked;
  const { quads } = contentsOf(app, block);
  if (quad) fillFirst(area, (facts) => facts.quad === quad);
  if (line) fillFirst(area, ({ lines }) => lines.includes(Number(line)));
  if (block) fillFirst(area, (facts) => facts.block === block || quads.has(facts.quad || ''));
  const word = value?.replace(/^\d+:/, '') || name;
  const mention = word && wholeName(word, '');
  if (mention) fillFirst(area, ({ code = '' }) => mention.test(code));
}

/**
 * Brings what is marked into sight, in every pane but the one pointed at.
 * @param {T.App} app
 * @param {Element} [target]
 */
export function reveal(app, target) {
  for (const area of findAll(app.root, '.pane:not([hidden]) > .content, #remarks')) {
    if (target && area.contains(target)) continue;
    fillMarked(app, area);
    scrollToShow(area, marksIn(area));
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
  root.addEventListener(FILLED, (event) => addMarks(app, targetOf(event)), { signal });
  root.host.addEventListener('mouseleave', () => pointAt(root.host), { signal });
}
