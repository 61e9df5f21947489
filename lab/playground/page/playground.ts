/* The playground: one program in the editor, and four views of it. This keeps them in step with
 * each other, and with what is stored. */
import { EditorView } from '@codemirror/view';
import type { Engine } from '../engine/protocol';
import { CompareView } from './compare';
import { byId, debounced } from './dom';
import { sourceState } from './editor';
import { dismissNotice, drawTabs, notify } from './frame';
import { breakpointsOf, markLines, setBreakpoints } from './marks';
import { Problems } from './problems';
import { RunView } from './run';
import { SeeView } from './see';
import { StepView } from './step';
import { sheetOf, type Sheet, type Store } from './store';
import type { Change, View, Workbench } from './view';
import { VIEWS, encodingOf, type Program, type Settings, type ViewName, type Work } from './work';

const SAVING_PAUSE = 300;
const READING = /\bread(Integer|Real|Boolean|Char|String)\s*\(/;

export class Playground implements Workbench {
  readonly editor = new EditorView({ parent: byId('editor') });
  readonly views: Record<ViewName, View> & { see: SeeView; step: StepView };
  readonly keep = debounced(SAVING_PAUSE, () => this.save());
  private readonly name = byId<HTMLInputElement>('name');
  private readonly input = byId<HTMLTextAreaElement>('input');
  private readonly problems: Problems;
  private hasWarnedOfRisk = false;

  constructor(readonly engine: Engine, private readonly store: Store, public sheet: Sheet,
    private settings: Settings) {
    this.problems = new Problems(engine, this.editor);
    const see = new SeeView(this);
    const step = new StepView(this);
    this.views = {
      see,
      step,
      run: new RunView(this, () => step.runWith(this.settings.options.run)),
      compare: new CompareView(this, () =>
        see.showBoth(this.settings.options.first, this.settings.options.second)),
    };
    this.name.addEventListener('input', () => {
      this.edit({ name: this.name.value.trim() || 'program.pcl' });
      this.drawTitle();
    });
    this.input.addEventListener('input', () => {
      this.edit({ input: this.input.value });
      this.tell('input');
    });
    this.load();
  }

  get work(): Work {
    return { program: this.sheet.program, settings: this.settings };
  }

  showView(name: ViewName): void {
    this.views[this.settings.view].hide();
    this.settings.view = name;
    markLines(this.editor, []);
    drawTabs(name);
    this.views[name].show();
    this.keep();
  }

  /** The program that was open stays in the store. Without `settings`, the options stay too. */
  open(sheet: Sheet, settings?: Settings): void {
    this.store.save(this.sheet);
    const { entry: left, isEdited: hasEdits } = this.sheet;
    this.views[this.settings.view].hide();
    this.sheet = sheet;
    this.settings = settings ?? { ...this.settings, breakpoints: [], viewer: {} };
    dismissNotice();
    if (hasEdits && left && left.id !== sheet.entry?.id) {
      notify(`Your ${left.program.name} is kept under Programs.`);
    }
    this.load();
    this.save();
  }

  /** For a program from outside, which the list of examples could not bring back. */
  adopt(program: Program, settings?: Settings): void {
    this.store.save(this.sheet);
    this.open(sheetOf(this.store.add(program)), settings);
  }

  save(): void {
    if (this.store.save(this.sheet)) {
      notify('Another tab has changed this program too. Both versions are kept under Programs.');
    }
    this.store.remember(this.sheet, this.settings);
    if (this.store.isAtRisk && !this.hasWarnedOfRisk) {
      notify('This browser refuses to store your work, so it lasts only as long as this tab. ' +
        'Save it to a file.', 'bad');
    }
    this.hasWarnedOfRisk = this.store.isAtRisk;
  }

  private edit(change: Partial<Program>): void {
    const { program } = this.sheet;
    const encoding = encodingOf(program);
    if (encodingOf(Object.assign(program, change)) !== encoding) {
      notify(encoding === 'utf-8' ? `${program.name} is Windows-1253 again.`
        : `Windows-1253 lacks that character, so ${program.name} is now run and saved as UTF-8.`);
    }
    this.drawInputNote();
    this.sheet.isEdited = true;
    this.keep();
  }

  private tell(what: Change): void {
    for (const name of VIEWS) this.views[name].changed(what);
  }

  private drawTitle(): void {
    document.title = `${this.sheet.program.name} · pclc playground`;
  }

  /** At a terminal a program waits for its input. Here it would meet the end of it at once. */
  private drawInputNote(): void {
    const { source, input } = this.sheet.program;
    byId('input-note').hidden = input !== '' || !READING.test(source);
  }

  private noteBreakpoints(): void {
    this.settings.breakpoints = breakpointsOf(this.editor);
    this.keep();
  }

  private load(): void {
    const { editor, sheet: { program } } = this;
    editor.setState(sourceState(program.source, {
      onEdit: () => {
        this.edit({ source: editor.state.doc.toString() });
        void this.problems.check(encodingOf(this.sheet.program));
        this.noteBreakpoints();
        markLines(editor, []);
        this.tell('source');
      },
      onCursor: (line, column) => {
        byId('cursor').textContent = `${line}:${column}`;
        this.views.see.followCursor(line);
      },
      onBreakpoints: () => {
        this.noteBreakpoints();
        this.views.step.sendBreakpoints();
      },
      onMendKey: () => this.problems.mendNearCursor(),
    }));
    // Positions from pclc must fit the editor's text, whose lines all end in "\n".
    program.source = editor.state.doc.toString();
    editor.scrollDOM.scrollTo(0, 0);
    setBreakpoints(editor, this.settings.breakpoints);
    byId('cursor').textContent = '1:1';
    this.name.value = program.name;
    this.input.value = program.input;
    this.drawTitle();
    this.drawInputNote();
    void this.problems.check(encodingOf(program));
    this.tell('all');
    this.showView(this.settings.view);
  }
}
