/* What the views draw on a text: coloured lines, badges and breakpoints. The source and the listing
 * of quadruples both have them. All move with the text as it is edited. */
import { RangeSet, StateEffect, StateField, type EditorState } from '@codemirror/state';
import {
  Decoration, EditorView, GutterMarker, WidgetType, gutter, keymap, lineNumbers,
  type BlockInfo, type DecorationSet,
} from '@codemirror/view';
import { html } from './dom';

const setDecorations = StateEffect.define<DecorationSet>();

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (set, { effects, changes }) =>
    effects.find((effect) => effect.is(setDecorations))?.value ?? set.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** `linked` belongs to what See points at; the others are where a program stands. */
export type LineMark = 'linked' | 'current' | 'caller' | 'failed';

export interface Badge {
  line: number;
  /** From 1, in characters. */
  column: number;
  classes: string;
  sign: string;
  /** Only the badges in sight are asked. */
  describe(): string;
}

class BadgeWidget extends WidgetType {
  constructor(readonly badge: Badge) {
    super();
  }

  toDOM(): HTMLElement {
    const { classes, sign } = this.badge;
    const title = this.badge.describe();
    return html('span', classes, { title, role: 'img', 'aria-label': title }, sign);
  }
}

function hasLine(state: EditorState, line: number): boolean {
  return line >= 1 && line <= state.doc.lines;
}

function replaceLayer(view: EditorView, layer: string, add: Parameters<typeof Decoration.set>[0]) {
  const set = view.state.field(marks).update({
    filter: (_from, _to, { spec }) => (spec as { layer: string }).layer !== layer,
    add: [add].flat(),
    sort: true,
  });
  view.dispatch({ effects: setDecorations.of(set) });
}

function decorateLines(view: EditorView, layer: string, lines: number[], classes: string): void {
  const decoration = Decoration.line({ class: classes, layer });
  replaceLayer(view, layer, [...new Set(lines)].filter((line) => hasLine(view.state, line))
    .map((line) => decoration.range(view.state.doc.line(line).from)));
}

/** Takes the place of the lines that were marked before. */
export function markLines(view: EditorView, lines: number[], mark: LineMark = 'linked'): void {
  decorateLines(view, 'lines', lines, `line-${mark}`);
}

export function markHeadings(view: EditorView, lines: number[]): void {
  decorateLines(view, 'headings', lines, 'keyword');
}

export function showBadges(view: EditorView, badges: Badge[]): void {
  const placed = badges.filter(({ line }) => hasLine(view.state, line));
  replaceLayer(view, 'badges', placed.map((badge) => {
    const { from, text } = view.state.doc.line(badge.line);
    const before = Array.from(text).slice(0, badge.column - 1).join('');
    return Decoration.widget({ widget: new BadgeWidget(badge), layer: 'badges' })
      .range(from + before.length);
  }));
}

export function revealLine(view: EditorView, line: number): void {
  if (!hasLine(view.state, line)) return;
  view.dispatch({
    effects: EditorView.scrollIntoView(view.state.doc.line(line).from, { yMargin: 60 }),
  });
}

/* ---- Breakpoints ---- */

const DOT = new (class extends GutterMarker {
  override elementClass = 'breakpoint';
})();

const setBreakpointLines = StateEffect.define<number[]>();

const breakpointField = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(set, { effects, changes, newDoc, docChanged }) {
    let lines = effects.find((effect) => effect.is(setBreakpointLines))?.value;
    if (!lines && !docChanged) return set;
    lines ??= positionsOf(set).filter((from) => changes.touchesRange(from) !== 'cover')
      .map((from) => newDoc.lineAt(changes.mapPos(from, 1)).number);
    return RangeSet.of([...new Set(lines)].filter((line) => line >= 1 && line <= newDoc.lines)
      .map((line) => DOT.range(newDoc.line(line).from)), true);
  },
});

function positionsOf(set: RangeSet<GutterMarker>): number[] {
  const positions = [];
  for (const cursor = set.iter(); cursor.value; cursor.next()) positions.push(cursor.from);
  return positions;
}

export function breakpointsOf({ state }: EditorView): number[] {
  return positionsOf(state.field(breakpointField)).map((from) => state.doc.lineAt(from).number);
}

export function setBreakpoints(view: EditorView, lines: number[]): void {
  view.dispatch({ effects: setBreakpointLines.of(lines) });
}

/** The margin, where a click or F9 sets and clears a breakpoint. */
export function margin(onToggle: () => void, formatNumber: (line: number) => string = String) {
  const toggle = (view: EditorView, position: number) => {
    const line = view.state.doc.lineAt(position).number;
    const lines = breakpointsOf(view);
    setBreakpoints(view, lines.includes(line) ? lines.filter((l) => l !== line) : [...lines, line]);
    onToggle();
    return true;
  };
  const domEventHandlers = {
    click: (view: EditorView, { from }: BlockInfo) => toggle(view, from),
  };
  return [
    breakpointField,
    gutter({
      class: 'breakpoints',
      renderEmptyElements: true,
      markers: (view) => view.state.field(breakpointField),
      domEventHandlers,
    }),
    lineNumbers({ formatNumber, domEventHandlers }),
    keymap.of([{ key: 'F9', run: (view) => toggle(view, view.state.selection.main.head) }]),
  ];
}
