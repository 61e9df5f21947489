/* What the page can ask of pclc. `createEngine` of client.ts gives an Engine.
 *
 * All work happens in workers, so no call holds up the page, and no job waits for one of another
 * kind. A mistake in the program or the options is part of an answer. A promise is rejected only
 * with an EngineError: pclc could not be loaded, or has met a limit of the browser. The next call
 * starts afresh. */

export interface Engine {
  /** Null if a later check has overtaken this one. */
  check(source: string, encoding?: Encoding): Promise<Diagnostic[] | null>;

  /** Each configuration is a string of options, such as "-O2 -fno-inline". Null if a later call
   * has overtaken this one. */
  see(program: Program, configurations: string[]): Promise<Sight | Refusal | null>;

  /** Several may run at once. */
  run(job: Job, onOutput: OutputListener): Run;

  /** The program waits before its first statement. */
  step(job: Job, onOutput: OutputListener): Stepper;

  /** The passes, in the order of `pclc passes`. */
  passes(): Promise<Pass[]>;

  /** What `pclc explain` prints about a diagnostic's code, or null if there is no such code. */
  explain(code: string): Promise<string | null>;

  /** Ends every job and worker. */
  close(): void;
}

/** Its message is a sentence for the user. */
export class EngineError extends Error {}

export type Encoding = 'utf-8' | 'windows-1253';

export interface Program {
  source: string;
  /** In which pclc gets the source and the input, and the output is read. UTF-8 by default. */
  encoding?: Encoding;
  /** For messages; "program.pcl" by default. */
  name?: string;
}

export interface Job extends Program {
  /** As on the command line: "-O2 -fno-inline". */
  options?: string;
  /** All of standard input. */
  input?: string | Uint8Array;
}

export interface Pass {
  name: string;
  summary: string;
  /** Those at which it runs: 0 to 3, and 4, 5 and 6 for -Os, -Og and -Ofast. */
  levels: number[];
  /** It changes only the assembly, so a run refuses its -f options. */
  isOfBackEnd: boolean;
}

/** pclc did not take the program or the options, and `message` is what it printed. */
export interface Refusal {
  kind: 'refused';
  cause: 'program' | 'options';
  message: string;
}

/* ---- Checking ---- */

/** Indices into the source string as it was given, so in units of UTF-16. It may be empty. */
export interface Range {
  from: number;
  to: number;
}

export interface Diagnostic extends Range {
  severity: 'error' | 'warning';
  /** Such as "E204". */
  code: string;
  message: string;
  notes: { message: string; range?: Range }[];
  mend?: Mend;
}

/** The edits do not overlap, and all refer to the source that was checked. */
export interface Mend {
  title: string;
  edits: (Range & { insert: string })[];
}

/* ---- Seeing ---- */

export interface Sight {
  kind: 'seen';
  /** The data of `pclc explore`'s page. Each graph has its `dot` text and no `layout`. */
  page: unknown;
}

/* ---- Running ---- */

export const SLICE_MS = 30;

/** Gets standard output in pieces, at most one for each SLICE_MS. The program waits until the
 * listener has returned and its promise, if any, is settled, so a flood cannot pile up. */
export type OutputListener = (text: string) => void | Promise<void>;

/** As in pclc's messages, from 1 and in characters. `offset` is an index into the source string. */
export interface Position {
  line: number;
  column: number;
  offset: number;
}

/** Those of `pclc run --interpret --stats`. They are the same on every machine. */
export interface Counts {
  quads: number;
  boundsChecks: number;
  loads: number;
  stores: number;
  branches: number;
  calls: number;
}

export interface RunTimeError {
  /** Such as "division by zero". */
  message: string;
  /** A stack overflow has none. */
  position?: Position;
  /** From the innermost outwards. `repeats` further calls came from the same place. */
  callers: { name: string; position: Position; repeats: number }[];
  /** All of the above, as pclc prints it. */
  report: string;
}

export type Ending =
  | { kind: 'finished'; status: 0; counts: Counts }
  | { kind: 'failed'; status: number; counts: Counts; error: RunTimeError }
  | { kind: 'stopped' }
  | Refusal;

export interface Run {
  /** Comes after the last piece of output. */
  ending: Promise<Ending>;
  /** Takes effect at once, whatever the program or the compiler is doing. */
  stop(): void;
}

/* ---- Stepping ---- */

/** Every motion also ends at a breakpoint, at an error and at the end of the program. */
export type Motion = 'into' | 'over' | 'out' | 'continue';
export type Grain = 'line' | 'quadruple';

/** After `close`, what is still awaited is rejected. */
export interface Stepper {
  started: Promise<Start | Refusal>;

  /** One at a time. Once the program has finished or failed, it gives the last stop again. */
  move(motion: Motion, grain: Grain): Promise<Stop>;
  /** Ends the motion that is under way, whose promise then gives the stop. */
  pause(): void;
  /** Replaces all breakpoints, also during a motion. `rows` are indices into the listing. */
  setBreakpoints(lines: number[], rows?: number[]): void;

  /** Frame 0 is the innermost. */
  frames(start: number, count: number): Promise<Frame[]>;
  /** The frame's own variables first, then those of each subprogram around it. */
  scopes(frame: number): Promise<Scope[]>;
  /** At most 1,000 at a time. */
  elements(array: Ref, start: number, count: number): Promise<Value[]>;
  /** Null if that object's life has ended. */
  value(place: Ref): Promise<Value | null>;
  /** The blocks that `new` made and that are not disposed of, the oldest first. */
  heap(start: number, count: number): Promise<HeapBlock[]>;

  close(): void;
}

export interface Start {
  kind: 'started';
  /** The quadruples that run. */
  listing: Row[];
  /** The lines at which a breakpoint can take effect, in order. */
  breakableLines: number[];
  /** Passes lose track of PCL's variables. After any, only the quadruples' own are shown. */
  isOptimised: boolean;
  stop: Stop;
}

export interface Row {
  kind: 'unit' | 'label' | 'quadruple';
  text: string;
  /** In the source, or 0. */
  line: number;
}

export interface Stop {
  /** After 'failed' the state is that at the error, and can still be looked at. */
  reason: 'step' | 'breakpoint' | 'paused' | 'finished' | 'failed';
  error?: RunTimeError;
  /** The innermost 50 at most. The first is at what runs next, or at what has failed. After
   * 'finished' it is the main program, at its end. There is none if memory ran out at the start. */
  frames: Frame[];
  /** How many frames and heap blocks there are in all. */
  depth: number;
  heapBlocks: number;
  counts: Counts;
}

export interface Frame {
  name: string;
  position: Position;
  /** An index into the listing. */
  row: number;
}

export interface Scope {
  /** 'temporaries' are the variables of the quadruples that have no name in PCL. */
  kind: 'local' | 'enclosing' | 'global' | 'temporaries';
  /** Of the subprogram or program that declares the variables. */
  name: string;
  variables: Variable[];
}

export interface Variable {
  name: string;
  role: 'variable' | 'parameter' | 'var parameter' | 'result';
  value: Value;
}

/** Names a place in memory, and stays the same from one stop to the next. */
export type Ref = string;

/** `type` is as PCL writes it. `text` fits on a line: 42, 'a', "a string", [1, 2, 3, …], nil,
 * → #3, → a[2], dangling (disposed of at line 12). */
export type Value = { type: string; text: string } & (
  | { kind: 'scalar' }
  | { kind: 'array'; length: number; ref: Ref }
  | { kind: 'nil' }
  | { kind: 'pointer'; target: Ref; block?: number }
  | { kind: 'dangling'; endedAt: Position }
);

export interface HeapBlock {
  /** 1 for the first that the program made. A pointer into it has this as its `block`. */
  number: number;
  madeAt: Position;
  value: Value;
}
