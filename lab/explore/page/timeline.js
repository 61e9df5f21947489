/* The list of passes, and the footer that tells of the current one. */
import { FATE_SIGNS } from './changes.js';
import { byId, html, plural } from './dom.js';
import { NO_CODE } from './machine.js';
import { FINAL_STEP, currentStage, stagesOf, unitOf } from './model.js';
import { isIdle, listedStages } from './search.js';
import { inSheets, keepPlace } from './sheets.js';
import * as T from './types.js';

/**
 * @param {T.Stage} stage
 * @param {boolean} inWords
 */
function countSpans({ counts }, inWords) {
  return Object.entries(FATE_SIGNS).filter(([fate]) => counts[fate]).map(([fate, sign]) =>
    html('span', `count ${fate}`, {}, inWords ? `${counts[fate]} ${fate}` : sign + counts[fate]));
}

/**
 * A pass on loops first gives them preheaders and exit blocks, even if it then finds nothing to do,
 * and simplify-cfg takes them away again. Such pairs are listed, but must not crowd out the rest.
 * @param {T.Stage} stage
 */
function isMinor(stage) {
  const { scaffolding, remarks } = stage;
  return isIdle(stage) || scaffolding === 'down' || (scaffolding === 'up' && remarks.length === 0);
}

/**
 * The nearest match of the search in that direction, or else the nearest step that matters.
 * @param {T.App} app
 * @param {1 | -1} direction
 * @returns {T.Stage | undefined}
 */
export function neighbourStep(app, direction) {
  const { side } = app.state;
  const stages = stagesOf(app, side);
  const listed = new Set(listedStages(app).filter((s) => app.state.query.trim() || !isMinor(s)));
  const current = currentStage(app, side);
  let index = (current ? stages.indexOf(current) : 0) + direction;
  while (stages[index] && !listed.has(stages[index])) index += direction;
  return stages[index];
}

/**
 * @param {T.App} app
 * @param {T.Stage} stage
 */
function stepItem(app, stage) {
  const counts = countSpans(stage, false);
  const hasOnlyRemarks = counts.length === 0 && stage.remarks.length > 0;
  return html('li', '', {}, html('button', isMinor(stage) ? 'step idle' : 'step', {
    'data-step': stage.name,
    'aria-current': stage === currentStage(app, app.state.side) ? 'step' : undefined,
    title: app.page.passes[stage.pass],
  }, html('span', 'name', {}, stage.pass), html('span', 'counts', {},
    hasOnlyRemarks ? html('span', 'count faint', {}, plural(stage.remarks.length, 'remark'))
      : counts)));
}

/**
 * @param {T.App} app
 * @param {T.Stage[]} run
 * @param {number} first its index among all steps
 */
function foldedItems(app, run, first) {
  const current = currentStage(app, app.state.side);
  const isOpen = app.state.unfolded.has(first) || run.some((stage) => stage === current);
  const fold = html('button', 'fold', { 'data-fold': first, 'aria-expanded': String(isOpen) },
    `${isOpen ? '▾' : '▸'} ${run.length} without effect`);
  return [html('li', '', {}, fold), ...isOpen ? run.map((stage) => stepItem(app, stage)) : []];
}

/** @param {T.App} app */
export function drawTimeline(app) {
  const [stages, listed] = [stagesOf(app, app.state.side), new Set(listedStages(app))];
  const items = [];
  let firstUnlisted = 0;
  for (const [index, stage] of stages.entries()) {
    if (!listed.has(stage)) continue;
    if (!app.state.query.trim() && firstUnlisted < index) {
      items.push(...foldedItems(app, stages.slice(firstUnlisted, index), firstUnlisted));
    }
    items.push(stepItem(app, stage));
    firstUnlisted = index + 1;
  }
  if (items.length === 0) items.push(html('li', 'notice', {}, 'No pass matches.'));
  byId(app, 'timeline').replaceChildren(...items);
  // The list is one stop for Tab, and the arrows move within it.
  const buttons = items.flatMap((item) => [...item.getElementsByTagName('button')]);
  const stop = buttons.find((button) => button.hasAttribute('aria-current')) || buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
  // Not `disabled`, which would take the focus away.
  byId(app, 'previous').setAttribute('aria-disabled', String(!neighbourStep(app, -1)));
  byId(app, 'next').setAttribute('aria-disabled', String(!neighbourStep(app, 1)));
}

/**
 * @param {T.Stage} stage
 * @param {T.Remark} remark
 */
function remarkRow(stage, [pass, line, text, quad, missed]) {
  return html('div', missed ? 'remark missed' : 'remark', { 'data-line': line || undefined },
    html('span', '', {}, line ? `line ${line}` : ''),
    html('span', '', {}, pass === stage.pass ? '' : `${pass}: `, text, html('code', '', {}, quad)));
}

/**
 * @param {T.App} app
 * @param {T.Stage} stage
 */
function purposeOf(app, stage) {
  if (stage.pass !== FINAL_STEP) return app.page.passes[stage.pass];
  return unitOf(app, app.state.side)?.machine ? 'what the back end turns into assembly' : NO_CODE;
}

/** @param {T.Stage} stage */
function effectOf(stage) {
  if (stage.scaffolding === 'up') return 'It only gave loops the form that their passes need.';
  if (stage.scaffolding === 'down') return 'It only took away what passes on loops had put up.';
  if (stage.hasChanges || stage.pass === FINAL_STEP) return countSpans(stage, true);
  return stage.remarks.some(([, , , , missed]) => !missed)
    ? 'What it did does not show in these quadruples: see its remarks.'
    : 'It changed nothing here.';
}

/**
 * @param {T.Stage} stage
 * @param {number} index
 */
function insteadOfRemarks(stage, index) {
  if (index === 0) {
    return 'Press → to step through the passes. Point at a line, a value or a block to mark it ' +
      'in every pane, and click to hold it. Press ? for the keys.';
  }
  const isUnexplained = stage.hasChanges && !stage.scaffolding && stage.pass !== 'rename';
  return isUnexplained ? 'No remarks here. This follows from what it did to another subprogram.'
    : 'No remarks.';
}

/** @param {T.App} app */
export function drawFooter(app) {
  const [stages, stage] = [stagesOf(app, app.state.side), currentStage(app, app.state.side)];
  const [pass, remarks] = [byId(app, 'pass'), byId(app, 'remarks')];
  if (!stage) {
    pass.replaceChildren();
    remarks.replaceChildren();
    return;
  }
  const index = stages.indexOf(stage);
  pass.replaceChildren(
    html('h2', '', {}, `${stage.pass} `,
      html('span', 'faint', {}, `step ${index + 1} of ${stages.length}`)),
    html('p', '', {}, purposeOf(app, stage)),
    html('p', 'faint', {}, effectOf(stage)));
  const restorePlace = keepPlace(remarks);
  remarks.replaceChildren(...inSheets(stage.remarks, (remark) => remarkRow(stage, remark),
    ([, line]) => ({ lines: [line] })));
  restorePlace();
  if (stage.remarks.length === 0) {
    remarks.append(html('p', 'faint', {}, insteadOfRemarks(stage, index)));
  }
  if (remarks.dataset.of !== `${app.state.unit} ${stage.name}`) remarks.scrollTop = 0;
  remarks.dataset.of = `${app.state.unit} ${stage.name}`;
}
