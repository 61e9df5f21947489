/* The list of passes, and the footer that tells of the current one. */
/* exported drawTimeline, drawFooter, neighbourStep */

/**
 * @param {Stage} stage
 * @param {boolean} inWords
 */
function countSpans({ counts }, inWords) {
  return Object.entries(FATE_SIGNS).filter(([fate]) => counts[fate]).map(([fate, sign]) =>
    html('span', `count ${fate}`, {}, inWords ? `${counts[fate]} ${fate}` : sign + counts[fate]));
}

/**
 * Without a search, the passes that changed something. With one, those that have the words in their
 * name, in a remark or in a quadruple that they touched.
 * @param {Stage} stage
 */
function isListed(stage) {
  if (!state.query) return !stage.isIdle;
  return matchesQuery(stage.pass) ||
    stage.remarks.some(([, , text, quad]) => matchesQuery(`${text} ${quad}`)) ||
    stage.lines.some((line) => line.fate && matchesQuery(line.text));
}

/**
 * The nearest listed step in that direction, or -1.
 * @param {1 | -1} direction
 */
function neighbourStep(direction) {
  const stages = stagesOf(state.side);
  let index = state.steps[state.side] + direction;
  while (stages[index] && !isListed(stages[index])) index += direction;
  return stages[index] ? index : -1;
}

/**
 * @param {Stage} stage
 * @param {number} index
 */
function stepItem(stage, index) {
  return html('li', '', {}, button(stage.isIdle ? 'step idle' : 'step', {
    'aria-current': index === state.steps[state.side] ? 'step' : undefined,
    title: page.passes[stage.pass],
  }, () => goToStep(index), html('span', 'cut', {}, stage.pass), countSpans(stage, false)));
}

/**
 * @param {Stage[]} stages
 * @param {number} first
 * @param {number} end
 */
function foldedItems(stages, first, end) {
  const current = state.steps[state.side];
  const isOpen = state.unfolded.has(first) || (first <= current && current < end);
  const toggle = () => {
    if (!state.unfolded.delete(first)) state.unfolded.add(first);
    drawTimeline();
  };
  const fold = button('fold', { 'aria-expanded': String(isOpen) }, toggle,
    `${isOpen ? '▾' : '▸'} ${end - first} without effect`);
  const inside = isOpen ? stages.slice(first, end) : [];
  return [html('li', '', {}, fold), ...inside.map((stage, i) => stepItem(stage, first + i))];
}

function drawTimeline() {
  const stages = stagesOf(state.side);
  const items = [];
  let firstUnlisted = 0;
  for (const [index, stage] of stages.entries()) {
    if (!isListed(stage)) continue;
    if (!state.query && firstUnlisted < index) {
      items.push(...foldedItems(stages, firstUnlisted, index));
    }
    items.push(stepItem(stage, index));
    firstUnlisted = index + 1;
  }
  if (items.length === 0) items.push(html('li', 'notice', {}, 'No pass matches.'));
  byId('timeline').replaceChildren(...items);
  byId('previous').toggleAttribute('disabled', neighbourStep(-1) < 0);
  byId('next').toggleAttribute('disabled', neighbourStep(1) < 0);
}

/**
 * @param {Stage} stage
 * @param {Remark} remark
 */
function remarkRow(stage, [pass, line, text, quad, missed]) {
  return html('div', missed ? 'remark missed' : 'remark', { 'data-line': line },
    html('span', '', {}, `line ${line}`),
    html('span', '', {}, pass === stage.pass ? '' : `${pass}: `, text, html('code', '', {}, quad)));
}

/** @param {Stage} stage */
function purposeOf(stage) {
  if (stage.pass !== FINAL_STEP) return page.passes[stage.pass];
  return machineOf(state.side) ? 'what the back end turns into assembly' : NO_CODE;
}

/** @param {Stage} stage */
function effectOf(stage) {
  if (stage.isScaffolding) return 'Only the empty blocks that passes on loops need came or went.';
  return stage.isIdle ? 'It changed nothing here.' : countSpans(stage, true);
}

function drawFooter() {
  const stage = currentStage(state.side);
  byId('pass').replaceChildren();
  byId('remarks').replaceChildren();
  if (!stage) return;
  const place = `step ${state.steps[state.side] + 1} of ${stagesOf(state.side).length}`;
  byId('pass').append(
    html('h2', '', {}, `${stage.pass} `, html('span', 'faint', {}, place)),
    html('p', '', {}, purposeOf(stage)),
    html('p', 'faint', {}, effectOf(stage)));
  const hint = state.steps[state.side] > 0 ? 'No remarks.'
    : 'Press → to step through the passes. Point at a line, a value or a block to mark it in ' +
      'every pane, and click to hold it.';
  byId('remarks').append(...stage.remarks.map((remark) => remarkRow(stage, remark)));
  if (stage.remarks.length === 0) byId('remarks').append(html('p', 'faint', {}, hint));
  byId('remarks').scrollTop = 0;
}
