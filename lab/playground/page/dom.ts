/* Small helps with the document. Text enters the page only as text nodes, so none can be markup. */
import { html } from '../../explore/page/dom.js';
import type { Attributes, Children } from '../../explore/page/types.js';

export { html };

export function button(classes: string, attributes: Attributes, action: () => void,
  ...children: Children[]): HTMLElement {
  const element = html('button', classes, { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', action);
  return element;
}

export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

/** Not `disabled`, which would take the focus from whoever has just pressed the button. */
export function setAvailable(control: Element, isAvailable: boolean): void {
  control.setAttribute('aria-disabled', String(!isAvailable));
}

export function onClick(id: string, action: () => unknown): void {
  const control = byId(id);
  control.addEventListener('click', () => {
    if (control.getAttribute('aria-disabled') !== 'true') action();
  });
}

export type Tone = 'plain' | 'good' | 'bad';

export function say(element: HTMLElement, tone: Tone, ...content: (Node | string)[]): void {
  element.dataset.tone = tone;
  element.replaceChildren(...content);
}

/** Replaces the children. The focus stays on the one with the same `data-key`, or else goes to
 * `area`. */
export function redraw(area: HTMLElement, children: Node[]): void {
  const focused = area.contains(document.activeElement) && document.activeElement as HTMLElement;
  area.replaceChildren(...children);
  if (!focused) return;
  const key = CSS.escape(focused.dataset.key ?? '');
  (area.querySelector<HTMLElement>(`[data-key="${key}"]`) ?? area).focus({ preventScroll: true });
}

export function digits(count: number): string {
  return count.toLocaleString('en');
}

export function counted(count: number, noun: string): string {
  return `${digits(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Calls `action` once the calls have ceased for that long. */
export function debounced(milliseconds: number, action: () => void): () => void {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(action, milliseconds);
  };
}
