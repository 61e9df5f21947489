/* Making elements. Text only ever enters the page as text nodes, so none of it can be markup. */
/* exported html, svg, byId, button, notice, plural, scrollToShow, groupBy */

/** @typedef {Record<string, string | number | undefined>} Attributes */
/** @typedef {Node | string | (Node | string)[]} Children */

/**
 * @template {Element} E
 * @param {E} element
 * @param {string} classes
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
function furnish(element, classes, attributes, children) {
  if (classes.trim()) element.setAttribute('class', classes.trim());
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {string} classes
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
function html(tag, classes, attributes, ...children) {
  return furnish(document.createElement(tag), classes, attributes, children);
}

/**
 * @param {string} tag
 * @param {string} classes
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
function svg(tag, classes, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return furnish(element, classes, attributes, children);
}

/**
 * @param {string} classes
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Children[]} children
 */
function button(classes, attributes, action, ...children) {
  const element = html('button', classes, attributes, ...children);
  element.addEventListener('click', action);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @returns {View}
 */
function notice(text) {
  return { note: '', content: html('p', 'notice', {}, text) };
}

/**
 * @param {number} count
 * @param {string} noun
 */
function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`;
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) || [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

/**
 * Scrolls `area` to the first of `elements`, unless one of them is in sight.
 * @param {Element} area
 * @param {Element[]} elements
 */
function scrollToShow(area, elements) {
  const frame = area.getBoundingClientRect();
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const isAcross = (/** @type {DOMRect} */ box) => box.right > frame.left && box.left < frame.right;
  const isDown = (/** @type {DOMRect} */ box) => box.top >= frame.top && box.bottom <= frame.bottom;
  if (boxes.length === 0 || boxes.some((box) => isAcross(box) && isDown(box))) return;
  area.scrollTop += boxes[0].top - frame.top - frame.height / 4;
  if (!isAcross(boxes[0])) area.scrollLeft += boxes[0].left - frame.left - frame.width / 2;
}
