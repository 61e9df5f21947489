/* The panes of the front end: source, tokens and syntax tree. */
import { checkBadges, summariseChecks } from './checks.js';
import { groupBy, html, listingRow, plural } from './dom.js';
import { ownersOfLines } from './model.js';
import { inSheets } from './sheets.js';
import * as T from './types.js';

const DEEPEST_INDENT = 8; // that the rest of a folded line keeps

/** @typedef {{line: number, column: number, kind: string, text: string}} Token */

/**
 * @param {T.Page} page
 * @returns {Token[]}
 */
function readTokens(page) {
  return page.tokens.map((entry) => {
    const [position, kind, ...text] = entry.split('\t');
    const [line, column] = position.split(':').map(Number);
    return { line, column, kind, text: text.join('\t') };
  });
}

/**
 * Columns count characters. Whatever lies between tokens is blank or a comment.
 * @param {string} text
 * @param {Token[]} tokens
 * @param {T.Check[]} checks
 */
function colourLine(text, tokens, checks) {
  const characters = Array.from(text);
  const checkAt = new Map(checks.map((check) => [check.column, check]));
  const pieces = [];
  let done = 0;
  /** @type {(end: number, classes: string, attributes: T.Attributes) => void} */
  const take = (end, classes, attributes) => {
    const piece = characters.slice(done, end).join('');
    if (piece) pieces.push(html('span', classes, attributes, piece));
    done = end;
  };
  for (const { column, kind, text: spelling } of tokens) {
    take(column - 1, 'comment', {});
    const check = checkAt.get(column);
    if (check) pieces.push(...checkBadges(check));
    const name = kind === 'name' ? spelling : spelling === 'result' ? '$$' : undefined;
    take(done + Array.from(spelling).length, kind, { 'data-name': name });
  }
  take(characters.length, 'comment', {});
  return pieces;
}

/**
 * @param {T.App} app
 * @returns {T.Contents}
 */
export function sourceView({ page, state }) {
  const config = page.configs[state.side];
  const tokensOn = groupBy(readTokens(page), (token) => token.line);
  const checksOn = groupBy(config.checks, (check) => check.line);
  const owners = ownersOfLines(config);
  const rows = page.source.map(([line, text]) =>
    listingRow(owners.get(line)?.includes(state.unit) ? '' : 'foreign', line,
      { style: `--indent: ${Math.min(text.search(/\S|$/), DEEPEST_INDENT)}` },
      colourLine(text, tokensOn.get(line) || [], checksOn.get(line) || [])));
  return { note: summariseChecks(config.checks), content: html('div', 'listing folds', {}, rows) };
}

/**
 * @param {T.App} app
 * @returns {T.Contents}
 */
export function tokensView({ page }) {
  const rows = inSheets(readTokens(page), ({ line, kind, text }) => listingRow('', line, {},
    html('span', 'faint', {}, kind.padEnd(9)),
    html('span', kind, { 'data-name': kind === 'name' ? text : undefined }, text)),
  ({ line, kind, text }) => ({ lines: [line], code: kind === 'name' ? text : '' }));
  return { note: String(page.tokens.length), content: html('div', 'listing', {}, rows) };
}

/**
 * @param {T.App} app
 * @returns {T.Contents}
 */
export function treeView({ page }) {
  const partsOf = (/** @type {string} */ entry) =>
    /^( *)(\S*)(.*?)(?: <(\d+):\d+>)?$/s.exec(entry) || [];
  const rows = inSheets(page.tree, (entry) => {
    const [, indent, kind, rest, line] = partsOf(entry);
    const levels = Array.from({ length: indent.length / 2 }, () => html('span', 'level', {}));
    return listingRow('', Number(line), {}, levels, html('span', 'keyword', {}, kind), rest);
  }, (entry) => ({ lines: [Number(partsOf(entry)[4])] }));
  return { note: plural(page.tree.length, 'node'), content: html('div', 'listing', {}, rows) };
}
