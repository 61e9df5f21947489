/* What a pass did. A quadruple keeps its identity, so nothing here guesses from the text.
 *
 * The timeline needs every step's counts at once, so the comparison works on arrays of numbers.
 * Only the step on view gets an object for each line. */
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
 * Blocks and quadruples are numbered apart.
 * @param {number} identity
 * @param {boolean} isBlock
 */
function slotOf(identity, isBlock) {
  return 2 * identity + (isBlock ? 1 : 0);
}

/**
 * @param {T.Row[]} rows
 * @param {number[]} indices
 * @returns {T.Listing}
 */
export function listingOf(rows, indices) {
  const [slots, blocks] = [new Int32Array(indices.length), new Int32Array(indices.length)];
  let [block, slotCount] = [-1, 0];
  for (let place = 0; place < indices.length; place++) {
    const row = rows[indices[place]];
    if (row[0] === ROW.block) block = row[1];
    blocks[place] = block;
    slots[place] = slotOf(row[1], row[0] === ROW.block);
    slotCount = Math.max(slotCount, slots[place] + 1);
  }
  return { rows, indices, slots, blocks, slotCount };
}

/**
 * Calls `visit` for each row of `before`, and then for each new one, with its fate and its places
 * in the two listings. -1 is none.
 *
 * When blocks are joined or split, their quadruples change blocks without having moved: the old
 * block is gone, or its last quadruple has come along.
 * @param {T.Listing} before
 * @param {T.Listing} after
 * @param {(fate: T.Line['fate'], old: number, now: number) => void} visit
 */
function compare(before, after, visit) {
  const { rows } = after;
  const placeOf = new Int32Array(Math.max(before.slotCount, after.slotCount)).fill(-1);
  for (let now = 0; now < after.slots.length; now++) placeOf[after.slots[now]] = now;
  const isOld = new Uint8Array(after.slots.length);
  for (let old = 0, last = -1; old < before.slots.length; old++) {
    const [block, now] = [before.blocks[old], placeOf[before.slots[old]]];
    if (last < old) for (last = old; before.blocks[last + 1] === block;) last++;
    if (now < 0) {
      visit('removed', old, now);
      continue;
    }
    isOld[now] = 1;
    const hasMoved = after.blocks[now] !== block && placeOf[slotOf(block, true)] >= 0 &&
      after.blocks[placeOf[before.slots[last]]] !== after.blocks[now];
    const isSame = before.indices[old] === after.indices[now] ||
      rows[before.indices[old]][2] === rows[after.indices[now]][2];
    visit(hasMoved ? 'moved' : isSame ? '' : 'changed', old, now);
  }
  for (let now = 0; now < isOld.length; now++) if (!isOld[now]) visit('added', -1, now);
}

/**
 * @param {T.Listing} listing
 * @returns {T.Line[]}
 */
export function linesOf({ rows, indices, blocks }) {
  return indices.map((index, place) => {
    const [kind, identity, text, line] = rows[index];
    const key = kind === ROW.block ? text : String(identity);
    return { kind, key, text, line, block: blocks[place], fate: '', other: undefined };
  });
}

/**
 * The lines of `after` with their fates, and among them those that left `before`.
 * @param {T.Listing} before
 * @param {T.Listing} after
 */
export function markChanges(before, after) {
  const [olds, lines] = [linesOf(before), linesOf(after)];
  /** @type {{anchor: number, line: T.Line}[]} each follows the nearest earlier line that stayed */
  const ghosts = [];
  let anchor = -1;
  compare(before, after, (fate, old, now) => {
    if (now >= 0) Object.assign(lines[now], { fate, other: olds[old] });
    if (fate === 'removed') {
      ghosts.push({ anchor, line: { ...olds[old], fate } });
    } else if (fate === 'moved') {
      ghosts.push({ anchor, line: { ...olds[old], fate: 'departed', other: lines[now] } });
    } else {
      anchor = now;
    }
  });
  const following = groupBy(ghosts, (ghost) => ghost.anchor);
  return lines.flatMap((line, now) => [line, ...(following.get(now) || []).map((g) => g.line)]);
}

/**
 * How many quadruples met each fate, and the old and new texts of the rows that met any.
 * @param {T.Listing} before
 * @param {T.Listing} after
 */
export function summariseChanges(before, after) {
  /** @type {Record<string, number>} */
  const counts = {};
  /** @type {string[]} */
  const touched = [];
  compare(before, after, (fate, old, now) => {
    if (!fate) return;
    const was = old < 0 ? undefined : before.rows[before.indices[old]];
    const is = now < 0 ? undefined : after.rows[after.indices[now]];
    if (was) touched.push(was[2]);
    if (is) touched.push(is[2]);
    if (Number((is || was)?.[0]) >= ROW.quad) counts[fate] = (counts[fate] || 0) + 1;
  });
  return { counts, touched };
}
