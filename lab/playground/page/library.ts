/* The dialog that lists the user's programs and the examples. */
import { button, byId, html, redraw } from './dom';
import { examples, type Example } from './site';
import type { Entry, Store } from './store';

export interface LibraryListener {
  /** The id of the program on the screen. */
  currentId(): string | undefined;
  openEntry(entry: Entry): void;
  openExample(example: Example): void;
  /** After a program has been deleted. */
  onRemove(): void;
}

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export class Library {
  private readonly dialog = byId<HTMLDialogElement>('library');
  private readonly filter = byId<HTMLInputElement>('library-filter');

  constructor(private readonly store: Store, private readonly listener: LibraryListener) {
    this.filter.addEventListener('input', () => this.draw());
    this.filter.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter') return;
      event.preventDefault();
      const choices = [...this.dialog.querySelectorAll<HTMLElement>('.choice')];
      const named = choices.find((choice) => choice.textContent.startsWith(this.filter.value));
      (named ?? choices.at(0))?.click();
    });
  }

  open(): void {
    this.filter.value = '';
    this.draw();
    this.dialog.showModal();
    this.filter.focus();
  }

  private choice(name: string, detail: string, open: () => void, ...more: HTMLElement[]) {
    const query = this.filter.value.trim().toLowerCase();
    if (!`${name} ${detail}`.toLowerCase().includes(query)) return [];
    const choose = () => {
      this.dialog.close();
      open();
    };
    const label = [html('b', '', {}, name), html('span', 'faint', {}, detail)];
    return [html('li', '', {}, button('choice', {}, choose, label), more)];
  }

  private ownChoice(entry: Entry): HTMLElement[] {
    const { id, savedAt, program: { name, source } } = entry;
    const isCurrent = id === this.listener.currentId();
    const remove = () => {
      if (!confirm(`Delete ${name} from this browser? That cannot be undone.`)) return;
      this.store.remove(id);
      this.listener.onRemove();
      this.draw();
    };
    const detail = `${source.trimEnd().split('\n').length} lines, ${WHEN.format(savedAt || 0)}`;
    return this.choice(name, detail, () => this.listener.openEntry(entry), isCurrent
      ? html('span', 'faint', {}, 'open now')
      : button('', { 'aria-label': `Delete ${name}` }, remove, 'Delete'));
  }

  private draw(): void {
    const own = this.store.entries().flatMap((entry) => this.ownChoice(entry));
    const groups = new Map([['Your programs', own]]);
    for (const example of examples) {
      groups.set(example.group, [...groups.get(example.group) ?? [],
        ...this.choice(example.name, example.summary, () => this.listener.openExample(example))]);
    }
    const parts = [...groups].filter(([, items]) => items.length > 0)
      .flatMap(([title, items]) => [html('h3', '', {}, title), html('ul', '', {}, items)]);
    if (parts.length === 0) parts.push(html('p', '', {}, 'Nothing matches.'));
    redraw(byId('library-list'), parts);
  }
}
