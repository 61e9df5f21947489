/* See: the viewer of `pclc explore`, fed anew as one types. The editor is its pane of source. */
import { FATES, describeCheck, fatesOf } from '../../explore/page/checks.js';
import type { Page, Viewer } from '../../explore/page/types.js';
import { mount } from '../../explore/page/viewer.js';
import { byId, debounced, messageOf, onClick, say } from './dom';
import { currentTheme } from './frame';
import { layOut } from './graphviz';
import { markLines, revealLine, showBadges } from './marks';
import { viewerStyles } from './site';
import {
  addOptions, describeRefusal, jobOf, type Change, type View, type Workbench,
} from './view';

const TYPING_PAUSE = 200;
const CURSOR_PAUSE = 80;

function plainText(paragraph: HTMLElement): string {
  for (const part of paragraph.querySelectorAll('br, .badge')) part.after(' ');
  return paragraph.textContent;
}

export class SeeView implements View {
  private readonly status = byId('see-status');
  private readonly fillOptions: (() => void)[];
  private readonly refreshSoon = debounced(TYPING_PAUSE, () => void this.refresh());
  private readonly markCursorSoon = debounced(CURSOR_PAUSE, () => this.markCursor());
  private viewer?: Viewer;
  private page?: Page;
  private isShown = false;
  /** The viewer is up to date if the three are equal. */
  private readonly changes = { made: 1, asked: 0, drawn: 0 };
  /** Where the cursor has gone, until the viewer is told. */
  private cursorLine?: number;

  constructor(private readonly bench: Workbench) {
    this.fillOptions = [
      addOptions(bench, 'see', 'See', () => this.changed('source')),
      addOptions(bench, 'seeBeside', 'Beside it', () => this.changed('source')),
    ];
    onClick('see-second', () => {
      const { options } = bench.work.settings;
      this.showBoth(options.see, options.seeBeside ? '' : options.see === '-O3' ? '-O0' : '-O3');
    });
    addEventListener('themechange', () => this.viewer?.setTheme(currentTheme()));
  }

  show(): void {
    this.isShown = true;
    this.drawBadges();
    void this.refresh();
  }

  hide(): void {
    this.isShown = false;
    showBadges(this.bench.editor, []);
  }

  changed(what: Change): void {
    if (what === 'input') return;
    this.changes.made++;
    this.refreshSoon();
    if (what !== 'all') return;
    this.viewer?.destroy();
    this.viewer = this.page = this.cursorLine = undefined;
    this.fillOptions.forEach((fill) => fill());
    const hasTwo = this.bench.work.settings.options.seeBeside !== '';
    byId('seeBeside-options').hidden = !hasTwo;
    byId('see-second').textContent = hasTwo ? 'Only one' : 'Add a second';
  }

  act(): void {
    this.bench.showView('run');
    byId('run-start').click();
  }

  showBoth(first: string, second: string): void {
    const { settings } = this.bench.work;
    Object.assign(settings.options, { see: first, seeBeside: second });
    // Beside the editor there is room for one pair of panes.
    settings.viewer = { function: settings.viewer.function ?? '', ...second && { panes: 'quads' } };
    this.changed('all');
    this.bench.showView('see');
  }

  followCursor(line: number): void {
    if (!this.isShown) return;
    this.cursorLine = line;
    this.markCursorSoon();
  }

  private markCursor(): void {
    const { viewer, cursorLine, changes } = this;
    if (!viewer || !cursorLine || !this.isShown || changes.drawn !== changes.made) return;
    this.cursorLine = undefined;
    viewer.markLine(cursorLine);
    markLines(this.bench.editor, [cursorLine]);
    this.keepView();
  }

  private keepView(): void {
    this.bench.work.settings.viewer = this.viewer?.getView() ?? {};
    this.bench.keep();
  }

  private async refresh(): Promise<void> {
    const { bench: { engine, work: { settings: { options } } }, changes } = this;
    if (!this.isShown || changes.asked === changes.made) return;
    const asked = changes.asked = changes.made;
    byId('see-tab').classList.add('busy');
    if (!this.viewer) say(this.status, 'plain', 'Compiling…');
    const answer = await engine.see(jobOf(this.bench, ''),
      [options.see, options.seeBeside].filter(Boolean)).catch(messageOf);
    // To take in a large answer was work enough for one turn of the event loop.
    await new Promise((resolve) => setTimeout(resolve));
    if (asked === changes.asked) byId('see-tab').classList.remove('busy');
    if (!answer || asked !== changes.made) return;
    if (typeof answer === 'string' || answer.kind === 'refused') {
      say(this.status, 'bad', typeof answer === 'string' ? answer : describeRefusal(answer),
        this.viewer ? '\nWhat you see is from before.' : '');
      return;
    }
    say(this.status, 'plain');
    changes.drawn = asked;
    this.draw(answer.page as Page);
  }

  private draw(page: Page): void {
    this.page = page;
    if (this.viewer) this.viewer.update(page);
    else this.viewer = this.mount(page);
    setTimeout(() => this.drawBadges());
    this.markCursorSoon();
  }

  private mount(page: Page): Viewer {
    const { editor, work } = this.bench;
    const viewer = mount(byId('viewer'), page, {
      styles: viewerStyles,
      hasSource: true,
      layOut,
      onMark: (lines, isHeld) => {
        markLines(editor, lines);
        if (isHeld && lines.length > 0) revealLine(editor, lines[0]);
      },
      onView: (view) => {
        const hasChangedSide = view.side !== this.bench.work.settings.viewer.side;
        this.keepView();
        if (hasChangedSide) this.drawBadges();
      },
    }, work.settings.viewer);
    viewer.setTheme(currentTheme());
    return viewer;
  }

  /** What became of each bounds check, on its array access. */
  private drawBadges(): void {
    if (!this.isShown || this.changes.drawn !== this.changes.made) return;
    const side = this.viewer?.getView().side === '2' ? 1 : 0;
    const checks = this.page?.configs[side]?.checks ?? [];
    showBadges(this.bench.editor, checks.flatMap((check) => {
      const { line, column } = check;
      const describe = () => describeCheck(check).map(plainText).join('\n');
      return fatesOf(check).map((fate) =>
        ({ line, column, describe, classes: `badge ${fate}`, sign: FATES[fate].sign }));
    }));
  }
}
