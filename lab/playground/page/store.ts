/* Keeping work in the browser, so that neither a reload nor another tab can lose any.
 *
 *     localStorage    pclc:program:ID   each of the user's programs
 *                     pclc:latest       where a new tab starts
 *                     pclc:theme        light or dark, if the user has chosen
 *     sessionStorage  pclc:tab          what this tab shows
 *     history.state                     what it showed at that entry, for Back and Forward
 *
 * A tab writes over a program only if that is still as the tab last saw it, and otherwise makes a
 * copy. Programs that localStorage refuses go into the tab's record. If sessionStorage refuses too,
 * that record goes into the tab's history, which also outlasts a reload. */
import type { Theme } from './frame';
import { fieldsOf, readProgram, readSettings, type Program, type Settings } from './work';

const VERSION = 1;
const PROGRAM = 'pclc:program:';
const LATEST = 'pclc:latest';
const THEME = 'pclc:theme';
const TAB = 'pclc:tab';

export interface Entry {
  id: string;
  /** Milliseconds since 1970. It differs from one saved state to the next. */
  savedAt: number;
  program: Program;
}

/** A program on the screen. An example has no entry until the user changes it. */
export interface Sheet {
  program: Program;
  entry?: Entry;
  /** Whether this tab has changed it. */
  isEdited: boolean;
}

type Area = 'localStorage' | 'sessionStorage';

/** Where storage is refused, even to name it throws. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function ofThisVersion(record: unknown): Record<string, unknown> {
  return fieldsOf(record).version === VERSION ? fieldsOf(record) : {};
}

function read(area: Area, key: string): Record<string, unknown> {
  return ofThisVersion(attempt((): unknown => JSON.parse(window[area].getItem(key) ?? '')));
}

function write(area: Area, key: string, record: object): boolean {
  return attempt(() => {
    window[area].setItem(key, JSON.stringify({ version: VERSION, ...record }));
    return true;
  }) ?? false;
}

function readEntry(value: unknown): Entry | undefined {
  const { id, savedAt, program: fields } = fieldsOf(value);
  const program = readProgram(fields);
  return program && typeof id === 'string' ? { id, savedAt: Number(savedAt), program } : undefined;
}

function isSame(a: Program, b: Program): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function sheetOf(entry: Entry): Sheet {
  return { program: { ...entry.program }, entry, isEdited: false };
}

export function storedTheme(): Theme | undefined {
  return (['light', 'dark'] as const).find((theme) => theme === read('localStorage', THEME).theme);
}

export function storeTheme(theme: Theme | undefined): void {
  write('localStorage', THEME, { theme });
}

export class Store {
  private readonly refused = new Map<string, Entry>();

  /** Whether some work would be lost with this tab. */
  get isAtRisk(): boolean {
    return this.refused.size > 0;
  }

  private find(id: string): Entry | undefined {
    return this.refused.get(id) ?? readEntry(read('localStorage', PROGRAM + id));
  }

  /** The latest first. */
  entries(): Entry[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const ids = keys.filter((key) => key.startsWith(PROGRAM))
      .map((key) => key.slice(PROGRAM.length));
    return [...new Set([...ids, ...this.refused.keys()])]
      .flatMap((id) => this.find(id) ?? [])
      .sort((a, b) => b.savedAt - a.savedAt);
  }

  private put(id: string, program: Program, after = 0): Entry {
    const entry = { id, savedAt: Math.max(Date.now(), after + 1), program: { ...program } };
    if (write('localStorage', PROGRAM + id, entry)) this.refused.delete(id);
    else this.refused.set(id, entry);
    return entry;
  }

  /** The same file or link, opened twice, is listed once. */
  add(program: Program): Entry {
    return this.entries().find((entry) => isSame(entry.program, program)) ??
      this.put(crypto.getRandomValues(new Uint32Array(2)).join('-'), program);
  }

  remove(id: string): void {
    this.refused.delete(id);
    attempt(() => localStorage.removeItem(PROGRAM + id));
  }

  /** True if another tab had changed the program, so that this one's has become a copy. */
  save(sheet: Sheet): boolean {
    const { program, entry, isEdited } = sheet;
    if (!isEdited) return false;
    const stored = entry && this.find(entry.id);
    if (stored && isSame(stored.program, program)) {
      sheet.entry = stored;
      return false;
    }
    const isOurs = stored !== undefined && stored.savedAt === entry?.savedAt;
    sheet.entry = isOurs ? this.put(stored.id, program, stored.savedAt) : this.add(program);
    return stored !== undefined && !isOurs;
  }

  remember(sheet: Sheet, settings: Settings): void {
    const { program, entry, isEdited } = sheet;
    const latest = entry ? { id: entry.id, settings } : { program, settings };
    write('localStorage', LATEST, latest);
    const tab = {
      program, isEdited, settings, id: entry?.id, savedAt: entry?.savedAt,
      refused: [...this.refused.values()],
    };
    const isWritten = write('sessionStorage', TAB, tab);
    if (!isWritten) attempt(() => sessionStorage.removeItem(TAB));
    attempt(() => history.replaceState({ version: VERSION, ...isWritten ? latest : tab }, ''));
  }

  /** What the tab showed when it left the entry of its history that it has now come back to. */
  recallFromHistory(): { sheet?: Sheet; settings: Settings } {
    return this.sheetIn({ ...ofThisVersion(history.state), isEdited: false });
  }

  /** What this tab showed before a reload, or else what any tab showed last. */
  recall(): { sheet?: Sheet; settings: Settings } {
    const record = [read('sessionStorage', TAB), ofThisVersion(history.state)]
      .find((tab) => tab.program) ?? read('localStorage', LATEST);
    for (const entry of Array.isArray(record.refused) ? record.refused.map(readEntry) : []) {
      if (entry) this.refused.set(entry.id, entry);
    }
    return this.sheetIn(record);
  }

  private sheetIn(record: Record<string, unknown>): { sheet?: Sheet; settings: Settings } {
    const settings = readSettings(record.settings);
    const program = readProgram(record.program);
    const isEdited = record.isEdited === true;
    const stored = typeof record.id === 'string' ? this.find(record.id) : undefined;
    if (stored && !isEdited) return { sheet: sheetOf(stored), settings };
    return { sheet: program && { program, entry: readEntry(record), isEdited }, settings };
  }
}
