/* Run: the program's output as it comes, and how it ended. */
import type { Ending, Run } from '../engine/protocol';
import { button, byId, counted, messageOf, onClick, say, setAvailable } from './dom';
import { markLines, revealLine } from './marks';
import { Output } from './output';
import {
  addOptions, describeError, describeRefusal, jobOf, type Change, type View, type Workbench,
} from './view';

export class RunView implements View {
  private readonly output = new Output(byId('run-output'), byId('run-output-note'));
  private readonly status = byId('run-status');
  private readonly fillOptions: () => void;
  private run?: Run;
  private isShown = false;

  constructor(private readonly bench: Workbench, private readonly stepToError: () => void) {
    this.fillOptions = addOptions(bench, 'run', 'Run', () => undefined);
    onClick('run-start', () => this.act());
    onClick('run-stop', () => this.run?.stop());
  }

  show(): void {
    this.isShown = true;
  }

  hide(): void {
    this.isShown = false;
  }

  changed(what: Change): void {
    if (what !== 'all') return;
    this.run?.stop();
    this.setRun(undefined);
    this.output.clear();
    this.fillOptions();
    say(this.status, 'plain', 'Press Run, and the output appears above.');
  }

  act(): void {
    void this.start();
  }

  private setRun(run: Run | undefined): void {
    this.run = run;
    setAvailable(byId('run-stop'), run !== undefined);
    byId('run-tab').classList.toggle('busy', run !== undefined);
  }

  private async start(): Promise<void> {
    const { bench, output } = this;
    this.run?.stop();
    output.clear();
    markLines(bench.editor, []);
    say(this.status, 'plain', 'Running…');
    const job = jobOf(bench, bench.work.settings.options.run);
    const run = bench.engine.run(job, (text) => {
      if (this.run === run) output.write(text);
    });
    this.setRun(run);
    const ending = await run.ending.catch(messageOf);
    if (this.run !== run) return;
    this.setRun(undefined);
    output.flush();
    if (typeof ending === 'string') say(this.status, 'bad', ending);
    else this.report(ending, job.source === bench.work.program.source);
  }

  private report(ending: Ending, isSourceSame: boolean): void {
    const { bench, status } = this;
    if (ending.kind === 'stopped') {
      say(status, 'plain', 'Stopped.');
    } else if (ending.kind === 'refused') {
      say(status, 'bad', describeRefusal(ending));
    } else if (ending.kind === 'finished') {
      say(status, 'good', `Finished after ${counted(ending.counts.quads, 'quadruple')} and ` +
        `${counted(ending.counts.boundsChecks, 'bounds check')}.`);
    } else {
      say(status, 'bad', button('aside', {}, this.stepToError, 'Look at it in Step'),
        ...describeError(bench, ending.error));
      // A stack overflow has no place but that of its last call.
      const line = (ending.error.position ?? ending.error.callers.at(0)?.position)?.line;
      if (!line || !isSourceSame || !this.isShown) return;
      markLines(bench.editor, [line], 'failed');
      revealLine(bench.editor, line);
    }
  }
}
