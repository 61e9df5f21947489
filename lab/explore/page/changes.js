/* What a pass did. A quadruple keeps its identity, so nothing here guesses from the text. */
/* exported FATE_SIGNS, markChanges, countFates, isQuad, isPresent */

/** @type {Record<string, string>} */
const FATE_SIGNS = { added: '+', removed: '−', changed: '~', moved: '↕' };

/** @param {Line} line */
function isQuad(line) {
  return line.kind >= ROW.quad;
}

/** @param {Line} line */
function isPresent(line) {
  return line.fate !== 'removed' && line.fate !== 'departed';
}

/**
 * When blocks are joined or split, their quadruples change blocks without going anywhere: the old
 * block is gone, or its last quadruple has come along.
 * @param {Line} old
 * @param {Line} now
 * @param {Map<string, Line>} present by key
 * @param {Map<number, Line>} lastOf by old block
 */
function hasMoved(old, now, present, lastOf) {
  if (old.block === now.block || !present.has(`B${old.block}`)) return false;
  const last = present.get((lastOf.get(old.block) || old).key);
  return !last || last.block !== now.block;
}

/**
 * The lines of `after` with their fates, and among them those that left `before`.
 * @param {Line[]} before
 * @param {Line[]} after
 */
function markChanges(before, after) {
  const marked = after.map((line) => /** @type {Line} */ ({ ...line, fate: 'added' }));
  const present = new Map(marked.map((line) => [line.key, line]));
  const lastOf = new Map(before.map((line) => [line.block, line]));
  /** @type {{anchor: string, line: Line}[]} each follows the nearest earlier line that stayed */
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

/** @param {Line[]} lines */
function countFates(lines) {
  /** @type {Record<string, number>} */
  const counts = {};
  for (const line of lines.filter(isQuad)) counts[line.fate] = (counts[line.fate] || 0) + 1;
  return counts;
}
