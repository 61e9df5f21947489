/* What follows from the data: a subprogram's listing at each step, and whose each line is. */
import { linesOf, listingOf, markChanges, summariseChanges } from './changes.js';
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
 * The splices go down the listing, so one walk applies them all.
 * @param {number[]} indices
 * @param {number[][]} splices
 */
function applySplices(indices, splices) {
  const result = [];
  let next = 0;
  for (const splice of splices) {
    while (result.length < splice[0]) result.push(indices[next++]);
    next += splice[1];
    for (let i = 2; i < splice.length; i++) result.push(splice[i]);
  }
  return result.concat(indices.slice(next));
}

/**
 * A stage whose lines are made when they are first asked for.
 * @param {Omit<T.Stage, 'lines'>} stage
 * @param {() => T.Line[]} makeLines
 * @returns {T.Stage}
 */
function withLines(stage, makeLines) {
  /** @type {T.Line[] | undefined} */
  let lines;
  return { ...stage, get lines() { return lines || (lines = makeLines()); } };
}

/**
 * @param {T.Page} page
 * @param {T.Config} config
 * @param {T.Unit} unit
 * @returns {T.Stage[]}
 */
function replay(page, config, unit) {
  let listing = listingOf(config.rows, []);
  let graph = page.graphs[0];
  /** @type {number[] | undefined} the rows under the scaffolding, while there is some */
  let bare;
  /** @type {Map<string, number>} */
  const runs = new Map();
  /** @type {T.Step[]} */
  const steps = [...unit.steps, { pass: FINAL_STEP, remarks: unit.lateRemarks }];
  return steps.map(({ pass, splices, isScaffolding, remarks = [], graph: graphIndex = 0 }, i) => {
    const run = (runs.get(pass) || 0) + 1;
    runs.set(pass, run);
    const name = pass === FINAL_STEP ? FINAL_NAME : run > 1 ? `${pass}.${run}` : pass;
    const common = { pass, name, remarks, hasChanges: Boolean(splices) };
    const before = listing;
    if (!splices) {
      return withLines({ ...common, counts: {}, touched: [], graph }, () => linesOf(before));
    }
    const indices = applySplices(before.indices, splices);
    const after = listing = listingOf(config.rows, indices);
    graph = page.graphs[graphIndex];
    const takesDown = bare?.length === indices.length && bare.every((n, k) => n === indices[k]);
    bare = isScaffolding ? bare || before.indices : undefined;
    const scaffolding = isScaffolding ? 'up' : takesDown ? 'down' : undefined;
    const { counts, touched } = summariseChanges(before, after);
    return withLines({ ...common, counts: i === 0 ? {} : counts, touched, graph, scaffolding },
      () => (i === 0 ? linesOf(after) : markChanges(before, after)));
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
