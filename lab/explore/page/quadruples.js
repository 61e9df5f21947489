/* The pane of quadruples, with what the current step did to them. */
import { FATE_SIGNS, ROW, isPresent, isQuad } from './changes.js';
import { groupBy, html, listingRow, valueAttributes } from './dom.js';
import { FINAL_STEP } from './model.js';
import { matcherOf } from './search.js';
import { inSheets } from './sheets.js';
import * as T from './types.js';

/** Splits a quadruple into words such as `'('`, at even indices, and what stands between them. */
const BETWEEN_WORDS = /([,;:]? +|[,;:]? *[()[\]]+[,;:]? *)(?!(?<='.)')/;

/**
 * @param {T.Graph} graph
 * @returns {Map<number, number>} by block, how many loops lie around it
 */
function loopDepths(graph) {
  const depths = new Map();
  // A header comes before the blocks of its loop.
  for (const [id, , , loop, outer] of graph.nodes) {
    depths.set(id, loop < 0 ? 0 : 1 + (depths.get(outer) || 0));
  }
  return depths;
}

/**
 * @param {number} side
 * @param {string} word an operand or a target
 * @param {boolean} isSet
 */
function operandSpan(side, word, isSet) {
  if (word === '-' || word === 'else') return word;
  if (/^B\d+$/.test(word)) {
    return html('span', 'label', { 'data-block': `${side}:${word.slice(1)}` }, word);
  }
  if (/^([-+'\d]|(true|false|nil)$)/.test(word)) return html('span', 'literal', {}, word);
  const attributes = { ...valueAttributes(side, word), 'data-sets': isSet ? '' : undefined };
  return html('span', 'value', attributes, word);
}

/**
 * @param {string[]} words
 * @param {string[]} old
 * @returns {string[] | undefined} the old words, if they can be shown one by one beside the new
 */
function comparableWords(words, old) {
  const isAlike = words.length === old.length && words.every((w, i) => i % 2 === 0 || w === old[i]);
  return isAlike ? old : undefined;
}

/**
 * @param {number} side
 * @param {T.Line} line
 */
function quadPieces(side, line) {
  const words = line.text.split(BETWEEN_WORDS);
  const oldWords = (line.other && isPresent(line) ? line.other : line).text.split(BETWEEN_WORDS);
  const old = comparableWords(words, oldWords);
  return words.flatMap((word, index) => {
    if (index % 2 === 1 || word === '') return [word];
    const isSet = line.kind === ROW.heading ? index > 2
      : line.kind === ROW.definition && index === words.length - 1;
    const span = index === 0 ? html('span', 'operator', {}, word) : operandSpan(side, word, isSet);
    if (old ? old[index] === word : oldWords.includes(word)) return [span];
    // `i` that became `i.4` needs no telling.
    const showsOld = old && !word.startsWith(`${old[index]}.`);
    return [...showsOld ? [html('del', '', {}, old[index])] : [], html('ins', '', {}, span)];
  });
}

/**
 * @param {number} side
 * @param {T.Line} line
 * @param {T.Attributes} attributes
 * @param {string} classes
 */
function quadRow(side, line, attributes, classes) {
  const { fate, other } = line;
  // Operands that have gone leave no place in which to strike them out.
  const hasShrunk = other && fate === 'changed' &&
    other.text.split(BETWEEN_WORDS).length > line.text.split(BETWEEN_WORDS).length;
  const way = other && fate === 'moved' ? `  from B${other.block}`
    : other && fate === 'departed' ? `  to B${other.block}`
      : other && hasShrunk && !line.text.startsWith('phi') ? `  was ${other.text}` : '';
  return listingRow(classes, line.line, {
    ...attributes,
    'data-quad': `${side}:${line.key}`,
    title: other && other.text !== line.text && isPresent(line) ? `was: ${other.text}` : undefined,
  }, html('span', 'sign', {}, FATE_SIGNS[fate] || ' '),
  html('span', 'code', {}, quadPieces(side, line)), html('span', 'faint', {}, way));
}

/**
 * @param {T.Graph} graph
 * @returns {(block: number) => string} a few words on a block's place in the graph
 */
function blockDescriber(graph) {
  const edges = graph.nodes.flatMap(([id, successors]) => successors.map((to) => [id, to]));
  const incoming = groupBy(edges, (edge) => edge[1]);
  const headers = new Set(graph.nodes.map((node) => node[3]));
  return (block) => {
    const sources = (incoming.get(block) || []).map(([from]) => `B${from}`).join(', ');
    return `  ${headers.has(block) ? 'loop header, ' : ''}${sources && `from ${sources}`}`;
  };
}

/**
 * @param {T.App} app
 * @param {number} side
 * @param {T.Stage} stage
 * @returns {T.Contents}
 */
export function quadruplesView(app, side, stage) {
  const matches = matcherOf(app, side);
  const depths = loopDepths(stage.graph);
  const describe = blockDescriber(stage.graph);
  const isFound = (/** @type {T.Line} */ line) =>
    isQuad(line) && (matches(line.text) || Boolean(line.other && matches(line.other.text)));
  const rows = inSheets(stage.lines, (line) => {
    const depth = depths.get(line.block);
    const classes = `${line.fate} ${depth ? 'in-loop' : ''}`;
    const style = depth ? `--depth: ${depth}` : undefined;
    if (isQuad(line)) {
      return quadRow(side, line, { style }, `${classes} ${isFound(line) ? 'found' : ''}`);
    }
    if (line.kind === ROW.heading) {
      return html('div', `row heading ${classes}`, { 'data-line': line.line },
        quadPieces(side, line));
    }
    return html('div', `row block ${classes}`, { style, 'data-block': `${side}:${line.block}` },
      html('span', 'code label', {}, line.text), html('span', 'faint', {}, describe(line.block)));
  }, (line) => ({
    lines: [line.line],
    quad: isQuad(line) ? `${side}:${line.key}` : undefined,
    block: line.kind === ROW.block ? `${side}:${line.block}` : undefined,
    code: line.text,
    isChanged: line.fate !== '',
    isFound: isFound(line),
  }));
  const size = stage.lines.filter((line) => isQuad(line) && isPresent(line)).length;
  const when = stage.pass === FINAL_STEP ? 'at the end' : `after ${stage.pass}`;
  return { note: `${size} ${when}`, content: html('div', 'listing folds', {}, rows) };
}
