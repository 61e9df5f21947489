/* Starting the page, and its ways in and out: examples, files, links and keys. */
import { createEngine } from '../engine/client';
import { byId, messageOf, onClick } from './dom';
import { readFile, saveFile } from './files';
import { notify, startSplitter, startTabs, startTheme } from './frame';
import { Library } from './library';
import { readLink, writeLink } from './link';
import { Playground } from './playground';
import { examples, urlOf, workerScript, type Example } from './site';
import { Store, sheetOf, storeTheme, storedTheme, type Sheet } from './store';
import { newProgram } from './work';

const FIRST_EXAMPLE = 'sort.pcl';
const BLANK = 'program untitled;\nbegin\n  \nend.\n';
/** Mail and chat programs cut longer ones. */
const SAFE_LINK_LENGTH = 8000;

function complain(error: unknown): void {
  notify(messageOf(error), 'bad');
}

function exampleSheet({ name, source, input }: Example): Sheet {
  return { program: newProgram(name, source, input), isEdited: false };
}

function startLibrary(page: Playground, store: Store): void {
  const library = new Library(store, {
    currentId: () => page.sheet.entry?.id,
    openEntry: (entry) => page.open(sheetOf(entry)),
    openExample(example) {
      // The example of a pass names the level at which to watch it.
      const [, pass, level] = /^(\S+) at (-O\w+):/.exec(example.summary) ?? [];
      if (!pass) return page.open(exampleSheet(example));
      const { settings } = page.work;
      page.open(exampleSheet(example), {
        ...settings, view: 'see', breakpoints: [], viewer: { step: pass },
        options: { ...settings.options, see: `${level} -f${pass}`, seeBeside: '' },
      });
    },
    onRemove: () => page.save(),
  });
  onClick('programs', () => {
    page.save();
    library.open();
  });
  onClick('new', () => {
    page.open({ program: newProgram('untitled.pcl', BLANK), isEdited: false });
    page.editor.dispatch({ selection: { anchor: BLANK.indexOf('\nend') } });
    page.editor.focus();
  });
}

/** A file NAME.input is the input, as in the folders of tests: of NAME.pcl, or else of the only
 * program. Any other file is a program. */
async function openFiles(page: Playground, files: File[]): Promise<void> {
  const isInput = (file: File) => /\.input$/i.test(file.name);
  const stem = (file: File) => file.name.replace(/\.[^.]*$/, '');
  const programs = files.filter((file) => !isInput(file));
  const inputs = files.filter(isInput);
  for (const file of programs.length > 0 ? programs : inputs) {
    const program = isInput(file) ? { ...page.work.program } : await readFile(file);
    const input = inputs.find((other) => stem(other) === stem(file)) ??
      (programs.length === 1 ? inputs.at(0) : undefined);
    if (input) program.input = (await readFile(input)).source;
    page.adopt(program);
    if (program.isWindows1253 && !isInput(file)) {
      notify(`${file.name} is not UTF-8, so it is read, run and saved as Windows-1253.`);
    }
  }
}

function startFiles(page: Playground): void {
  const chooser = byId<HTMLInputElement>('file');
  onClick('open', () => chooser.click());
  onClick('save', () => saveFile(page.work.program));
  chooser.addEventListener('change', () => {
    openFiles(page, Array.from(chooser.files ?? [])).catch(complain);
    chooser.value = '';
  });
  addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFiles(page, Array.from(event.dataTransfer.files)).catch(complain);
  });
}

async function share(page: Playground): Promise<void> {
  const field = byId<HTMLInputElement>('link');
  field.value = new URL(await writeLink(page.work), location.href).href;
  byId('link-length').hidden = field.value.length <= SAFE_LINK_LENGTH;
  byId('link-status').textContent = '';
  byId<HTMLDialogElement>('sharing').showModal();
  field.select();
}

async function copyLink(): Promise<void> {
  const field = byId<HTMLInputElement>('link');
  try {
    await navigator.clipboard.writeText(field.value);
    byId('link-status').textContent = 'Copied.';
  } catch {
    byId('link-status').textContent = 'The browser does not allow that. Copy the marked text.';
    field.select();
  }
}

/** The fragment is then taken off the address, or a reload would undo what was done since. */
async function followLink(page: Playground): Promise<void> {
  const { hash, pathname, search } = location;
  if (!hash) return;
  try {
    const { program, settings } = await readLink(hash);
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    page.adopt(program, settings);
  } finally {
    history.replaceState(history.state, '', pathname + search);
    page.save();
  }
}

function startLinks(page: Playground, store: Store): void {
  onClick('share', () => share(page).catch(complain));
  onClick('link-copy', copyLink);
  addEventListener('hashchange', () => void followLink(page).catch(complain));
  // A link that is pasted into this tab makes an entry in its history, so Back must undo it.
  addEventListener('popstate', () => {
    const { sheet, settings } = store.recallFromHistory();
    if (sheet && !location.hash) page.open(sheet, settings);
  });
}

function startKeys(page: Playground): void {
  const view = () => page.work.settings.view;
  const step = (motion: 'into' | 'over' | 'out') => () => {
    if (view() === 'step') page.views.step.move(motion);
    else page.showView('step');
  };
  const keys: Record<string, (() => void) | undefined> = {
    'Mod-Enter': () => page.views[view()].act(),
    'Mod-KeyS': () => byId('save').click(),
    'Mod-KeyO': () => byId('open').click(),
    F7: step('into'),
    F8: step('over'),
    'Shift-F8': step('out'),
  };
  addEventListener('keydown', (event) => {
    const { ctrlKey, metaKey, altKey, shiftKey, key, code } = event;
    const held = [(ctrlKey || metaKey) && 'Mod-', altKey && 'Alt-', shiftKey && 'Shift-'];
    // A Latin letter counts as itself. On a Greek keyboard the key's place does.
    const name = /^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : key === 'Enter' ? key : code;
    const action = keys[held.filter(Boolean).join('') + name];
    if (!action || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    action();
  });
}

function startSaving(page: Playground, store: Store): void {
  document.addEventListener('visibilitychange', () => page.save());
  addEventListener('blur', () => page.save());
  addEventListener('pagehide', () => page.save());
  addEventListener('beforeunload', (event) => {
    page.save();
    if (store.isAtRisk) event.preventDefault();
  });
}

async function start(): Promise<void> {
  const worker = await workerScript('engine.js');
  const engine = createEngine({ wasm: urlOf('pclc.wasm'), worker });
  const store = new Store();
  const { sheet, settings } = store.recall();
  const first = examples.find(({ name }) => name === FIRST_EXAMPLE) ?? examples[0];
  byId('workbench').hidden = byId('menu').hidden = false;
  const page = new Playground(engine, store, sheet ?? exampleSheet(first), settings);
  startTabs((name) => page.showView(name));
  startSplitter();
  startLibrary(page, store);
  startFiles(page);
  startLinks(page, store);
  startKeys(page);
  startSaving(page, store);
  await followLink(page).catch(complain);
  byId('loading').remove();
}

startTheme(storedTheme(), storeTheme);
onClick('help', () => byId<HTMLDialogElement>('guide').showModal());

if (location.protocol === 'file:') {
  byId('loading').replaceChildren(byId<HTMLTemplateElement>('needs-server').content);
} else {
  start().catch((error) => {
    byId('loading').textContent = `The playground could not start: ${messageOf(error)}.`;
  });
}
