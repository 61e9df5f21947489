/* What a pass did. A quadruple keeps its identity, so nothing here guesses from the text. */
import { groupBy } from './dom.js';
import * as T from './types.js';

/** The kinds of rows. */
export const ROW = { heading: 0, block: 1, quad: 2, definition: 3 };

/** @type {Record<string, string>} */
export const FATE_SIGNS = { added: '+', removed: '−', changed: '~', moved: '↕' };

/** @param {T.Line} line */
export function isQuad(line) {
  return line.kind >= ROW.quad;
}

/** @param {T.Line} line */
export function isPresent(line) {
  return line.fate !== 'removed' && line.fate !== 'departed';
}

/**
 * When blocks are joined or split, their quadruples change blocks without going anywhere: the old
 * block is gone, or its last quadruple has come along.
 * @param {T.Line} old
 * @param {T.Line} now
 * @param {Map<string, T.Line>} present by key
 * @param {Map<number, T.Line>} lastOf by old block
 */
function hasMoved(old, now, present, lastOf) {
  if (old.block === now.block || !present.has(`B${old.block}`)) return false;
  const last = present.get((lastOf.get(old.block) || old).key);
  return !last || last.block !== now.block;
}

/**
 * The lines of `after` with their fates, and among them those that left `before`.
 * @param {T.Line[]} before
 * @param {T.Line[]} after
 */
export function markChanges(before, after) {
  const marked = after.map((line) => /** @type {T.Line} */ ({ ...line, fate: 'added' }));
  const present = new Map(marked.map((line) => [line.key, line]));
  const lastOf = new Map(before.map((line) => [line.block, line]));
  /** @type {{anchor: string, line: T.Line}[]} each follows the nearest earlier line that stayed */
  const ghosts = [];
  let anchor = '';
  for (const old of before) {
    const now = present.get(old.key);
    if (now) now.other = old;
    if (!now) {
      ghosts.push({ anchor, line: { ...old, fate: 'removed' } });
    } else if (hasMoved(old, now, present, lastOf)) {
      now.fate = 'moved';
      ghosts.push({ anchor, line: { ...old, fate: 'departed', other: now } });
    } else {
      now.fate = old.text === now.text ? '' : 'changed';
      anchor = old.key;
    }
  }
  const following = groupBy(ghosts, (ghost) => ghost.anchor);
  return marked.flatMap((line) => [line, ...(following.get(line.key) || []).map((g) => g.line)]);
}

/** @param {T.Line[]} lines */
export function countFates(lines) {
  /** @type {Record<string, number>} */
  const counts = {};
  for (const line of lines.filter(isQuad)) counts[line.fate] = (counts[line.fate] || 0) + 1;
  return counts;
}
