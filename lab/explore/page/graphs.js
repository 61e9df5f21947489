/* The panes that draw: flow graph, dominator tree and call graph. */
import { ROW, isPresent } from './changes.js';
import { groupBy, html, plural, svg } from './dom.js';
import { ARROW_LENGTH, layOutTree, layoutOf } from './layouts.js';
import { inSheets } from './sheets.js';
import * as T from './types.js';

const MARGIN = 12;
const LOOP_PADDING = 7;
const POINTS_PER_EM = 13; // at full size, which a graph has if its pane is wide enough
const SMALLEST_SCALE = 0.65;

/**
 * @typedef {object} Look
 * @property {string} name
 * @property {string} detail
 * @property {string} classes
 * @property {T.Attributes} attributes
 * @property {T.Facts} facts
 */

/**
 * @param {number[]} box
 * @param {Look} look
 */
function drawNode([, x, y, width, height], { name, detail, classes, attributes }) {
  return svg('g', `node ${classes}`, { ...attributes, transform: `translate(${x} ${-y})` },
    svg('rect', '', { x: -width / 2, y: -height / 2, width, height, rx: 6 }),
    svg('text', 'name', { y: detail ? -2 : 5 }, name), svg('text', 'faint', { y: 13 }, detail));
}

/**
 * The curve stops short of its target, to leave room for the arrowhead.
 * @param {number[]} curve
 * @param {string} classes
 */
function drawEdge(curve, classes) {
  const points = curve.slice(2).map((value, index) => (index % 2 ? -value : value));
  const [x0, y0, , , x, y] = points.slice(-6);
  const angle = (Math.atan2(y - y0, x - x0) * 180) / Math.PI;
  return [
    svg('path', `edge ${classes}`, { d: `M${points.slice(0, 2)}C${points.slice(2)}` }),
    svg('path', `arrow ${classes}`, {
      d: `M-1,-3.5L${ARROW_LENGTH},0L-1,3.5z`, transform: `translate(${x} ${y}) rotate(${angle})`,
    }),
  ];
}

/**
 * A frame around each loop's blocks and inner frames.
 * @param {T.Graph} graph
 * @param {T.Layout} layout
 */
function drawLoops(graph, layout) {
  const boxOf = new Map(layout.boxes.map((box) => [box[0], box]));
  /** @type {Map<number, number[]>} by header: left, top, right, bottom */
  const frames = new Map();
  /** @type {(header: number, sides: number[]) => unknown} */
  const enclose = (header, sides) => frames.set(header, sides.map((side, i) => {
    const known = (frames.get(header) || [])[i];
    const padded = side + (i < 2 ? -LOOP_PADDING : LOOP_PADDING);
    return known === undefined ? padded : (i < 2 ? Math.min : Math.max)(known, padded);
  }));
  // Backwards, so that a loop's frame is complete when its header is reached.
  for (const [id, , , loop, outer] of [...graph.nodes].reverse()) {
    const [, x, y, width, height] = boxOf.get(id) || [];
    if (loop >= 0) enclose(loop, [x - width / 2, -y - height / 2, x + width / 2, height / 2 - y]);
    if (loop === id && outer >= 0) enclose(outer, frames.get(id) || []);
  }
  return [...frames.values()].map(([x, y, right, bottom]) =>
    svg('rect', 'loop', { x, y, width: right - x, height: bottom - y, rx: 10 }));
}

/**
 * It is as large as the nodes and their edges will be, and cannot be seen.
 * @param {number[][]} boxes
 * @param {number[][]} curves
 */
function standInFor(boxes, curves) {
  const corners = boxes.flatMap(([, x, y, width, height]) =>
    [x - width / 2, y - height / 2, x + width / 2, y + height / 2]);
  let [left, right, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const points of [corners, ...curves.map((curve) => curve.slice(2))]) {
    for (let i = 0; i < points.length; i += 2) {
      [left, right] = [Math.min(left, points[i]), Math.max(right, points[i])];
      [low, high] = [Math.min(low, points[i + 1]), Math.max(high, points[i + 1])];
    }
  }
  return svg('g', '', {},
    svg('rect', '', { x: left, y: -high, width: right - left, height: high - low, fill: 'none' }));
}

/**
 * It shrinks to fit its pane, but not until it is illegible.
 * @param {T.Layout} layout
 * @param {(id: number) => Look} lookOf
 * @param {(from: number, to: number) => string} edgeClasses
 * @param {Element[]} background
 */
function drawGraph(layout, lookOf, edgeClasses, background) {
  const [width, height] = layout.size.map((length) => length + 2 * MARGIN);
  const ems = width / POINTS_PER_EM;
  const fitted = `clamp(${ems * SMALLEST_SCALE}em, 96%, ${ems}em)`;
  const curvesFrom = groupBy(layout.curves, ([from]) => from);
  const curvesOf = (/** @type {number[]} */ [id]) => curvesFrom.get(id) || [];
  const nodes = inSheets(layout.boxes, (box) => [
    ...curvesOf(box).flatMap((curve) => drawEdge(curve, edgeClasses(curve[0], curve[1]))),
    drawNode(box, lookOf(box[0])),
  ], ([id]) => lookOf(id).facts, (boxes) => standInFor(boxes, boxes.flatMap(curvesOf)));
  return svg('svg', 'graph', {
    viewBox: `${-MARGIN} ${MARGIN - height} ${width} ${height}`,
    style: `width: calc(${fitted} * var(--graph-zoom, 1))`,
  }, background, nodes);
}

/**
 * @param {number} side
 * @param {T.Stage} stage
 * @returns {(id: number) => Look}
 */
function blockLooks(side, stage) {
  const linesIn = groupBy(stage.lines, (line) => line.block);
  return (id) => {
    const lines = linesIn.get(id) || [];
    const numbers = [...new Set(lines.filter(isPresent).map((line) => line.line).filter(Boolean))];
    const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
    const isNew = lines.some((line) => line.kind === ROW.block && line.fate === 'added');
    const isChanged = lines.some((line) => line.fate);
    return {
      name: `B${id}`,
      detail: numbers.length === 0 ? '' : first === last ? `line ${first}` : `${first}–${last}`,
      classes: isNew ? 'added' : isChanged ? 'changed' : '',
      attributes: { 'data-block': `${side}:${id}`, 'data-lines': numbers.join(' ') },
      facts: { lines: numbers, block: `${side}:${id}`, isChanged },
    };
  };
}

/** @param {string | undefined} text */
function caption(text) {
  return text ? html('p', 'caption', {}, text) : [];
}

/**
 * @param {T.App} app
 * @param {number} side
 * @param {T.Stage} stage
 * @returns {T.Contents | undefined}
 */
export function flowGraphView(app, side, stage) {
  const { nodes } = stage.graph;
  const layout = layoutOf(app, stage.graph);
  if (!layout) return undefined;
  const placeOf = new Map(nodes.map(([id], index) => [id, index]));
  /** @type {(from: number, to: number) => string} */
  const edgeClasses = (from, to) => {
    const [source, target] = [placeOf.get(from) || 0, placeOf.get(to) || 0];
    const successors = nodes[source][1];
    const isBack = target <= source && nodes[target][3] === to;
    const isOtherwise = successors.length === 2 && successors[0] !== to;
    return `${isBack ? 'back' : ''} ${isOtherwise ? 'otherwise' : ''}`;
  };
  const loops = drawLoops(stage.graph, layout);
  return {
    note: `${plural(nodes.length, 'block')}, ${plural(loops.length, 'loop')}`,
    content: html('div', '', {}, caption(app.page.graphTrouble),
      drawGraph(layout, blockLooks(side, stage), edgeClasses, loops)),
  };
}

/**
 * @param {T.App} _app
 * @param {number} side
 * @param {T.Stage} stage
 * @returns {T.Contents}
 */
export function dominatorsView(_app, side, stage) {
  const layout = layOutTree(stage.graph.nodes);
  return { note: '', content: drawGraph(layout, blockLooks(side, stage), () => '', []) };
}

/**
 * @param {T.App} app
 * @param {T.Graph} graph
 * @param {T.Graph} last the graph after all passes
 */
function drawCalls(app, graph, last) {
  const layout = layoutOf(app, graph);
  const nameOf = new Map(graph.nodes.map((node) => [node[0], node[5] || '']));
  const calleesLeft = new Map(last.nodes.map(([id, callees]) => [id, callees]));
  return layout && drawGraph(layout, (id) => ({
    name: nameOf.get(id) || '',
    detail: '',
    classes: `link ${nameOf.get(id) === app.state.unit ? 'current' : ''} ${
      calleesLeft.has(id) ? '' : 'gone'}`,
    attributes: { 'data-unit': nameOf.get(id) },
    facts: { lines: [], isCurrent: nameOf.get(id) === app.state.unit },
  }), (from, to) => ((calleesLeft.get(from) || []).includes(to) ? '' : 'otherwise'), []);
}

/**
 * @param {T.App} app
 * @param {number} side
 * @returns {T.Contents | undefined}
 */
export function callGraphView(app, side) {
  const { graphs, configs, graphTrouble } = app.page;
  const [before, after] = [graphs[configs[side].callsBefore], graphs[configs[side].callsAfter]];
  const [first, last] = [drawCalls(app, before, after), drawCalls(app, after, after)];
  if (!first || !last) return undefined;
  const parts = before === after ? [first] : [
    caption('As written. The passes remove what is dashed.'), first,
    caption('After the passes.'), last];
  return { note: '', content: html('div', '', {}, caption(graphTrouble), ...parts) };
}
