/* Making elements. Text only ever enters the page as text nodes, so none of it can be markup. */
import * as T from './types.js';

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {string} classes
 * @param {T.Attributes} attributes
 * @param {T.Children[]} children
 */
function furnish(element, classes, attributes, children) {
  if (classes.trim()) element.setAttribute('class', classes.trim());
  for (const [name, value] of Object.entries(attributes)) {
    // A host's content security policy may forbid the attribute `style`, but not the property.
    if (value && name === 'style') element.style.cssText = String(value);
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {string} classes
 * @param {T.Attributes} attributes
 * @param {T.Children[]} children
 */
export function html(tag, classes, attributes, ...children) {
  return furnish(document.createElement(tag), classes, attributes, children);
}

/**
 * @param {string} tag
 * @param {string} classes
 * @param {T.Attributes} attributes
 * @param {T.Children[]} children
 */
export function svg(tag, classes, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  return furnish(element, classes, attributes, children);
}

/**
 * @param {string} text
 * @returns {T.Contents}
 */
export function notice(text) {
  return { note: '', content: html('p', 'notice', {}, text) };
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`;
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
export function groupBy(items, keyOf) {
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
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function findAll(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * One of the parts that frame.js makes.
 * @param {T.App} app
 * @param {string} id
 */
export function byId(app, id) {
  return /** @type {HTMLElement} */ (app.root.getElementById(id));
}

/**
 * What an event happened to. Outside the shadow root, `target` would only name its host.
 * @param {Event} event
 */
export function targetOf(event) {
  return /** @type {HTMLElement} */ (event.composedPath()[0]);
}

/**
 * @param {string} classes
 * @param {number} line of the source, or 0
 * @param {T.Attributes} attributes
 * @param {T.Children[]} children
 */
export function listingRow(classes, line, attributes, ...children) {
  return html('div', `row ${classes}`, { 'data-line': line || undefined, ...attributes },
    html('span', 'gutter', {}, line ? String(line) : ''), ...children);
}

/**
 * What linking.js needs to know of a mention of a value.
 * @param {number} side
 * @param {string} name such as `i.4`
 * @returns {T.Attributes}
 */
export function valueAttributes(side, name) {
  return { 'data-value': `${side}:${name}`, 'data-name': name.replace(/(\.\d+)+$/, '') };
}
