/* Pointing at one thing marks what belongs to it in every pane. Elements say what they are:
 *
 *     data-line    a source line; data-lines lists a block's
 *     data-quad    side:identity
 *     data-block   side:id, on what stands for the block; data-in on its quadruples
 *     data-value   side:name, with data-sets where it is defined; data-name is the source's name
 */
/* exported startLinking, markAgain, letGo, valueAttributes */

const DWELL_MILLISECONDS = 250;
const MARKS = ['marked', 'exact', 'use', 'definition'];

/** @typedef {Record<string, string | undefined>} Subject */

/** @type {Subject | undefined} what a click has asked to stay marked */
let held;
let dwellTimer = 0;

/**
 * @param {number} side
 * @param {string} name such as `i.4`
 * @returns {Attributes}
 */
function valueAttributes(side, name) {
  return { 'data-value': `${side}:${name}`, 'data-name': name.replace(/(\.\d+)+$/, '') };
}

/**
 * The innermost element has the last word, and a name of a block is only that.
 * @param {Element} target
 */
function subjectAt(target) {
  /** @type {Subject} */
  const subject = {};
  for (const key of ['line', 'quad', 'block', 'value', 'name']) {
    const owner = target.closest(`[data-${key}]`);
    if (owner) subject[key] = owner.getAttribute(`data-${key}`) || undefined;
  }
  return subject.block ? { block: subject.block } : subject;
}

/**
 * @param {string} attribute with `~` after it for one word of a list
 * @param {string | undefined} value
 */
function having(attribute, value) {
  const selector = `[data-${attribute}="${CSS.escape(value || '')}"]`;
  return value ? [...document.querySelectorAll(selector)] : [];
}

/**
 * @param {Element[]} elements
 * @param {string} className
 */
function addClass(elements, className) {
  for (const element of elements) element.classList.add(className);
}

/** @param {string | undefined} block */
function markBlock(block) {
  const quads = having('in', block);
  addClass([...having('block', block), ...quads], 'marked');
  addClass(quads.flatMap((quad) => having('quad', quad.getAttribute('data-quad') || '')), 'marked');
  for (const node of having('block', block)) {
    for (const line of (node.getAttribute('data-lines') || '').split(' ')) {
      addClass(having('line', line).filter((row) => row.closest('[data-pane=source]')), 'marked');
    }
  }
}

/** @param {Subject} subject */
function mark(subject) {
  for (const element of document.querySelectorAll(MARKS.map((name) => `.${name}`).join())) {
    element.classList.remove(...MARKS);
  }
  addClass([...having('line', subject.line), ...having('lines~', subject.line)], 'marked');
  addClass(having('quad', subject.quad), 'exact');
  markBlock(subject.block);
  const mentions = subject.value ? having('value', subject.value) : having('name', subject.name);
  for (const mention of mentions) {
    mention.classList.add(mention.hasAttribute('data-sets') ? 'definition' : 'use');
  }
}

/**
 * Brings what is marked into sight, in every pane but the one pointed at.
 * @param {Element} target
 */
function reveal(target) {
  for (const area of document.querySelectorAll('.pane > .content')) {
    if (area.contains(target)) continue;
    const exact = [...area.querySelectorAll('.exact')];
    scrollToShow(area, exact.length > 0 ? exact : [...area.querySelectorAll('.marked')]);
  }
}

/** After panes have been drawn anew. */
function markAgain() {
  mark(held || {});
}

function letGo() {
  held = undefined;
  markAgain();
}

function startLinking() {
  // Not `mouseover`, which also comes when a key scrolls the text under a resting pointer.
  /** @type {EventTarget | null} */
  let latest = null;
  document.addEventListener('mousemove', ({ target }) => {
    if (held || target === latest || !(target instanceof Element)) return;
    latest = target;
    mark(subjectAt(target));
    clearTimeout(dwellTimer);
    dwellTimer = setTimeout(() => reveal(target), DWELL_MILLISECONDS);
  });
  document.addEventListener('click', ({ target }) => {
    if (!(target instanceof Element) || !target.closest('.content, #remarks')) return;
    const subject = subjectAt(target);
    const isSame = JSON.stringify(subject) === JSON.stringify(held);
    held = isSame || Object.keys(subject).length === 0 ? undefined : subject;
    mark(subject);
    reveal(target);
  });
}
