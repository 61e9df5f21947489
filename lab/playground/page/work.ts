/* What the user has made, and how they look at it. Storage and links hold these two, so whatever
 * comes back from there is read with care. */
import { fitsWindows1253 } from '../engine/encoding';
import type { Encoding } from '../engine/protocol';

export interface Program {
  name: string;
  /** Its lines end in "\n", whatever its file had. */
  source: string;
  input: string;
  /** How its file was written, and will be again. */
  hasCrLf: boolean;
  hasByteOrderMark: boolean;
  isWindows1253: boolean;
}

export const VIEWS = ['run', 'see', 'step', 'compare'] as const;
export type ViewName = (typeof VIEWS)[number];

export interface Settings {
  view: ViewName;
  /** As on the command line. `seeBeside` is empty unless See has two configurations. */
  options: Record<'run' | 'see' | 'seeBeside' | 'step' | 'first' | 'second', string>;
  stepsByQuadruple: boolean;
  /** Lines of the source. */
  breakpoints: number[];
  /** The viewer's own record of subprogram, pass and panes. */
  viewer: Record<string, string>;
}

export interface Work {
  program: Program;
  settings: Settings;
}

/** Its message is a sentence for the user. */
export class Trouble extends Error {}

/** The most that a file or a link may hold. A browser stores little more. */
export const MOST_MEGABYTES = 2;
export const MOST_BYTES = MOST_MEGABYTES * 1024 * 1024;

export function newProgram(name: string, source: string, input = ''): Program {
  return { name, source, input, hasCrLf: false, hasByteOrderMark: false, isWindows1253: false };
}

/** That of its file, as long as that has all the letters which have been typed since. */
export function encodingOf({ source, input, isWindows1253 }: Program): Encoding {
  return isWindows1253 && fitsWindows1253(source + input) ? 'windows-1253' : 'utf-8';
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? { ...value } : {};
}

/** `defaults`, with each field replaced that `value` has with the same type. */
function overlay<T extends object>(defaults: T, value: unknown): T {
  const fields = fieldsOf(value);
  return Object.fromEntries(Object.entries(defaults).map(([key, usual]) =>
    [key, typeof fields[key] === typeof usual ? fields[key] : usual])) as T;
}

export function readProgram(value: unknown): Program | undefined {
  if (typeof fieldsOf(value).source !== 'string') return undefined;
  return overlay(newProgram('program.pcl', ''), value);
}

/** What is missing or senseless takes its default. */
export function readSettings(value: unknown): Settings {
  const { view, options, stepsByQuadruple, breakpoints, viewer } = fieldsOf(value);
  // A subprogram that is inlined everywhere would have no assembly to see.
  const usual = {
    run: '-O0', see: '-O2 -fno-inline', seeBeside: '', step: '-O0', first: '-O0', second: '-O2',
  };
  return {
    view: VIEWS.find((name) => name === view) ?? 'run',
    options: overlay(usual, options),
    stepsByQuadruple: stepsByQuadruple === true,
    breakpoints: Array.isArray(breakpoints) ? breakpoints.filter(Number.isInteger) as number[] : [],
    viewer: Object.fromEntries(Object.entries(fieldsOf(viewer))
      .filter((entry): entry is [string, string] => typeof entry[1] === 'string')),
  };
}
