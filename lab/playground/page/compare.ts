/* Compare: the program runs under two configurations, and each run is counted exactly. */
import type { Counts, Ending, Run } from '../engine/protocol';
import { Agreement } from './agreement';
import {
  byId, counted, debounced, digits, html, messageOf, onClick, say, setAvailable,
} from './dom';
import { addOptions, describeRefusal, jobOf, type Change, type View, type Workbench } from './view';

const ROWS: [keyof Counts, string][] = [
  ['quads', 'Quadruples'], ['boundsChecks', 'Bounds checks'], ['loads', 'Loads'],
  ['stores', 'Stores'], ['branches', 'Branches'], ['calls', 'Calls'],
];
const SIDES = ['A', 'B'];
const TYPING_PAUSE = 400;

type Counted = Extract<Ending, { counts: Counts }>;

function describeChange(before: number, after: number): string {
  if (before === after) return 'same';
  const sign = after < before ? '−' : '+';
  const amount = Math.abs(after - before);
  const share = before > 0 ? ` (${sign}${(100 * amount / before).toFixed(1)}%)` : '';
  return `${sign}${digits(amount)}${share}`;
}

function countsTable(options: string[], endings: Counted[]): HTMLElement {
  const heads = ['Executed', ...SIDES.map((side, i) => `${side}: ${options[i]}`), 'From A to B'];
  return html('table', 'counts', {},
    html('thead', '', {}, html('tr', '', {},
      heads.map((head) => html('th', '', { scope: 'col' }, head)))),
    html('tbody', '', {}, ROWS.map(([key, title]) => {
      const [a, b] = endings.map(({ counts }) => counts[key]);
      const bars = [a, b].map((count, side) => html('span', `bar side-${side}`,
        { style: `width: ${100 * count / Math.max(a, b, 1)}%` }));
      return html('tr', '', {}, html('th', '', { scope: 'row' }, title, bars),
        [a, b].map((count) => html('td', '', {}, digits(count))),
        html('td', b < a ? 'fewer' : b > a ? 'more' : 'faint', {}, describeChange(a, b)));
    })));
}

function describeEnd(ending: Counted): string {
  if (ending.kind === 'finished') return 'finished';
  const { position, message } = ending.error;
  return `failed${position ? ` at line ${position.line}` : ''}: ${message}`;
}

function bothSides(texts: string[]): HTMLElement[] {
  return texts.map((text, i) =>
    html('div', 'faint', {}, `${SIDES[i]}: `, html('code', '', {}, text)));
}

export class CompareView implements View {
  private readonly status = byId('compare-status');
  private readonly results = byId('compare-results');
  private readonly fillOptions: (() => void)[];
  private readonly refreshSoon = debounced(TYPING_PAUSE, () => this.refresh());
  private runs: Run[] = [];
  private isShown = false;
  private isStale = true;

  constructor(private readonly bench: Workbench, seeBoth: () => void) {
    this.fillOptions = (['first', 'second'] as const).map((key, side) =>
      addOptions(bench, key, SIDES[side], () => this.changed('source')));
    onClick('compare-start', () => this.act());
    onClick('compare-stop', () => this.runs.forEach((run) => run.stop()));
    onClick('compare-see', seeBoth);
  }

  show(): void {
    this.isShown = true;
    this.refresh();
  }

  hide(): void {
    this.isShown = false;
    if (this.runs.length > 0) this.changed('source');
  }

  changed(what: Change): void {
    if (what === 'all') this.fillOptions.forEach((fill) => fill());
    this.setRuns([]);
    this.isStale = true;
    this.results.replaceChildren();
    say(this.status, 'plain', 'Running both…');
    this.refreshSoon();
  }

  act(): void {
    this.changed('source');
    this.refresh();
  }

  private refresh(): void {
    if (this.isShown && this.isStale) void this.compare();
  }

  private setRuns(runs: Run[]): void {
    this.runs.forEach((run) => run.stop());
    this.runs = runs;
    setAvailable(byId('compare-stop'), runs.length > 0);
    byId('compare-tab').classList.toggle('busy', runs.length > 0);
  }

  private async compare(): Promise<void> {
    const { bench, status } = this;
    this.isStale = false;
    const options = [bench.work.settings.options.first, bench.work.settings.options.second];
    const agreement = new Agreement();
    const runs = options.map((text, side) =>
      bench.engine.run(jobOf(bench, text), (output) => agreement.add(side, output)));
    this.setRuns(runs);
    const endings = await Promise.all(runs.map(async (run, side) => {
      const ending = await run.ending;
      agreement.end(side);
      if (ending.kind === 'refused') runs[1 - side].stop();
      return ending;
    })).catch(messageOf);
    if (this.runs !== runs) return;
    this.setRuns([]);
    if (typeof endings === 'string') return say(status, 'bad', endings);
    const refusal = endings.find((ending) => ending.kind === 'refused');
    if (refusal) return say(status, 'bad', describeRefusal(refusal));
    if (!endings.every((ending) => 'counts' in ending)) return say(status, 'plain', 'Stopped.');
    this.results.replaceChildren(countsTable(options, endings));
    this.judge(agreement, endings.map(describeEnd));
  }

  private judge({ difference, length }: Agreement, ends: string[]): void {
    const endAlike = ends[0] === ends[1];
    const verdict = difference
      ? [html('b', '', {}, `The outputs differ, first on line ${digits(difference.line)}.`),
        ...bothSides(difference.texts.map((text) => JSON.stringify(text)))]
      : [html('b', '', {}, 'The outputs agree'), `, in all ${counted(length, 'character')}. `];
    if (!endAlike) verdict.push(html('b', '', {}, 'The runs end differently.'), ...bothSides(ends));
    else if (ends[0] !== 'finished') verdict.push(`Both runs ${ends[0]}`);
    say(this.status, difference || !endAlike ? 'bad' : 'good', ...verdict);
  }
}
