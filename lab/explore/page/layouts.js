/* Where a graph's nodes and edges go. Graphviz says, either when the page is made or when the host
 * is asked. A tree, and a graph that is too large for Graphviz, are laid out here. */
import * as T from './types.js';

export const ARROW_LENGTH = 7;
const LANE = 7; // between two edges that run beside a column of blocks
const TREE_BOX = { width: 68, height: 36, across: 76, down: 58 };
const POINTS_PER_INCH = 72;
const TURNED_STYLE = 'bold'; // of an edge that graphs.c gives from its target to its source
const MOST_NODES_TO_ASK_FOR = 600; // Graphviz's time grows with the square of their number
const MOST_KEPT_LAYOUTS = 500;

/**
 * The lines are `graph SCALE W H`, `node ID X Y W H ...` and `edge FROM TO N X1 Y1 ... STYLE ...`.
 * @param {string} plain
 */
function readPlain(plain) {
  /** @type {T.Layout} */
  const layout = { size: [], boxes: [], curves: [] };
  for (const [kind, ...words] of plain.split('\n').map((line) => line.split(' '))) {
    /** @type {(first: number, count: number) => number[]} */
    const points = (first, count) =>
      words.slice(first, first + count).map((word) => Math.round(Number(word) * POINTS_PER_INCH));
    if (kind === 'graph') layout.size = points(1, 2);
    if (kind === 'node') layout.boxes.push([Number(words[0]), ...points(1, 4)]);
    if (kind !== 'edge') continue;
    const ends = words.slice(0, 2).map(Number);
    const path = Array.from({ length: Number(words[2]) }, (_, index) => points(3 + 2 * index, 2));
    const isTurned = words.includes(TURNED_STYLE);
    layout.curves.push((isTurned ? [ends.reverse(), ...path.reverse()] : [ends, ...path]).flat());
  }
  return layout;
}

/**
 * For a graph that Graphviz had no time for. The nodes stand in one column, in their order, which
 * keeps each loop together. Edges that skip nodes bow to the right, rising ones to the left.
 * @param {T.GraphNode[]} nodes
 * @returns {T.Layout}
 */
function layOutColumn(nodes) {
  const { height, down } = TREE_BOX;
  const width = nodes.reduce((most, node) => Math.max(most, 9 * (node[5] || '').length + 16), 68);
  const bowOf = (/** @type {number} */ distance) => LANE * (3 + 2 * Math.log2(1 + distance));
  const x = bowOf(nodes.length) + width / 2;
  const placeOf = new Map(nodes.map(([id], place) => [id, place]));
  const yOf = (/** @type {number} */ place) => (nodes.length - place - 0.5) * down;
  const curves = nodes.flatMap(([from, successors], source) => successors.map((to) => {
    const target = placeOf.get(to) || 0;
    if (target === source + 1) {
      const [top, foot] = [yOf(source) - height / 2, yOf(target) + height / 2 + ARROW_LENGTH];
      return [from, to, x, top, x, top, x, foot + 1, x, foot];
    }
    const side = target > source ? 1 : -1;
    const wall = x + (side * width) / 2;
    const [bow, tip] = [wall + side * bowOf(Math.abs(target - source)), wall + side * ARROW_LENGTH];
    const [start, end] = [yOf(source) - height / 4, yOf(target) + height / 4];
    return [from, to, wall, start, bow, start, bow, end, tip + side, end,
      tip + side, end, tip + side, end, tip, end];
  }));
  const boxes = nodes.map(([id], place) => [id, x, yOf(place), width, height]);
  return { size: [2 * x, nodes.length * down], boxes, curves };
}

/**
 * A tree needs no Graphviz. A subtree is as wide as its leaves, and its root is in the middle.
 * @param {T.GraphNode[]} nodes each after its parent
 * @returns {T.Layout}
 */
export function layOutTree(nodes) {
  const { width, height, across, down } = TREE_BOX;
  const places = new Map(nodes.map(([id]) => [id, { leaves: 0, next: 0, x: 0, depth: 0 }]));
  const top = { leaves: 0, next: 0, x: 0, depth: -1 };
  const placeOf = (/** @type {number} */ id) => places.get(id) || top;
  for (const [id, , parent] of [...nodes].reverse()) {
    placeOf(id).leaves = Math.max(placeOf(id).leaves, 1);
    placeOf(parent).leaves += placeOf(id).leaves;
  }
  for (const [id, , parent] of nodes) {
    const [place, above] = [placeOf(id), placeOf(parent)];
    Object.assign(place, {
      next: above.next, x: (above.next + place.leaves / 2) * across, depth: above.depth + 1,
    });
    above.next += place.leaves;
  }
  const total = nodes.reduce((most, [id]) => Math.max(most, placeOf(id).depth), 0) * down + height;
  const yOf = (/** @type {number} */ id) => total - height / 2 - placeOf(id).depth * down;
  const curves = nodes.filter((node) => node[2] >= 0).map(([id, , parent]) => {
    const [x0, y0, x] = [placeOf(parent).x, yOf(parent) - height / 2, placeOf(id).x];
    const y = yOf(id) + height / 2 + ARROW_LENGTH;
    return [parent, id, x0, y0, x0, y, x, y0, x, y + 1, x, y + 1, x, y + 1, x, y];
  });
  const boxes = nodes.map(([id]) => [id, placeOf(id).x, yOf(id), width, height]);
  return { size: [top.leaves * across, total], boxes, curves };
}

/**
 * The host gets one graph at a time, so that none is asked for that the reader has since left.
 * @param {T.App} app
 * @param {(dot: string) => Promise<string>} layOut
 * @param {string} dot
 */
async function askHost(app, layOut, dot) {
  app.isLayingOut = true;
  const plain = await layOut(dot).catch(() => '');
  app.isLayingOut = false;
  if (app.layouts.size >= MOST_KEPT_LAYOUTS) app.layouts.clear();
  app.layouts.set(dot, plain);
  app.onLayout();
}

/**
 * @param {T.App} app
 * @param {T.Graph} graph
 * @returns {T.Layout | undefined} none yet, if the host is at work
 */
export function layoutOf(app, { nodes, dot = '', plain = app.layouts.get(dot) }) {
  const { layOut } = app.host;
  if (plain === undefined && dot && layOut && nodes.length <= MOST_NODES_TO_ASK_FOR) {
    if (!app.isLayingOut) askHost(app, layOut, dot);
    return undefined;
  }
  return plain ? readPlain(plain) : layOutColumn(nodes);
}
