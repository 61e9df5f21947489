/* The data, what the reader has chosen, and a subprogram's listing at each step. */
/* exported ROW, page, readData, state, FINAL_STEP, stagesOf, currentStage, unitOf */

const ROW = { heading: 0, block: 1, quad: 2, definition: 3 };
const FINAL_STEP = 'final code';

/** @type {Page} */
let page;

/** The data of a large page is one string, which lab/explore/pack.c describes. */
async function readData() {
  const data = JSON.parse(byId('data').textContent || '');
  if (typeof data !== 'string') {
    page = data;
    return;
  }
  const packed = new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]);
  // Debian's TypeScript does not know this class by its bare name.
  const inflate = new (/** @type {any} */ (window).DecompressionStream)('deflate');
  page = await new Response(packed.stream().pipeThrough(inflate)).json();
}

const state = {
  unit: '',
  side: 0, // the configuration that the timeline shows
  steps: [0, 0], // by side
  query: '',
  /** @type {Set<string>} */
  panes: new Set(),
  /** @type {Set<number>} the runs of idle passes that are unfolded, by their first step */
  unfolded: new Set(),
  graphZoom: 1,
};

/**
 * A step with all that follows from it.
 * @typedef {object} Stage
 * @property {string} pass
 * @property {Remark[]} remarks
 * @property {boolean} isIdle it changed nothing, or only scaffolding
 * @property {boolean} [isScaffolding]
 * @property {Line[]} lines the listing after it, with what it removed still in place
 * @property {Record<string, number>} counts of quadruples, by fate
 * @property {Graph} graph
 */

/** @param {number} side */
function unitOf(side) {
  return page.configs[side].units.find((unit) => unit.name === state.unit);
}

/**
 * @param {Config} config
 * @param {number[]} indices
 * @returns {Line[]}
 */
function linesOf(config, indices) {
  let block = -1;
  return indices.map((index) => {
    const [kind, identity, text, line] = config.rows[index];
    if (kind === ROW.block) block = identity;
    return { kind, key: kind === ROW.block ? text : String(identity), text, line, block, fate: '' };
  });
}

/**
 * @param {number[]} indices
 * @param {number[][]} splices
 */
function applySplices(indices, splices) {
  let result = indices;
  for (const [place, removed, ...added] of splices) {
    result = result.slice(0, place).concat(added, result.slice(place + removed));
  }
  return result;
}

/**
 * @param {Config} config
 * @param {Unit} unit
 * @returns {Stage[]}
 */
function replay(config, unit) {
  /** @type {number[]} */
  let indices = [];
  /** @type {Line[]} */
  let plain = [];
  let graph = page.graphs[0];
  /** @type {Step[]} */
  const steps = [...unit.steps, { pass: FINAL_STEP, remarks: unit.lateRemarks }];
  return steps.map(({ pass, splices, remarks = [], graph: graphIndex = 0 }, index) => {
    if (!splices) {
      return { pass, remarks, isIdle: pass !== FINAL_STEP, lines: plain, counts: {}, graph };
    }
    const before = plain;
    indices = applySplices(indices, splices);
    plain = linesOf(config, indices);
    graph = page.graphs[graphIndex];
    const lines = index === 0 ? plain : markChanges(before, plain);
    return { pass, remarks, isIdle: false, lines, counts: countFates(lines), graph };
  });
}

/**
 * A pass on loops first gives them preheaders and exit blocks, even if it then finds nothing to do,
 * and simplify-cfg takes them away again. Such pairs of steps would crowd out the others.
 * @param {Stage[]} stages
 */
function markScaffolding(stages) {
  const keysOf = (/** @type {Stage} */ stage) =>
    stage.lines.filter(isPresent).map((line) => line.key).join();
  let settled = '';
  let isUp = false;
  for (const stage of stages.filter(({ isIdle, pass }) => !isIdle && pass !== FINAL_STEP)) {
    const isSilent = stage.remarks.every((remark) => remark[4]);
    const putsUp = settled !== '' && isSilent && stage.pass !== 'rename';
    stage.isScaffolding = stage.isIdle = putsUp || (isUp && keysOf(stage) === settled);
    if (!putsUp) settled = keysOf(stage);
    isUp = putsUp;
  }
  return stages;
}

/** @type {{unit?: Unit, stages: Stage[]}[]} by side */
const replayed = [{ stages: [] }, { stages: [] }];

/**
 * Empty if that configuration has no such subprogram.
 * @param {number} side
 */
function stagesOf(side) {
  const unit = unitOf(side);
  if (replayed[side].unit !== unit) {
    const stages = unit ? markScaffolding(replay(page.configs[side], unit)) : [];
    replayed[side] = { unit, stages };
  }
  return replayed[side].stages;
}

/**
 * @param {number} side
 * @returns {Stage | undefined}
 */
function currentStage(side) {
  return stagesOf(side)[state.steps[side]];
}
