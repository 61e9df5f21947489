/* The panes of the front end: source, tokens and syntax tree. */
/* exported sourceView, tokensView, treeView, listingRow, ownLines */

const FATES = {
  removed: { sign: '✓', title: 'Bounds check removed' },
  moved: { sign: '↑', title: 'Bounds check moved out of the loop' },
  kept: { sign: '!', title: 'Bounds check kept' },
};

/** @typedef {{line: number, column: number, kind: string, text: string}} Token */

/** @returns {Token[]} */
function readTokens() {
  return page.tokens.map((entry) => {
    const [position, kind, ...text] = entry.split('\t');
    const [line, column] = position.split(':').map(Number);
    return { line, column, kind, text: text.join('\t') };
  });
}

/**
 * @param {string} classes
 * @param {number} line of the source, or 0
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
function listingRow(classes, line, attributes, ...children) {
  return html('div', `row ${classes}`, { 'data-line': line || undefined, ...attributes },
    html('span', 'gutter', {}, line ? String(line) : ''), ...children);
}

/** The first and the last source line of the chosen subprogram. */
function ownLines() {
  const [first] = stagesOf(state.side);
  const lines = first ? first.lines.map((line) => line.line).filter(Boolean) : [];
  return {
    first: lines.reduce((a, b) => Math.min(a, b), Infinity),
    last: lines.reduce((a, b) => Math.max(a, b), 0),
  };
}

/**
 * @param {Check} check
 * @param {Element} badge
 */
function showTip(check, badge) {
  const tip = byId('tip');
  const { fate, copies } = check;
  const isPartial = fate === 'kept' && check.reasons.some(([, text]) => /removed/.test(text));
  tip.replaceChildren(
    html('b', '', {}, FATES[fate].title, isPartial ? ' in some copies of this code' : ''),
    html('span', 'faint', {}, copies > 1 ? ` (${copies} copies)` : ''),
    ...check.reasons.map(([pass, text]) => html('p', '', {},
      html('span', 'faint', {}, pass ? `${pass}: ` : ''), text.replace(/^check \w+: /, ''))));
  tip.hidden = false;
  const box = badge.getBoundingClientRect();
  const fitsBelow = box.bottom + tip.offsetHeight + 8 < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(box.left - 40, innerWidth - tip.offsetWidth))}px`;
  tip.style.top = `${fitsBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
}

/** @param {Check} check */
function checkBadge(check) {
  const { sign, title } = FATES[check.fate];
  const badge = html('span', `badge ${check.fate}`, { tabindex: 0, 'aria-label': title }, sign);
  for (const type of ['mouseenter', 'focus']) {
    badge.addEventListener(type, () => showTip(check, badge));
  }
  for (const type of ['mouseleave', 'blur']) {
    badge.addEventListener(type, () => { byId('tip').hidden = true; });
  }
  return badge;
}

/**
 * Columns count characters. Whatever lies between tokens is blank or a comment.
 * @param {string} text
 * @param {Token[]} tokens
 * @param {Check[]} checks
 */
function colourLine(text, tokens, checks) {
  const characters = Array.from(text);
  const pieces = [];
  let done = 0;
  /** @type {(end: number, classes: string, attributes: Attributes) => void} */
  const take = (end, classes, attributes) => {
    const piece = characters.slice(done, end).join('');
    if (piece) pieces.push(html('span', classes, attributes, piece));
    done = end;
  };
  for (const { column, kind, text: spelling } of tokens) {
    take(column - 1, 'comment', {});
    const check = checks.find((candidate) => candidate.column === column);
    if (check) pieces.push(checkBadge(check));
    const name = kind === 'name' ? spelling : spelling === 'result' ? '$$' : undefined;
    take(done + Array.from(spelling).length, kind, { 'data-name': name });
  }
  take(characters.length, 'comment', {});
  return pieces;
}

/** @returns {View} */
function sourceView() {
  const { checks } = page.configs[state.side];
  const tokensOn = groupBy(readTokens(), (token) => token.line);
  const checksOn = groupBy(checks, (check) => check.line);
  const { first, last } = ownLines();
  const rows = page.source.map(([line, text]) =>
    listingRow(line < first || line > last + 1 ? 'foreign' : '', line, {},
      colourLine(text, tokensOn.get(line) || [], checksOn.get(line) || [])));
  const fates = [...groupBy(checks, (check) => check.fate)];
  const summary = fates.map(([fate, group]) => `${group.length} ${fate}`).join(', ');
  return { note: summary && `checks: ${summary}`, content: html('div', 'listing folds', {}, rows) };
}

/** @returns {View} */
function tokensView() {
  const rows = readTokens().map(({ line, kind, text }) => listingRow('', line, {},
    html('span', 'faint', {}, kind.padEnd(9)),
    html('span', kind, { 'data-name': kind === 'name' ? text : undefined }, text)));
  return { note: String(rows.length), content: html('div', 'listing', {}, rows) };
}

/** @returns {View} */
function treeView() {
  const rows = page.tree.map((entry) => {
    const [, indent, kind, rest, line] = /^( *)(\S*)(.*?)(?: <(\d+):\d+>)?$/s.exec(entry) || [];
    const levels = Array.from({ length: indent.length / 2 }, () => html('span', 'level', {}));
    return listingRow('', Number(line), {}, levels, html('span', 'keyword', {}, kind), rest);
  });
  return { note: plural(rows.length, 'node'), content: html('div', 'listing', {}, rows) };
}
