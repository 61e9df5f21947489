/* The panes of the back end: assembly, and live ranges with their registers. */
import { groupBy, html, listingRow, notice, plural, valueAttributes } from './dom.js';
import { unitOf } from './model.js';
import { SHEET, inSheets } from './sheets.js';
import * as T from './types.js';

const GOLDEN_ANGLE = 137.5; // between the hues of values, so that neighbours differ
export const NO_CODE = 'This subprogram has no code of its own: it was inlined everywhere, or ' +
  'nothing calls it.';

/**
 * @param {number} side
 * @param {T.Instruction} instruction
 * @param {string[]} holds the names of virtual registers
 */
function instructionRow(side, [text, line, quad], holds) {
  const [, mnemonic, rest] = /^\s*(\S*)\s*(.*)$/s.exec(text) || [];
  const operands = rest.split(/([\w.]+)/).map((word) => {
    const name = /^v\d+$/.test(word) && holds[Number(word.slice(1))];
    if (name) return html('span', '', valueAttributes(side, name), name);
    const kind = word.startsWith('.L') ? 'label' : /^\d/.test(word) ? 'literal'
      : /^(ptr|byte|\w*word|offset)$/.test(word) ? 'size' : '';
    return kind ? html('span', kind, {}, word) : word;
  });
  const isAside = /^[.#]/.test(mnemonic);
  return listingRow(isAside ? 'faint' : '', line,
    { 'data-quad': quad ? `${side}:${quad}` : undefined },
    html('span', '', {},
      html('span', `mnemonic ${isAside ? '' : 'operator'}`, {}, mnemonic), operands));
}

/**
 * @param {number} side
 * @param {T.Instruction} instruction
 * @returns {T.Facts}
 */
function instructionFacts(side, [, line, quad]) {
  return { lines: [line], quad: quad ? `${side}:${quad}` : undefined };
}

/**
 * @param {T.App} app
 * @param {number} side
 * @returns {T.Contents}
 */
export function assemblyView(app, side) {
  const machine = unitOf(app, side)?.machine;
  if (!machine) return notice(NO_CODE);
  /** @type {(T.Instruction | string)[]} with labels between them */
  const items = [];
  let size = 0;
  for (const [text, line, quad] of machine.assembly) {
    const [, label, rest] = /^(\S+:)?\s*(.*)$/s.exec(text) || [];
    if (label) items.push(label);
    if (rest === '' || /^\.(type|size|loc|cfi)/.test(rest)) continue;
    items.push([rest, line, quad]);
    if (!/^[.#]/.test(rest)) size++;
  }
  const rows = inSheets(items, (item) => (typeof item !== 'string' ? instructionRow(side, item, [])
    : html('div', 'row block', {}, html('span', 'label', {}, item))),
  (item) => (typeof item === 'string' ? { lines: [] } : instructionFacts(side, item)));
  return { note: plural(size, 'instruction'), content: html('div', 'listing folds', {}, rows) };
}

/**
 * Before allocation jumps have no labels and slots no addresses, and a copy that coalescing has
 * made needless has lost its operands.
 * @param {string} text
 */
function plainly(text) {
  return text.replace(/\w+ ptr /g, '').replace(/^branch(?=\w)/, 'branch if ')
    .replace(/rip \+ slot/g, 'slot').replace(/^mov$/, '# copy saved');
}

/**
 * Joins the stays of one value in one place that touch.
 * @param {T.Stay[]} stays
 */
function joinStays(stays) {
  return [...groupBy(stays, ([holder, place]) => `${holder} ${place}`).values()].flatMap((own) => {
    /** @type {T.Stay[]} */
    const joined = [];
    for (const stay of own.sort((a, b) => a[2] - b[2])) {
      const last = joined[joined.length - 1];
      if (last && last[3] >= stay[2]) last[3] = Math.max(last[3], stay[3]);
      else joined.push([...stay]);
    }
    return joined;
  });
}

/**
 * A lane for each register, then as few as will hold the values in the frame.
 * @param {T.Stay[]} stays
 */
function arrangeLanes(stays) {
  const byPlace = groupBy(stays, (stay) => stay[1]);
  const rank = (/** @type {string} */ name) => name.replace(/\d+/, (n) => `z${n.padStart(2, '0')}`);
  const registers = [...byPlace].filter(([place]) => place)
    .sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1)).map(([, lane]) => lane);
  /** @type {T.Stay[][]} */
  const spills = [];
  for (const stay of [...byPlace.get('') || []].sort((a, b) => a[2] - b[2])) {
    const lane = spills.find((candidate) => candidate[candidate.length - 1][3] <= stay[2]);
    if (lane) lane.push(stay);
    else spills.push([stay]);
  }
  return [...registers, ...spills];
}

/**
 * @param {number} side
 * @param {T.Stay} stay
 * @param {number} lane
 * @param {string} name
 */
function stayBar(side, [holder, place, from, to], lane, name) {
  return html('div', place ? 'stay' : 'stay spill', {
    ...valueAttributes(side, name),
    title: `${name} in ${place || 'the frame'}`,
    style: `--from: ${from}; --length: ${to - from}; --place: ${lane}; ` +
      `--hue: ${(holder * GOLDEN_ANGLE) % 360}`,
  }, to - from > name.length ? name : '');
}

/**
 * @param {T.App} app
 * @param {number} side
 * @returns {T.Contents}
 */
export function registersView(app, side) {
  const machine = unitOf(app, side)?.machine;
  if (!machine) return notice(NO_CODE);
  if (machine.selected.length === 0) return notice('Only the x86 back end shows its registers.');
  const names = machine.holds.map((name, index) => name || `v${index}`);
  const lanes = arrangeLanes(joinStays(machine.stays));
  const places = lanes.map(([[, place]]) =>
    html('span', place ? '' : 'spill', {}, place || 'frame'));
  const texts = machine.selected.map(([text]) =>
    plainly(text).replace(/\bv(\d+)\b/g, (word, number) => names[number] || word));
  // A bar is made with the row at which it starts, unless it reaches far beyond that row's sheet.
  const barsFrom = groupBy(lanes.flatMap((lane, index) => lane.map((stay) => ({ stay, index }))),
    ({ stay: [, , from, to] }) => (to - from > SHEET ? -1 : Math.min(from >> 1, texts.length - 1)));
  const barsOf = (/** @type {number} */ row) => (barsFrom.get(row) || [])
    .map(({ stay, index }) => stayBar(side, stay, index, names[stay[0]]));
  const rows = inSheets([...machine.selected.entries()], ([row, [text, line, quad]]) =>
    [instructionRow(side, [plainly(text), line, quad], names), ...barsOf(row)],
  ([row, instruction]) => ({ ...instructionFacts(side, instruction), code: texts[row] }));
  // The lanes begin where the longest instruction ends.
  const widest = machine.selected.reduce((most, [, line], row) =>
    Math.max(most, `${line || ''}${texts[row].trim().replace(/\s+/, '')}`.length), 0);
  const spilled = new Set(machine.stays.filter((stay) => !stay[1]).map((stay) => stay[0]));
  return {
    note: `${plural(spilled.size, 'value')} in the frame`,
    content: html('div', 'ranges', { style: `--lanes: ${lanes.length}; --widest: ${widest}` },
      html('div', 'places', {}, places), html('div', 'listing', {}, rows, barsOf(-1))),
  };
}
