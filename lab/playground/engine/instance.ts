/* One instance of pclc's WebAssembly module, with its three standard streams. */
import { ConsoleStdout, File, OpenFile, WASI, WASIProcExit } from '@bjorn3/browser_wasi_shim';
import { Jansson, type Memory } from './jansson.ts';
import { EngineError } from './protocol.ts';

interface Exports extends Memory {
  answer(request: number): number;
  forget(): void;
}

/** pclc has exited in the middle of a request, as it does at a run-time error. */
export class Exit extends EngineError {
  constructor(readonly status: number, readonly report: string) {
    super(report.trim().split('\n').at(-1));
  }
}

/** Chromium and Safari throw a RangeError for that, and Firefox an InternalError. */
function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack|too much recursion/i.test(error.message);
}

export class Instance {
  /** What the program has written and nobody has taken yet. */
  readonly output: Uint8Array[] = [];
  outputSize = 0;
  private errors = '';
  private readonly exports: Exports;
  private readonly jansson = new Jansson(() => this.exports);

  /** The environment is empty. So without PCL_CPU the interpreter allows the longest vectors, as it
   * does on every real machine. */
  constructor(module: WebAssembly.Module, input: Uint8Array = new Uint8Array()) {
    const decoder = new TextDecoder();
    const wasi = new WASI([], [], [
      new OpenFile(new File(input)),
      new ConsoleStdout((bytes) => {
        this.output.push(bytes);
        this.outputSize += bytes.length;
      }),
      new ConsoleStdout((bytes) => this.errors += decoder.decode(bytes, { stream: true })),
    ], { debug: false });
    const imports = { wasi_snapshot_preview1: wasi.wasiImport, env: this.jansson.imports() };
    this.exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    wasi.initialize({ exports: this.exports });
  }

  /** In bytes. A WebAssembly memory never shrinks. */
  get size(): number {
    return this.exports.memory.buffer.byteLength;
  }

  /** What the latest request wrote on standard error. */
  get messages(): string {
    return this.errors;
  }

  /** engine.c has the requests. After any error but an Exit, the instance is of no further use. */
  ask<Answer>(ask: string, details: object = {}): Answer {
    this.errors = '';
    try {
      const answer = this.exports.answer(this.jansson.handleOf({ ask, ...details }));
      this.exports.forget();
      return (this.jansson.valueOf(answer) ?? null) as Answer;
    } catch (error) {
      throw this.explain(error);
    } finally {
      this.jansson.forget();
    }
  }

  private explain(error: unknown): EngineError {
    if (error instanceof WASIProcExit) return new Exit(error.code, this.errors);
    if (isStackOverflow(error)) {
      return new EngineError('The program is nested too deeply for this browser\'s stack. ' +
        'An installed pclc takes 10,000 levels.');
    }
    const reason = /.*(internal error|Assertion).*/.exec(this.errors)?.[0] ?? String(error);
    return new EngineError(`pclc has crashed, which is a bug in pclc: ${reason}`);
  }
}
