/* The controls, the keys, and the address, whose fragment keeps the view for a link or a reload. */

const TEXT_ZOOM_STEP = 1.12;

const unitChooser = /** @type {HTMLSelectElement} */ (byId('unit'));
const searchBox = /** @type {HTMLInputElement} */ (byId('search'));
/** @type {string[]} */
let unitNames = [];
let textZoom = 1;

function drawControls() {
  unitChooser.value = state.unit;
  for (const [index, toggle] of [...byId('toggles').children].entries()) {
    toggle.setAttribute('aria-pressed', String(state.panes.has(PANE_KINDS[index].id)));
  }
  for (const [side, toggle] of [...byId('sides').children].entries()) {
    toggle.setAttribute('aria-pressed', String(side === state.side));
  }
}

function draw() {
  drawControls();
  drawTimeline();
  drawFooter();
  drawPanes();
  markAgain();
  scrollToShow(byId('timeline'), [...document.querySelectorAll('[aria-current=step]')]);
  const steps = state.steps.slice(0, page.configs.length).join('-');
  location.replace(`#function=${state.unit}&step=${steps}&panes=${[...state.panes].join('-')}`);
}

/** @param {number} index */
function goToStep(index) {
  if (!stagesOf(state.side)[index]) return;
  state.steps[state.side] = index;
  draw();
  scrollToChange();
}

/**
 * Two configurations open at their ends, where they differ.
 * @param {string} name
 */
function chooseUnit(name) {
  if (!unitNames.includes(name)) return;
  state.unit = name;
  state.unfolded.clear();
  state.steps = page.configs.map((_, side) =>
    (page.configs.length > 1 ? Math.max(stagesOf(side).length - 1, 0) : 0));
  letGo();
  draw();
  scrollToUnit();
}

/** @param {number} side */
function chooseSide(side) {
  state.side = side;
  state.unfolded.clear();
  draw();
}

/** @param {string} id */
function togglePane(id) {
  if (!state.panes.delete(id)) state.panes.add(id);
  draw();
}

/** @param {string} query */
function search(query) {
  searchBox.value = query;
  state.query = query.trim().toLowerCase();
  draw();
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
}

/** @param {number} factor */
function zoomText(factor) {
  textZoom *= factor;
  document.documentElement.style.setProperty('--zoom', String(textZoom));
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => goToStep(neighbourStep(-1)),
  ArrowRight: () => goToStep(neighbourStep(1)),
  Home: () => goToStep(0),
  End: () => goToStep(stagesOf(state.side).length - 1),
  Escape: () => { letGo(); search(''); },
  '[': () => chooseUnit(unitNames[unitNames.indexOf(state.unit) - 1]),
  ']': () => chooseUnit(unitNames[unitNames.indexOf(state.unit) + 1]),
  '/': () => searchBox.select(),
  '?': () => /** @type {HTMLDialogElement} */ (byId('guide')).showModal(),
  c: () => chooseSide((state.side + 1) % page.configs.length),
  n: scrollToNextChange,
  t: () => setTheme(document.documentElement.dataset.theme !== 'dark'),
  ...Object.fromEntries(PANE_KINDS.map(({ id }, index) => [index + 1, () => togglePane(id)])),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId('guide').hasAttribute('open')) return;
  let action = KEYS[event.key];
  if (event.target === searchBox) {
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    searchBox.blur();
    if (event.key === 'Enter') action = () => goToStep(stagesOf(state.side).findIndex(isListed));
  }
  if (!action) return;
  event.preventDefault();
  action();
}

function makeControls() {
  unitChooser.append(...unitNames.map((name) => html('option', '', {}, name)));
  byId('toggles').append(...PANE_KINDS.map(({ id, title }, index) =>
    button('', { title: `Key ${index + 1}` }, () => togglePane(id), title)));
  byId('sides').append(...page.configs.map(({ name }, side) =>
    button('cut', { title: name }, () => chooseSide(side), name)));
  unitChooser.addEventListener('change', () => chooseUnit(unitChooser.value));
  searchBox.addEventListener('input', () => search(searchBox.value));
  const clicks = {
    previous: KEYS.ArrowLeft, next: KEYS.ArrowRight, theme: KEYS.t, help: KEYS['?'],
    smaller: () => zoomText(1 / TEXT_ZOOM_STEP), larger: () => zoomText(TEXT_ZOOM_STEP),
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener('click', action);
  byId('panes').addEventListener('click', ({ target }) => {
    const node = target instanceof Element && target.closest('[data-unit]');
    if (node) chooseUnit(node.getAttribute('data-unit') || '');
  });
  document.addEventListener('keydown', onKey);
}

/** Of the subprograms that get code of their own, the one with the most loops. */
function mostInterestingUnit() {
  const interest = (/** @type {Unit} */ { machine, steps }) => (!machine ? -1
    : page.graphs[steps[0].graph || 0].nodes.filter((node) => node[0] === node[3]).length);
  return page.configs[0].units.reduce((a, b) => (interest(b) > interest(a) ? b : a)).name;
}

function openView() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const usual = page.configs.length > 1 ? 'source-quads-assembly' : 'source-quads-flow-assembly';
  const wanted = (asked.get('panes') || usual).split('-');
  state.panes = new Set(PANE_KINDS.map(({ id }) => id).filter((id) => wanted.includes(id)));
  chooseUnit(unitNames.find((name) => name === asked.get('function')) || mostInterestingUnit());
  for (const [side, step] of (asked.get('step') || '').split('-').entries()) {
    const exists = step && page.configs[side] && stagesOf(side)[Number(step)];
    if (exists) state.steps[side] = Number(step);
  }
  goToStep(state.steps[state.side]);
}

/** @param {string} advice */
function showOnlyAdvice(advice) {
  document.body.style.display = 'block';
  document.body.replaceChildren(html('div', 'notice', {}, html('h1', '', {}, page.file),
    html('p', '', { id: 'advice' }, `${advice[0].toUpperCase()}${advice.slice(1)}.`),
    html('p', '', {}, `Subprograms: ${page.names.join(', ')}`)));
}

function start() {
  const darkness = matchMedia('(prefers-color-scheme: dark)');
  setTheme(darkness.matches);
  darkness.addEventListener('change', () => setTheme(darkness.matches));
  byId('file').textContent = page.file.replace(/.*\//s, '');
  document.title = `${page.file} · pclc explore`;
  if (page.advice) {
    showOnlyAdvice(page.advice);
    return;
  }
  unitNames = [...new Set(page.configs.flatMap((c) => c.units.map((unit) => unit.name)))];
  makeControls();
  startLinking();
  openView();
}

readData().then(start);
