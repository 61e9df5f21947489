/* Errors and warnings as one types: underlined in the editor and listed below it, with mends. */
import { isolateHistory } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import type { Text } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import type { Diagnostic, Encoding, Engine, Mend, Range } from '../engine/protocol';
import { button, byId, counted, html, messageOf, redraw, say } from './dom';
import { goTo } from './editor';

export class Problems {
  /** The text that the diagnostics speak of. */
  private checked?: Text;
  private diagnostics: Diagnostic[] = [];

  constructor(private readonly engine: Engine, private readonly editor: EditorView) {}

  async check(encoding: Encoding): Promise<void> {
    const { doc } = this.editor.state;
    try {
      const diagnostics = await this.engine.check(doc.toString(), encoding);
      if (diagnostics && doc === this.editor.state.doc) this.show(doc, diagnostics);
    } catch (error) {
      this.show(this.editor.state.doc, []);
      say(byId('problem-count'), 'bad', 'not checked');
      redraw(byId('problems'), [html('li', '', {}, messageOf(error))]);
    }
  }

  mendNearCursor(): void {
    const { head } = this.editor.state.selection.main;
    const distance = ({ from, to }: Range) => Math.max(from - head, head - to, 0);
    const mend = this.diagnostics.filter((diagnostic) => diagnostic.mend)
      .sort((a, b) => distance(a) - distance(b)).at(0)?.mend;
    if (mend) this.apply(mend);
  }

  private apply({ edits }: Mend): void {
    if (this.checked !== this.editor.state.doc) return;
    const changes = this.editor.state.changes(edits);
    this.editor.dispatch({
      changes,
      selection: { anchor: changes.mapPos(edits[edits.length - 1].to, 1) },
      annotations: isolateHistory.of('full'),
      scrollIntoView: true,
    });
    this.editor.focus();
  }

  private show(doc: Text, diagnostics: Diagnostic[]): void {
    this.checked = doc;
    this.diagnostics = diagnostics;
    this.editor.dispatch(setDiagnostics(this.editor.state, diagnostics.map(
      ({ from, to, severity, message, mend }) => ({
        from, to, severity, message,
        actions: mend && [{ name: mend.title, apply: () => this.apply(mend) }],
      }))));
    const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
    const warnings = diagnostics.length - errors;
    const parts = [errors && counted(errors, 'error'), warnings && counted(warnings, 'warning')];
    const summary = parts.filter(Boolean).join(', ') || 'none';
    // A screen reader speaks each change.
    if (byId('problem-count').textContent !== summary) {
      say(byId('problem-count'), errors ? 'bad' : warnings ? 'plain' : 'good', summary);
    }
    redraw(byId('problems'), diagnostics.map((diagnostic) => this.item(doc, diagnostic)));
  }

  private item(doc: Text, diagnostic: Diagnostic): HTMLElement {
    const { severity, code, message, notes, mend } = diagnostic;
    const place = (range: Range) => button('link', {}, () => goTo(this.editor, range),
      `line ${doc.lineAt(range.from).number}`);
    return html('li', severity, {},
      place(diagnostic), ' ', html('b', '', {}, `${severity}: `), message, ' ',
      button('link', { title: `Explain ${code}` }, () => void this.explain(code), code), ' ',
      mend ? button('mend', {}, () => this.apply(mend), mend.title) : '',
      notes.map((note) =>
        html('div', 'faint', {}, note.range ? [place(note.range), ' '] : '', note.message)));
  }

  private async explain(code: string): Promise<void> {
    const text = await this.engine.explain(code).catch(messageOf) ?? code;
    const [title, ...lines] = text.split('\n');
    byId('explanation-title').textContent = title;
    byId('explanation-text').textContent = lines.join('\n').trim();
    byId<HTMLDialogElement>('explanation').showModal();
  }
}
