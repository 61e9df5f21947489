/* What Run, See, Step and Compare have in common. */
import type { EditorView } from '@codemirror/view';
import type { Engine, Job, Position, Refusal, RunTimeError } from '../engine/protocol';
import { button, byId, counted, html } from './dom';
import { goTo } from './editor';
import { OptionsField } from './options';
import { encodingOf, type Settings, type ViewName, type Work } from './work';

/** The page, as a view sees it. */
export interface Workbench {
  readonly engine: Engine;
  readonly editor: EditorView;
  readonly work: Work;
  /** To be called after a change to `work.settings`. */
  keep(): void;
  showView(name: ViewName): void;
}

/** 'all' is another program, perhaps with other settings. */
export type Change = 'source' | 'input' | 'all';

export interface View {
  show(): void;
  hide(): void;
  /** Comes whether or not the view is shown. */
  changed(what: Change): void;
  /** Its main action, for Ctrl+Enter. */
  act(): void;
}

export function jobOf({ work: { program } }: Workbench, options: string): Job {
  const { name, source, input } = program;
  return { name, source, input, options, encoding: encodingOf(program) };
}

type OptionsKey = keyof Settings['options'];

/** Puts a field for `settings.options[key]` into the element "KEY-options". The result fills the
 * field from the settings. */
export function addOptions(bench: Workbench, key: OptionsKey, label: string, onChange: () => void) {
  // Only See makes assembly. The interpreter takes no switches of the back end.
  const passes = async () => (await bench.engine.passes())
    .filter(({ isOfBackEnd }) => !isOfBackEnd || key === 'see' || key === 'seeBeside');
  const field = new OptionsField(byId(`${key}-options`), label, passes, (options) => {
    bench.work.settings.options[key] = options;
    bench.keep();
    onChange();
  });
  return () => { field.value = bench.work.settings.options[key]; };
}

export function describeRefusal({ cause, message }: Refusal): string {
  // The list of problems has the others.
  const first = /^.*\berror: .*/m.exec(message)?.[0] ?? message.trim();
  return cause === 'options' ? message.trim() : `The program does not compile. ${first}`;
}

export function describeError({ editor }: Workbench, error: RunTimeError): (Node | string)[] {
  const place = ({ line, offset }: Position) =>
    button('link', {}, () => goTo(editor, { from: offset, to: offset }), `line ${line}`);
  return [
    html('b', '', {}, 'Run-time error', error.position ? [' at ', place(error.position)] : ''),
    `: ${error.message}`,
    ...error.callers.map(({ name, position, repeats }) => html('div', 'faint', {},
      `called by ${name} at `, place(position),
      repeats ? `, and ${counted(repeats, 'more time')} from there` : '')),
  ];
}
