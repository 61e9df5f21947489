/* The variables and the heap of a program that stands still, as a tree. What the user has opened
 * stays open from stop to stop, and values that have changed are marked. Only what is open is
 * fetched, a page at a time, so an array of millions costs what a short one does. */
import type { HeapBlock, Scope, Stepper, Stop, Value } from '../engine/protocol';
import { button, digits, html, redraw } from './dom';

const PAGE = 100;
/** An array up to this length shows its cells without being asked. */
const SHORT = 32;

type ArrayValue = Extract<Value, { kind: 'array' }>;

function isString({ text }: ArrayValue): boolean {
  return text.startsWith('"');
}

/** A key is the path to a value in the tree. */
export class Variables {
  private readonly isOpen = new Map<string, boolean>();
  private readonly pageStarts = new Map<string, number>();
  private textsBefore = new Map<string, string>();
  private texts = new Map<string, string>();
  private shown?: { stepper: Stepper; stop: Stop; frame: number };
  private drawings = 0;

  constructor(private readonly area: HTMLElement) {}

  clear(): void {
    this.shown = undefined;
    this.drawings++;
    this.texts = new Map();
    redraw(this.area, []);
  }

  /** What is shown is out of date, until the next `show` is done. */
  fade(): void {
    this.drawings++;
    this.shown = undefined;
    this.area.setAttribute('aria-busy', 'true');
  }

  show(stepper: Stepper, stop: Stop, frame: number): Promise<void> {
    if (stop !== this.shown?.stop) {
      this.textsBefore = this.texts;
      this.texts = new Map();
    }
    this.fade();
    this.shown = { stepper, stop, frame };
    return this.draw();
  }

  private async draw(): Promise<void> {
    if (!this.shown) return;
    const { stepper, stop, frame } = this.shown;
    const drawing = ++this.drawings;
    try {
      const scopes = (await stepper.scopes(frame)).filter(({ variables }) => variables.length > 0);
      const parts = await Promise.all([
        ...scopes.map((scope) => this.scope(stepper, scope, stop.depth - frame)),
        ...stop.heapBlocks > 0 ? [this.heap(stepper, stop.heapBlocks)] : [],
      ]);
      if (drawing !== this.drawings) return;
      this.area.removeAttribute('aria-busy');
      redraw(this.area, parts.length > 0 ? parts : [html('p', 'faint', {}, 'None here.')]);
    } catch (error) {
      // A stepper that is closed answers no more.
      if (drawing === this.drawings) throw error;
    }
  }

  private opener(key: string, isOpen: boolean, label: string): HTMLElement {
    return button('opener', { 'aria-expanded': String(isOpen), 'data-key': key }, () => {
      this.isOpen.set(key, !isOpen);
      void this.draw();
    }, label);
  }

  private async section(key: string, title: string, opens: boolean,
    content: () => Promise<HTMLElement[]>): Promise<HTMLElement> {
    const isOpen = this.isOpen.get(key) ?? opens;
    return html('div', 'scope', {}, html('h3', '', {}, this.opener(key, isOpen, title)),
      isOpen ? await content() : []);
  }

  /** A page of `count` things, with buttons to the other pages. */
  private async paged(key: string, count: number,
    page: (start: number) => Promise<HTMLElement[]>): Promise<HTMLElement[]> {
    if (count <= PAGE) return page(0);
    const start = Math.min(this.pageStarts.get(key) ?? 0, count - 1);
    const turnTo = (index: number) => {
      this.pageStarts.set(key, Math.max(0, Math.min(Math.trunc(index) || 0, count - 1)));
      void this.draw();
    };
    const field = html('input', '', {
      type: 'number', min: 0, max: count - 1, value: start, 'data-key': `${key}:from`,
    }) as HTMLInputElement;
    field.addEventListener('change', () => turnTo(field.valueAsNumber));
    const turn = (label: string, by: number) =>
      button('', { 'data-key': `${key}:${label}` }, () => turnTo(start + by), label);
    const pager = html('div', 'pager', {},
      html('label', '', {}, `${PAGE} of ${digits(count)}, from `, field),
      turn('Earlier', -PAGE), turn('Later', start + PAGE < count ? PAGE : 0));
    return [pager, ...await page(start)];
  }

  private scope(stepper: Stepper, scope: Scope, depth: number): Promise<HTMLElement> {
    const { kind, name, variables } = scope;
    const title = {
      local: name, enclosing: `${name}, around it`, global: `program ${name}`,
      temporaries: 'temporaries',
    }[kind];
    // Each call of a recursion has variables of its own.
    const key = `${kind} ${name}`;
    const prefix = kind === 'local' || kind === 'temporaries' ? `${key} ${depth}` : key;
    return this.section(key, title, true, () => this.paged(key, variables.length, (start) =>
      Promise.all(variables.slice(start, start + PAGE).map(({ name: label, role, value }) =>
        this.row(stepper, `${prefix}/${label}`, label, value, true,
          role === 'var parameter' ? `var ${value.type}` : value.type)))));
  }

  private heap(stepper: Stepper, count: number): Promise<HTMLElement> {
    const row = ({ number, madeAt, value }: HeapBlock) => this.row(stepper, `#${number}`,
      `#${number}`, value, count <= SHORT, `${value.type}, made at line ${madeAt.line}`);
    return this.section('heap', `heap (${digits(count)})`, true, () => this.paged('heap', count,
      async (start) => Promise.all((await stepper.heap(start, PAGE)).map(row))));
  }

  private text(key: string, { kind, text }: Value): HTMLElement {
    this.texts.set(key, text);
    const hasChanged = (this.textsBefore.get(key) ?? text) !== text;
    return html(hasChanged ? 'mark' : 'span', `value ${kind}`, {}, text);
  }

  private async row(stepper: Stepper, key: string, name: string, value: Value, mayOpen = false,
    note = ''): Promise<HTMLElement> {
    const hasInside = value.kind === 'array' || value.kind === 'pointer';
    const isShort = value.kind === 'array' && value.length <= SHORT && !isString(value);
    const isOpen = hasInside && (this.isOpen.get(key) ?? (mayOpen && isShort));
    const isSpelledOut = isOpen && value.kind === 'array' && !isString(value);
    const head = html('div', 'variable', { 'data-name': name },
      hasInside ? this.opener(key, isOpen, name) : html('span', 'name', {}, name),
      html('span', 'content', {}, isSpelledOut ? '' : this.text(key, value)),
      html('span', 'faint', {}, note));
    if (!isOpen) return head;
    const target = value.kind === 'pointer' && await stepper.value(value.target);
    const inside = value.kind === 'array' ? await this.elements(stepper, key, name, value)
      : target ? [await this.row(stepper, `${key}^`, `${name}^`, target, true)] : [];
    return html('div', '', {}, head, html('div', 'inside', {}, inside));
  }

  private elements(stepper: Stepper, key: string, name: string, array: ArrayValue) {
    return this.paged(key, array.length, async (start) => {
      const values = await stepper.elements(array.ref, start, Math.min(PAGE, array.length - start));
      if (values.some(({ kind }) => kind !== 'scalar')) {
        return Promise.all(values.map((value, i) =>
          this.row(stepper, `${key}[${start + i}]`, `${name}[${start + i}]`, value)));
      }
      return [html('div', 'cells', {}, values.map((value, i) => html('span', 'cell', {},
        html('small', '', {}, String(start + i)), this.text(`${key}[${start + i}]`, value))))];
    });
  }
}
