/* Step: the program in the interpreter, a line or a quadruple at a time. It waits at its start
 * whenever the view is shown, and starts again when the source, input or options change. */
import type { EditorView } from '@codemirror/view';
import type { Frame, Motion, Row, Start, Stepper, Stop } from '../engine/protocol';
import {
  button, byId, counted, debounced, digits, html, messageOf, onClick, redraw, say, setAvailable,
} from './dom';
import { readOnlyText, replaceText } from './editor';
import {
  breakpointsOf, margin, markHeadings, markLines, revealLine, setBreakpoints,
} from './marks';
import { Output } from './output';
import { Variables } from './variables';
import {
  addOptions, describeError, describeRefusal, jobOf, type Change, type View, type Workbench,
} from './view';

const MOTIONS: Motion[] = ['into', 'over', 'out', 'continue'];
const TYPING_PAUSE = 400;
const FLICKER = 150;
const MORE_FRAMES = 200;

interface Session {
  stepper: Stepper;
  start?: Start;
  stop?: Stop;
  frames: Frame[];
  /** The stepper does one thing at a time, so quick key presses queue up. */
  queue: Promise<void>;
  pauses: number;
}

function hasEnded({ stop }: Session): boolean {
  return stop?.reason === 'finished' || stop?.reason === 'failed';
}

export class StepView implements View {
  private readonly status = byId('step-status');
  private readonly grain = byId<HTMLSelectElement>('step-grain');
  private readonly output = new Output(byId('step-output'), byId('step-output-note'));
  private readonly variables = new Variables(byId('step-variables'));
  private readonly listing: EditorView;
  private readonly fillOptions: () => void;
  private readonly openSoon = debounced(TYPING_PAUSE, () => {
    if (this.isShown) this.open();
  });
  private rows: Row[] = [];
  private session?: Session;
  private isShown = false;

  constructor(private readonly bench: Workbench) {
    this.fillOptions = addOptions(bench, 'step', 'Step', () => this.changed('source'));
    this.listing = readOnlyText(byId('step-listing'), 'Quadruples',
      margin(() => this.sendBreakpoints(), (line) => this.sourceLineOf(line - 1)));
    for (const motion of MOTIONS) onClick(`step-${motion}`, () => this.move(motion));
    onClick('step-pause', () => this.pause());
    onClick('step-restart', () => {
      this.close();
      this.open(true);
    });
    this.grain.addEventListener('change', () => {
      bench.work.settings.stepsByQuadruple = this.grain.value === 'quadruple';
      bench.keep();
    });
  }

  show(): void {
    this.isShown = true;
    if (this.session) this.select(this.session, 0, true);
    this.open(true);
  }

  hide(): void {
    this.isShown = false;
    this.pause();
  }

  changed(what: Change): void {
    this.close();
    if (what === 'all') {
      this.fillOptions();
      this.grain.value = this.bench.work.settings.stepsByQuadruple ? 'quadruple' : 'line';
    }
    this.openSoon();
  }

  act(): void {
    if (this.session && hasEnded(this.session)) this.close();
    this.move('continue');
  }

  /** From the start, with these options, to a breakpoint or the end. */
  runWith(options: string): void {
    this.bench.work.settings.options.step = options;
    this.changed('all');
    this.bench.showView('step');
    this.move('continue');
  }

  move(motion: Motion): void {
    const session = this.open();
    const grain = this.bench.work.settings.stepsByQuadruple ? 'quadruple' : 'line';
    const { pauses } = session;
    this.enqueue(session, async () => {
      if (!session.start || session.pauses !== pauses) return;
      // Most motions end at once, and should not make the page flicker.
      const timer = setTimeout(() => {
        say(this.status, 'plain', 'Running…');
        this.variables.fade();
        redraw(byId('step-stack'), []);
        this.drawControls(true);
      }, FLICKER);
      const stop = await session.stepper.move(motion, grain).finally(() => clearTimeout(timer));
      this.arrive(session, stop, true);
    });
  }

  /** It also cancels the motions that are waiting. */
  private pause(): void {
    if (!this.session) return;
    this.session.pauses++;
    this.session.stepper.pause();
  }

  /** A breakpoint on a line without code acts at the next line that has some. */
  sendBreakpoints(): void {
    const start = this.session?.start;
    if (!start) return;
    const lines = breakpointsOf(this.bench.editor)
      .flatMap((line) => start.breakableLines.find((other) => other >= line) ?? []);
    const rows = breakpointsOf(this.listing).map((line) =>
      start.listing.findIndex(({ kind }, row) => row >= line - 1 && kind === 'quadruple'));
    this.session?.stepper.setBreakpoints(lines, rows.filter((row) => row >= 0));
  }

  private enqueue(session: Session, task: () => Promise<void>): void {
    session.queue = session.queue.then(task).catch((error) => {
      if (session !== this.session) return;
      this.close();
      say(this.status, 'bad', messageOf(error));
    });
  }

  private close(): void {
    this.session?.stepper.close();
    this.session = undefined;
    this.variables.clear();
    this.output.clear();
    redraw(byId('step-stack'), []);
    markLines(this.listing, []);
    if (this.isShown) markLines(this.bench.editor, []);
    say(this.status, 'plain', 'Starting…');
    this.drawControls();
  }

  /** The source does not scroll for a start that typing has caused. */
  private open(reveals = false): Session {
    if (this.session) return this.session;
    const { bench } = this;
    const stepper = bench.engine.step(jobOf(bench, bench.work.settings.options.step), (text) => {
      if (this.session?.stepper === stepper) this.output.write(text);
    });
    const session: Session = { stepper, frames: [], pauses: 0, queue: Promise.resolve() };
    this.session = session;
    this.enqueue(session, async () => {
      const start = await stepper.started;
      if (session !== this.session) return;
      this.showListing(start.kind === 'started' ? start.listing : []);
      if (start.kind === 'refused') {
        say(this.status, 'bad', describeRefusal(start));
        return this.drawControls();
      }
      session.start = start;
      byId('step-variables-note').textContent =
        start.isOptimised ? 'of the quadruples; -O0 shows those of the source' : '';
      this.sendBreakpoints();
      this.arrive(session, start.stop, reveals);
    });
    return session;
  }

  /** The same listing keeps its breakpoints. */
  private showListing(rows: Row[]): void {
    const { listing } = this;
    const text = rows.map((row) => (row.kind === 'quadruple' ? '  ' : '') + row.text).join('\n');
    const breakpoints = text === listing.state.doc.toString() ? breakpointsOf(listing) : [];
    this.rows = rows;
    replaceText(listing, text);
    setBreakpoints(listing, breakpoints);
    markHeadings(listing, rows.flatMap(({ kind }, row) => (kind === 'unit' ? [row + 1] : [])));
  }

  /** The margin is made as wide as what this gives for a row beyond the last. */
  private sourceLineOf(row: number): string {
    return String((this.rows[row]?.line ?? this.bench.editor.state.doc.lines) || '');
  }

  private drawControls(isRunning = false): void {
    const { session } = this;
    const canMove = !isRunning && session?.start !== undefined && !hasEnded(session);
    for (const motion of MOTIONS) setAvailable(byId(`step-${motion}`), canMove);
    setAvailable(byId('step-pause'), isRunning);
    byId('step-tab').classList.toggle('busy', isRunning);
  }

  private arrive(session: Session, stop: Stop, reveals: boolean): void {
    if (session !== this.session) return;
    session.stop = stop;
    session.frames = [...stop.frames];
    this.output.flush();
    const done = counted(stop.counts.quads, 'quadruple');
    if (stop.error) {
      say(this.status, 'bad', ...describeError(this.bench, { ...stop.error, callers: [] }));
    } else if (stop.reason === 'finished') {
      say(this.status, 'good', `Finished after ${done}.`);
    } else {
      const how = { breakpoint: 'At a breakpoint on', paused: 'Paused at' }[stop.reason as string];
      const { line } = stop.frames[0].position;
      say(this.status, 'plain', `${how ?? 'At'} line ${line}, after ${done}.`);
    }
    this.drawControls();
    this.select(session, 0, reveals);
  }

  private select(session: Session, index: number, reveals: boolean): void {
    const { stop, frames, stepper } = session;
    if (!stop || !frames[index]) return;
    const { position, row } = frames[index];
    const mark = index > 0 ? 'caller' : stop.reason === 'failed' ? 'failed' : 'current';
    const isOver = stop.reason === 'finished';
    markLines(this.listing, isOver ? [] : [row + 1], mark);
    revealLine(this.listing, row + 1);
    if (this.isShown) {
      markLines(this.bench.editor, isOver ? [] : [position.line], mark);
      if (reveals) revealLine(this.bench.editor, position.line);
    }
    this.drawStack(session, stop, index);
    this.variables.show(stepper, stop, index).catch((error) => {
      say(this.status, 'bad', messageOf(error));
    });
  }

  private drawStack(session: Session, { depth }: Stop, chosen: number): void {
    const { frames, stepper } = session;
    const items = frames.map(({ name, position }, index) =>
      button('frame', { 'aria-pressed': String(index === chosen), 'data-key': index },
        () => this.select(session, index, true),
        name, html('span', 'faint', {}, ` line ${position.line}`)));
    if (frames.length < depth) {
      items.push(button('link', { 'data-key': 'more' }, () => this.enqueue(session, async () => {
        frames.push(...await stepper.frames(frames.length, MORE_FRAMES));
        this.select(session, chosen, false);
      }), `${digits(depth - frames.length)} more`));
    }
    redraw(byId('step-stack'), items);
  }
}
