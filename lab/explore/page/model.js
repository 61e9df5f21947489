/* What follows from the data: a subprogram's listing at each step, and whose each line is. */
import { ROW, countFates, markChanges } from './changes.js';
import * as T from './types.js';

export const FINAL_STEP = 'final code';
export const FINAL_NAME = 'final';

/**
 * @param {T.App} app
 * @param {number} side
 */
export function unitOf({ page, state }, side) {
  return page.configs[side]?.units.find((unit) => unit.name === state.unit);
}

/** @param {T.Page} page */
export function unitNames(page) {
  return [...new Set(page.configs.flatMap((config) => config.units.map((unit) => unit.name)))];
}

/**
 * @param {T.Config} config
 * @param {number[]} indices
 * @returns {T.Line[]}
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
 * @param {T.Page} page
 * @param {T.Config} config
 * @param {T.Unit} unit
 * @returns {T.Stage[]}
 */
function replay(page, config, unit) {
  /** @type {number[]} */
  let indices = [];
  /** @type {T.Line[]} */
  let plain = [];
  let graph = page.graphs[0];
  let bare = ''; // the rows under the scaffolding, while there is some
  /** @type {Map<string, number>} */
  const runs = new Map();
  /** @type {T.Step[]} */
  const steps = [...unit.steps, { pass: FINAL_STEP, remarks: unit.lateRemarks }];
  return steps.map(({ pass, splices, isScaffolding, remarks = [], graph: graphIndex = 0 }, i) => {
    const run = (runs.get(pass) || 0) + 1;
    runs.set(pass, run);
    const name = pass === FINAL_STEP ? FINAL_NAME : run > 1 ? `${pass}.${run}` : pass;
    const common = { pass, name, remarks, hasChanges: Boolean(splices) };
    if (!splices) return { ...common, lines: plain, counts: {}, graph };
    const [before, indicesBefore] = [plain, indices];
    indices = applySplices(indices, splices);
    plain = linesOf(config, indices);
    graph = page.graphs[graphIndex];
    const lines = i === 0 ? plain : markChanges(before, plain);
    const takesDown = bare === indices.join();
    bare = isScaffolding ? bare || indicesBefore.join() : '';
    const scaffolding = isScaffolding ? 'up' : takesDown ? 'down' : undefined;
    return { ...common, lines, counts: countFates(lines), graph, scaffolding };
  });
}

/** @type {WeakMap<T.Config, {unit: T.Unit, stages: T.Stage[]}>} the latest only */
const replayed = new WeakMap();

/**
 * Empty if that configuration has no such subprogram.
 * @param {T.App} app
 * @param {number} side
 */
export function stagesOf(app, side) {
  const [config, unit] = [app.page.configs[side], unitOf(app, side)];
  if (!unit) return [];
  if (replayed.get(config)?.unit !== unit) {
    replayed.set(config, { unit, stages: replay(app.page, config, unit) });
  }
  return replayed.get(config)?.stages || [];
}

/**
 * The step is kept by name, so that it outlasts a change of subprogram or of data. If there is no
 * such run of the pass, its last run stands in, or else the end.
 * @param {T.App} app
 * @param {number} side
 * @returns {T.Stage | undefined}
 */
export function currentStage(app, side) {
  const [stages, name] = [stagesOf(app, side), app.state.steps[side]];
  return stages.find((stage) => stage.name === name) ||
    stages.filter((stage) => stage.pass === name.split('.')[0]).pop() || stages[stages.length - 1];
}

/**
 * The source lines of a subprogram as it was first seen: its heading, and those with its code.
 * @param {T.Config} config
 * @param {T.Unit} unit
 */
export function extentOf(config, unit) {
  const [heading, ...body] = applySplices([], unit.steps[0].splices || [])
    .map((index) => config.rows[index][3]);
  return { heading, body: [...new Set(body.filter((n) => n > heading))].sort((a, b) => a - b) };
}

/**
 * For each source line, the subprograms that have code on it, or else the innermost around it.
 * @param {T.Config} config
 */
export function ownersOfLines(config) {
  const extents = config.units.map((unit) => ({ unit, ...extentOf(config, unit) }));
  /** @type {Map<number, string[]>} */
  const owners = new Map();
  const written = extents.filter(({ unit }) => unit.steps[0].pass === 'lowering');
  for (const { unit, heading, body } of written.sort((a, b) => a.heading - b.heading)) {
    // The main block has no quadruple for its `end`.
    const last = (body[body.length - 1] || heading) + (owners.size === 0 ? 1 : 0);
    for (let line = heading; line <= last; line++) owners.set(line, [unit.name]);
  }
  for (const { unit, heading, body } of extents) {
    for (const line of [heading, ...body]) owners.get(line)?.push(unit.name);
  }
  return owners;
}
