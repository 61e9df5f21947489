/* The page's side of the engine: it starts workers, gives each a job, and ends them.
 *
 * Checking and seeing have a worker each. So has every run and every stepper, and it ends with
 * them: that stops any loop, in the program or in the compiler, and gives back all its memory. */
import {
  type Diagnostic, type Ending, type Engine, EngineError, type Job, type OutputListener, type Pass,
  type Refusal, type Run, type Sight, type Start, type Stepper, type Stop, SLICE_MS,
} from './protocol.ts';
import type { Slice } from './service.ts';
import type { Call, Reply } from './worker.ts';

/** How long a job that has been overtaken may still run, before its worker is replaced. */
const PATIENCE_MS = 300;

export interface Addresses {
  /** Of pclc.wasm, and of worker.ts bundled as a classic script. */
  wasm: URL | string;
  worker: URL | string;
}

/** A worker, and the calls that wait for it. */
class Link {
  isClosed = false;
  private readonly worker: Worker;
  private readonly ready: Promise<void>;
  private readonly waiting: { resolve(result: unknown): void; reject(error: Error): void }[] = [];
  private ending = new EngineError('The job has been ended.');

  constructor(
    address: URL | string, module: Promise<WebAssembly.Module>, private onClose: () => void,
  ) {
    this.worker = new Worker(address);
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      const call = this.waiting.shift();
      if ('error' in data) call?.reject(new EngineError(data.error));
      else call?.resolve(data.result);
    };
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.close(new EngineError('pclc could not be started in a worker. Try again.'));
    };
    this.ready = module.then((compiled) => this.worker.postMessage(compiled))
      .catch((error: Error) => this.close(error));
  }

  call<Result>(method: Call['method'], ...args: unknown[]): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw this.ending;
      this.waiting.push({ resolve, reject });
      void this.ready.then(() => this.worker.postMessage({ method, args }));
    });
  }

  close(reason = this.ending): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.ending = reason;
    this.worker.terminate();
    for (const call of this.waiting.splice(0)) call.reject(reason);
    this.onClose();
  }
}

/** Hands out workers. One more is always warm, so that a run starts at once. */
class Pool {
  private module?: Promise<WebAssembly.Module>;
  private spare?: Link;
  private readonly links = new Set<Link>();

  constructor(private readonly addresses: Addresses) {}

  take(): Link {
    const link = this.spare?.isClosed === false ? this.spare : this.start();
    this.spare = this.start();
    return link;
  }

  close(): void {
    for (const link of this.links) link.close();
  }

  private start(): Link {
    this.module ??= this.load();
    const link: Link = new Link(this.addresses.worker, this.module, () => this.links.delete(link));
    this.links.add(link);
    return link;
  }

  private async load(): Promise<WebAssembly.Module> {
    try {
      const response = await fetch(this.addresses.wasm);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return await WebAssembly.compile(await response.arrayBuffer());
    } catch (error) {
      this.module = undefined;
      throw new EngineError(`pclc could not be loaded: ${(error as Error).message}`);
    }
  }
}

/** A worker for questions of which only the latest matters. At most one waits for its turn. */
class Latest<Answer> {
  private link?: Link;
  private turn: Promise<unknown> = Promise.resolve();
  private asked = 0;
  private cancel?: ReturnType<typeof setTimeout>;
  private isBusy = false;

  constructor(private readonly pool: Pool) {}

  ask(method: Call['method'], ...args: unknown[]): Promise<Answer | null> {
    const number = ++this.asked;
    if (this.isBusy) this.cancel ??= setTimeout(() => this.link?.close(), PATIENCE_MS);
    const answer = this.turn.then(() => this.answer(number, { method, args }));
    this.turn = answer.catch(() => undefined);
    return answer;
  }

  /** No question that is still waiting will be asked. */
  abandon(): void {
    this.asked++;
  }

  private async answer(number: number, { method, args }: Call): Promise<Answer | null> {
    if (number !== this.asked) return null;
    if (this.link?.isClosed !== false) this.link = this.pool.take();
    this.isBusy = true;
    try {
      const answer = await this.link.call<Answer>(method, ...args);
      return number === this.asked ? answer : null;
    } catch (error) {
      if (number === this.asked) throw error;
      return null;
    } finally {
      clearTimeout(this.cancel);
      this.cancel = undefined;
      this.isBusy = false;
    }
  }
}

/** Asks for slices until one has an end, or until `isPaused`. Output that floods fills a slice
 * before its time is up, and then the rest of that time is the page's. */
async function follow<End>(
  link: Link, method: 'run' | 'advance', onOutput: OutputListener, isPaused = () => false,
): Promise<End | undefined> {
  for (;;) {
    const due = performance.now() + SLICE_MS;
    const slice = await link.call<Slice<End>>(method);
    if (slice.output) await onOutput(slice.output);
    if (slice.end || (isPaused() && !slice.isBehind)) return slice.end;
    const rest = due - performance.now();
    if (rest > 0) await new Promise((resolve) => setTimeout(resolve, rest));
  }
}

/** Only these fields, since a caller's object may hold what cannot be sent to a worker. */
function copyOf({ source, encoding, name, options, input }: Job): Job {
  return { source, encoding, name, options, input };
}

function startRun(link: Link, job: Job, onOutput: OutputListener): Run {
  let stop = (): void => undefined;
  const stopped = new Promise<Ending>((resolve) => {
    stop = () => {
      resolve({ kind: 'stopped' });
      link.close();
    };
  });
  const ran = link.call<Refusal | null>('open', copyOf(job))
    .then(async (refusal) => refusal ?? (await follow<Ending>(link, 'run', onOutput))!);
  return { ending: Promise.race([stopped, ran]).finally(() => link.close()), stop };
}

function startStepper(link: Link, job: Job, onOutput: OutputListener): Stepper {
  let isPaused = false, isMoving = false;
  const started = link.call<Start | Refusal>('start', copyOf(job)).then((start) => {
    if (start.kind === 'refused') link.close(new EngineError(start.message));
    return start;
  });
  return {
    started,
    async move(motion, grain) {
      if (isMoving) throw new EngineError('The program is moving already.');
      isMoving = true;
      isPaused = false;
      try {
        await started;
        await link.call('begin', motion, grain);
        const stop = await follow<Stop>(link, 'advance', onOutput, () => isPaused);
        return stop ?? await link.call<Stop>('stop');
      } finally {
        isMoving = false;
      }
    },
    pause: () => void (isPaused = true),
    // If this fails, so will the next motion, whose promise can tell.
    setBreakpoints: (lines, rows = []) =>
      void link.call('ask', 'breakpoints', { lines, rows }).catch(() => undefined),
    frames: (start, count) => link.call('ask', 'frames', { start, count }),
    scopes: (frame) => link.call('ask', 'scopes', { frame }),
    elements: (ref, start, count) => link.call('ask', 'elements', { ref, start, count }),
    value: (ref) => link.call('ask', 'value', { ref }),
    heap: (start, count) => link.call('ask', 'heap', { start, count }),
    close: () => link.close(),
  };
}

export function createEngine(addresses: Addresses): Engine {
  const pool = new Pool(addresses);
  const checker = new Latest<Diagnostic[]>(pool), viewer = new Latest<Sight | Refusal>(pool);
  const question = <Answer>(ask: string, details = {}): Promise<Answer> => {
    const link = pool.take();
    return link.call<Answer>('question', ask, details).finally(() => link.close());
  };
  return {
    check: (source, encoding) => checker.ask('check', source, encoding),
    see: (program, configurations) => viewer.ask('see', copyOf(program), configurations),
    run: (job, onOutput) => startRun(pool.take(), job, onOutput),
    step: (job, onOutput) => startStepper(pool.take(), job, onOutput),
    passes: () => question<Pass[]>('passes'),
    explain: (code) => question<string | null>('explain', { code }),
    close() {
      checker.abandon();
      viewer.abandon();
      pool.close();
    },
  };
}
