/* The editor of the source, and its read-only kin. CodeMirror draws only the lines in sight, so
 * long output and long listings cost no more than short ones. */
import {
  defaultKeymap, history, historyKeymap, indentWithTab, insertNewlineAndIndent, standardKeymap,
} from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentRange } from '@codemirror/language';
import { search, searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import {
  EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, type KeyBinding,
} from '@codemirror/view';
import type { Range } from '../engine/protocol';
import { pcl } from './language';
import { margin, marks } from './marks';

export interface EditorListener {
  onEdit(): void;
  onCursor(line: number, column: number): void;
  onBreakpoints(): void;
  onMendKey(): void;
}

/** In a narrow window CodeMirror would also scroll the page, away from the button just pressed. */
const scrollOnlyItself = EditorView.scrollHandler.of((view, { head }, { yMargin }) => {
  if (view.hasFocus) return false;
  const area = view.scrollDOM;
  const { top, bottom } = view.lineBlockAt(head);
  const room = Math.min(yMargin + view.documentPadding.top, area.clientHeight / 3);
  const least = bottom + room - area.clientHeight;
  area.scrollTop = Math.min(Math.max(area.scrollTop, least), top - room);
  return true;
});

function basics(label: string): Extension {
  return [
    marks,
    scrollOnlyItself,
    highlightSpecialChars(),
    search({ top: true }),
    keymap.of(searchKeymap),
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
  ];
}

/** Until the line is finished, an `end` may be the start of `endless`. */
function finishLine(view: EditorView): boolean {
  const { from, to, text } = view.state.doc.lineAt(view.state.selection.main.head);
  if (/^\s*(end|begin)$/.test(text)) view.dispatch({ changes: indentRange(view.state, from, to) });
  return insertNewlineAndIndent(view);
}

/** A new state for each program, so that Undo cannot bring one program's text into another. */
export function sourceState(source: string, listener: EditorListener): EditorState {
  const keys: KeyBinding[] = [
    { key: 'Enter', run: finishLine },
    { key: 'Mod-.', run: () => { listener.onMendKey(); return true; } },
    // The page takes this one, to run the program.
    ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
    ...historyKeymap,
    indentWithTab,
  ];
  return EditorState.create({
    doc: source,
    extensions: [
      basics('Source'), pcl, history(), indentOnInput(), bracketMatching(), keymap.of(keys),
      margin(() => listener.onBreakpoints()), highlightActiveLineGutter(), EditorView.lineWrapping,
      // The list of problems may grow by this much, and must not cover the cursor.
      EditorView.scrollMargins.of(() => ({ bottom: 90 })),
      // The page opens a dropped file as a program of its own.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        if (docChanged) listener.onEdit();
        if (!docChanged && !selectionSet) return;
        const { head } = state.selection.main;
        const { number, from } = state.doc.lineAt(head);
        listener.onCursor(number, Array.from(state.sliceDoc(from, head)).length + 1);
      }),
    ],
  });
}

export function readOnlyText(parent: HTMLElement, label: string, more: Extension = []): EditorView {
  return new EditorView({
    parent,
    extensions: [
      basics(label), EditorState.readOnly.of(true), keymap.of(standardKeymap), more,
      EditorView.contentAttributes.of({ inputmode: 'none' }),
    ],
  });
}

export function replaceText(view: EditorView, insert: string): void {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
}

export function goTo(view: EditorView, { from, to }: Range): void {
  const end = view.state.doc.length;
  view.dispatch({
    selection: { anchor: Math.min(from, end), head: Math.min(to, end) },
    effects: EditorView.scrollIntoView(Math.min(from, end), { yMargin: 60 }),
  });
  view.focus();
}
