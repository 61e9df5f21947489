/* The panes that draw: flow graph, dominator tree and call graph. */
/* exported flowGraphView, dominatorsView, callGraphView */

const MARGIN = 12;
const LOOP_PADDING = 7;
const ARROW_LENGTH = 7;
const POINTS_PER_REM = 12.5; // at full size, which a graph has if its pane is wide enough
const SMALLEST_SCALE = 0.68;
const LANE = 7; // between two edges that run beside a column of blocks
const TREE_BOX = { width: 68, height: 36, across: 76, down: 58 };

/**
 * @typedef {object} Look
 * @property {string} name
 * @property {string} detail
 * @property {string} classes
 * @property {Attributes} attributes
 */

/**
 * @param {number[]} box
 * @param {Look} look
 */
function drawNode([, x, y, width, height], { name, detail, classes, attributes }) {
  return svg('g', `node ${classes}`, { ...attributes, transform: `translate(${x} ${-y})` },
    svg('rect', '', { x: -width / 2, y: -height / 2, width, height, rx: 6 }),
    svg('text', 'name', { y: detail ? -2 : 4 }, name), svg('text', 'faint', { y: 12 }, detail));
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
 * @param {Graph} graph
 * @param {Layout} layout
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
 * It shrinks to fit its pane, but not until it is illegible.
 * @param {Layout} layout
 * @param {(id: number) => Look} lookOf
 * @param {(from: number, to: number) => string} edgeClasses
 * @param {Element[]} background
 */
function drawGraph(layout, lookOf, edgeClasses, background) {
  const [width, height] = layout.size.map((length) => length + 2 * MARGIN);
  const rems = width / POINTS_PER_REM;
  const fitted = `clamp(${rems * SMALLEST_SCALE}rem, 96%, ${rems}rem)`;
  return svg('svg', 'graph', {
    viewBox: `${-MARGIN} ${MARGIN - height} ${width} ${height}`,
    style: `width: calc(${fitted} * var(--graph-zoom, 1))`,
  }, background,
  layout.curves.flatMap((curve) => drawEdge(curve, edgeClasses(curve[0], curve[1]))),
  layout.boxes.map((box) => drawNode(box, lookOf(box[0]))));
}

/**
 * For a graph that Graphviz had no time for. The nodes stand in one column, in their order, which
 * keeps each loop together. Edges that skip nodes bow to the right, rising ones to the left.
 * @param {GraphNode[]} nodes
 * @returns {Layout}
 */
function layOutColumn(nodes) {
  const { height, down } = TREE_BOX;
  const width = nodes.reduce((most, node) => Math.max(most, 8 * (node[5] || '').length + 16), 68);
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
 * @param {number} side
 * @param {Stage} stage
 * @returns {(id: number) => Look}
 */
function blockLooks(side, stage) {
  const linesIn = groupBy(stage.lines, (line) => line.block);
  return (id) => {
    const lines = linesIn.get(id) || [];
    const numbers = [...new Set(lines.filter(isPresent).map((line) => line.line).filter(Boolean))];
    const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
    const isNew = lines.some((line) => line.kind === ROW.block && line.fate === 'added');
    return {
      name: `B${id}`,
      detail: numbers.length === 0 ? '' : first === last ? `line ${first}` : `${first}–${last}`,
      classes: isNew ? 'added' : lines.some((line) => line.fate) ? 'changed' : '',
      attributes: { 'data-block': `${side}:${id}`, 'data-lines': numbers.join(' ') },
    };
  };
}

/**
 * @param {number} side
 * @param {Stage} stage
 * @returns {View}
 */
function flowGraphView(side, stage) {
  if (page.graphTrouble) return notice(page.graphTrouble);
  const { nodes, layout = layOutColumn(nodes) } = stage.graph;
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
    content: drawGraph(layout, blockLooks(side, stage), edgeClasses, loops),
  };
}

/**
 * A tree needs no Graphviz. A subtree is as wide as its leaves, and its root is in the middle.
 * @param {GraphNode[]} nodes each after its parent
 * @returns {Layout}
 */
function layOutTree(nodes) {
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
 * @param {number} side
 * @param {Stage} stage
 * @returns {View}
 */
function dominatorsView(side, stage) {
  const layout = layOutTree(stage.graph.nodes);
  return { note: '', content: drawGraph(layout, blockLooks(side, stage), () => '', []) };
}

/**
 * @param {Graph} graph
 * @param {Graph} last the graph after all passes
 */
function drawCalls(graph, last) {
  const layout = graph.layout || layOutColumn(graph.nodes);
  const nameOf = new Map(graph.nodes.map((node) => [node[0], node[5] || '']));
  const calleesLeft = new Map(last.nodes.map(([id, callees]) => [id, callees]));
  return drawGraph(layout, (id) => ({
    name: nameOf.get(id) || '',
    detail: '',
    classes: `link ${nameOf.get(id) === state.unit ? 'current' : ''} ${
      calleesLeft.has(id) ? '' : 'gone'}`,
    attributes: { 'data-unit': nameOf.get(id) },
  }), (from, to) => ((calleesLeft.get(from) || []).includes(to) ? '' : 'otherwise'), []);
}

/**
 * @param {number} side
 * @returns {View}
 */
function callGraphView(side) {
  const before = page.graphs[page.configs[side].callsBefore];
  const after = page.graphs[page.configs[side].callsAfter];
  if (page.graphTrouble) return notice(page.graphTrouble);
  const first = drawCalls(before, after);
  const content = before === after ? first : html('div', '', {},
    html('p', 'caption', {}, 'As written. The passes remove what is dashed.'), first,
    html('p', 'caption', {}, 'After the passes.'), drawCalls(after, after));
  return { note: '', content };
}
