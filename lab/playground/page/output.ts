/* A program's output. It is drawn once a frame at most, and only its end is kept. */
import type { EditorView } from '@codemirror/view';
import { digits } from './dom';
import { readOnlyText, replaceText } from './editor';

const MOST_CHARACTERS = 500_000;

export class Output {
  private readonly view: EditorView;
  private pending = '';
  private written = 0;
  private frame = 0;
  private followsEnd = true;

  /** `note` is where to say that the start was dropped. */
  constructor(parent: HTMLElement, private readonly note: HTMLElement) {
    this.view = readOnlyText(parent, 'Output');
    // Scrolling up is how the user asks to read in peace.
    const area = this.view.scrollDOM;
    let top = 0;
    area.addEventListener('scroll', () => {
      const isAtEnd = area.scrollTop + area.clientHeight >= area.scrollHeight - 40;
      if (isAtEnd || area.scrollTop < top) this.followsEnd = isAtEnd;
      top = area.scrollTop;
    });
  }

  clear(): void {
    this.pending = '';
    this.written = 0;
    this.followsEnd = true;
    this.note.textContent = '';
    replaceText(this.view, '');
  }

  write(text: string): void {
    this.written += text.length;
    this.pending = (this.pending + text).slice(-MOST_CHARACTERS);
    this.frame ||= requestAnimationFrame(() => this.flush());
  }

  flush(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    if (!this.pending) return;
    const { length } = this.view.state.doc;
    const excess = Math.max(0, length + this.pending.length - MOST_CHARACTERS);
    this.view.dispatch({
      changes: [{ from: 0, to: excess }, { from: length, insert: this.pending }],
    });
    this.pending = '';
    if (this.written > MOST_CHARACTERS) {
      this.note.textContent =
        `the last ${digits(MOST_CHARACTERS)} of ${digits(this.written)} characters`;
    }
    if (!this.followsEnd) return;
    const { doc } = this.view.state;
    this.view.dispatch({ selection: { anchor: doc.line(doc.lines).from }, scrollIntoView: true });
  }
}
