/* What a worker does for the client. Each method returns soon: a program runs for a slice of time,
 * and the client asks for the next slice when the page has taken the output. So the client can
 * pause a program without shared memory, and output cannot pile up. */
import { encode } from './encoding.ts';
import { Exit, Instance } from './instance.ts';
import {
  type Counts, type Diagnostic, type Encoding, type Ending, type Frame, type Grain, type Job,
  type Motion, type Position, type Program, type Refusal, type RunTimeError, type Sight, type Start,
  type Stop, SLICE_MS,
} from './protocol.ts';

const LARGEST_PIECE = 64 << 10; // of output, in bytes
const FUEL = 20_000; // instructions between two looks at the clock
const LARGEST_IDLE_MEMORY = 128 << 20;
const FRAMES_OF_A_STOP = 50;
const RUN_TIME_STATUSES = [3, 4];

/** `end` comes with the last of the output. */
export interface Slice<End> {
  output: string;
  /** More output is waiting, so the program has not moved on. */
  isBehind: boolean;
  end?: End;
}

/** A name goes into messages, which must keep their lines. */
function nameOf(program: Program): string {
  return program.name?.replace(/\p{Cc}/gu, ' ').replace(/\p{Cs}/gu, '?') || 'program.pcl';
}

export class Service {
  private instance?: Instance;
  private name = '';
  private decoder = new TextDecoder();
  private reason: Stop['reason'] = 'paused';
  private failure?: { status: number; error: RunTimeError };

  constructor(private readonly module: WebAssembly.Module) {}

  /* ---- Questions, for which one instance serves again and again ---- */

  /** An instance that has trapped or grown large is dropped, and the next question gets another. */
  question<Answer>(ask: string, details: object = {}): Answer {
    const instance = this.instance ?? new Instance(this.module);
    this.instance = undefined;
    const answer = instance.ask<Answer>(ask, details);
    if (instance.size <= LARGEST_IDLE_MEMORY) this.instance = instance;
    const isRefusal = (answer as Refusal | null)?.kind === 'refused';
    return isRefusal ? { ...answer, message: instance.messages } : answer;
  }

  check(source: string, encoding?: Encoding): Diagnostic[] {
    return this.question<Diagnostic[]>('check', { source: encode(source, encoding) })
      .sort((a, b) => a.from - b.from);
  }

  see(program: Program, configurations: string[]): Sight | Refusal {
    const source = encode(program.source, program.encoding);
    return this.question('see', { source, name: nameOf(program), configurations });
  }

  /** The bytes of the module's memory. */
  memory(): number {
    return this.instance?.size ?? 0;
  }

  /* ---- One program, which has the service to itself ---- */

  ask<Answer>(ask: string, details: object = {}): Answer {
    return this.instance!.ask<Answer>(ask, details);
  }

  open(job: Job): Refusal | null {
    const { encoding, options = '', input = '' } = job;
    const source = encode(job.source, encoding);
    const bytes = typeof input === 'string' ? encode(input, encoding) : input;
    this.decoder = new TextDecoder(encoding, { ignoreBOM: true });
    this.instance = new Instance(this.module, bytes);
    this.name = nameOf(job);
    const refusal = this.ask<Refusal | null>('open', { source, name: this.name, options });
    return refusal && { ...refusal, message: this.instance.messages };
  }

  run(): Slice<Ending> {
    const step = (): Stop['reason'] => this.ask('run', { fuel: FUEL }) ? 'finished' : 'paused';
    return this.slice(step, () => {
      const counts = this.ask<Counts>('counts');
      return this.failure
        ? { kind: 'failed', counts, ...this.failure }
        : { kind: 'finished', status: 0, counts };
    });
  }

  start(job: Job): Start | Refusal {
    const refusal = this.open(job);
    if (refusal) return refusal;
    this.attempt(() => this.ask<null>('start') ?? 'step');
    return { ...this.ask<Start>('listing'), kind: 'started', stop: this.stop() };
  }

  begin(motion: Motion, grain: Grain): void {
    if (this.reason === 'finished' || this.reason === 'failed') return;
    this.ask('begin', { motion, grain });
    this.reason = 'paused';
  }

  advance(): Slice<Stop> {
    return this.slice(() => this.ask('advance', { fuel: FUEL }), () => this.stop());
  }

  stop(): Stop {
    return {
      reason: this.reason,
      ...this.failure && { error: this.failure.error },
      frames: this.ask<Frame[]>('frames', { start: 0, count: FRAMES_OF_A_STOP }),
      ...this.ask<Pick<Stop, 'depth' | 'heapBlocks'>>('sizes'),
      counts: this.ask<Counts>('counts'),
    };
  }

  private slice<End>(step: () => Stop['reason'], describe: () => End): Slice<End> {
    const instance = this.instance!;
    const deadline = performance.now() + SLICE_MS;
    while (this.reason === 'paused' && instance.outputSize < LARGEST_PIECE) {
      this.attempt(step);
      if (performance.now() >= deadline) break;
    }
    let output = '', size = 0, count = 0;
    for (const bytes of instance.output) {
      if (count > 0 && size + bytes.length > LARGEST_PIECE) break;
      output += this.decoder.decode(bytes, { stream: true });
      size += bytes.length;
      count++;
    }
    instance.output.splice(0, count);
    instance.outputSize -= size;
    const isBehind = instance.outputSize > 0;
    if (isBehind || this.reason === 'paused') return { output, isBehind };
    if (this.reason === 'finished' || this.reason === 'failed') output += this.decoder.decode();
    return { output, isBehind, end: describe() };
  }

  private attempt(step: () => Stop['reason']): void {
    try {
      this.reason = step();
    } catch (error) {
      if (!(error instanceof Exit && RUN_TIME_STATUSES.includes(error.status))) throw error;
      this.reason = 'failed';
      this.failure = { status: error.status, error: this.readReport(error.report) };
    }
  }

  /** runtime/failure.c writes the first line, and runtime/callers.c the others. */
  private readReport(report: string): RunTimeError {
    const error: RunTimeError = { message: '', callers: [], report };
    for (const text of report.trimEnd().split('\n')) {
      const [, line, column, kind, message] =
        /^(?::(\d+):(\d+))?: ([a-z ]+): (.*)/s.exec(text.slice(this.name.length)) ?? [];
      const position = line && this.ask<Position>('position', { line: +line, column: +column });
      const [, name, repeats] = /^called from '(.*)'(?: (\d+) more)?/.exec(message) ?? [];
      if (kind !== 'note') Object.assign(error, { message }, position && { position });
      else if (repeats) error.callers.at(-1)!.repeats = +repeats;
      else if (position) error.callers.push({ name, position, repeats: 0 });
    }
    return error;
  }
}
