/* Links, the keyboard, searching, and whether all can be reached and read. See page_test.js. */
/* eslint-env browser */
'use strict';

const assert = require('assert').strict;
const { execSync } = require('child_process');
const {
  ALL_PANES, QUICKSORT, address, currentPass, explore, isInSight, markedLines, pageTest, search,
  writeProgram,
} = require('./steps');

const PAIR = ['--config=-O0', '--config=-O2', QUICKSORT];

const TWICE = writeProgram('twice.pcl', `program twice;
  var a : array [9] of integer; k : integer;
  function get(j : integer) : integer;
  begin result := a[j] end;
begin
  k := readInteger(); a[0] := k;
  writeInteger(get(3));
  writeInteger(get(k))
end.`);

/* Each line has quadruples that fold in the pane, and two blocks. Only the last lines simplify. */
const FAR = writeProgram('far.pcl', `program far; var s, late : integer; begin
${'if readInteger() > s then writeInteger(s * readInteger() + 1000000007);\n'.repeat(160)}\
late := readInteger();
writeInteger(late * 1);
${'writeInteger(readInteger());\n'.repeat(60)}\
writeInteger(late + 0) end.`);

const WORD = 'long'.repeat(30);
const LONG_LINE = `  writeString("${'καλημέρα '.repeat(130)}the end");`;
const LONG = writeProgram('long.pcl', `program long;
  var ${WORD} : integer; a : array [9] of integer;
${Array.from({ length: 60 }, (_, i) => `  procedure p${i}(); begin end;`).join('\n')}
begin
  ${WORD} := readInteger(); a[${WORD}] := 1;
${LONG_LINE}
end.`);

const focused = (tab) => tab.all(':focus', (elements) =>
  elements.pop()?.outerHTML.replace(/>.*/s, ''));

const hasTip = async (tab) => await tab.count('#tip:not([hidden])') > 0;

async function tabTo(tab, selector) {
  for (let presses = 0; await tab.count(`${selector}:focus`) === 0; presses++) {
    assert.ok(presses < 40, `Tab does not reach ${selector}`);
    await tab.press('Tab');
  }
}

/** All that tells one view from another. */
const look = (tab) => tab.all('#viewer', ([viewer]) => {
  const texts = (selector) => [...viewer.querySelectorAll(selector)].map((e) => e.textContent);
  return {
    theme: viewer.dataset.theme,
    size: getComputedStyle(viewer).fontSize,
    fields: [...viewer.querySelectorAll('select, input')].map((field) => field.value),
    widths: [...viewer.querySelectorAll('.pane')].map((p) => Math.round(p.offsetWidth / 4)),
    texts: ['[aria-pressed=true]', '.pane:not([hidden]) .note', '#timeline li', '[aria-current]',
      '.marked'].map(texts),
  };
});

pageTest('a link gives the same view in the same tab and in a new one', async (tab) => {
  await explore(tab, PAIR);
  const first = await look(tab);
  const bare = await address(tab);
  await tab.press('c', 'Home', 'ArrowRight', 't', '9');
  await tab.click('[data-action=larger]');
  await tab.click('[data-pane=source] [data-line="29"]');
  await tab.all('.splitter', ([splitter]) => splitter.focus());
  await tab.press('ArrowRight');
  await search(tab, 'pivot');
  const [link, seen] = [await address(tab), await look(tab)];
  assert.deepEqual(await markedLines(tab, 'quads'), ['29']);
  assert.match(await tab.text('[data-config][aria-pressed=true]'), /-O2/);

  for (const [place, expected] of [[`${bare}#`, first], [link, seen]]) {
    await tab.page.evaluate((href) => new Promise((resolve) => {
      addEventListener('hashchange', () => setTimeout(resolve));
      location.href = href;
    }), place);
    assert.deepEqual((await look(tab)).texts[0], expected.texts[0]);
  }
  assert.deepEqual(await look(tab), seen);
  await tab.newTab();
  await tab.open(link);
  await tab.waitFor('#viewer');
  assert.deepEqual(await look(tab), seen);
  assert.ok(await isInSight(tab, '[data-pane=quads][data-side="1"] .marked'));
});

pageTest('back and forward retrace the steps, and a wrong address does no harm', async (tab) => {
  await explore(tab, ['-O2', QUICKSORT],
    { fragment: 'function=none&side=2&step=lowering.7&text=x&widths=quads_0&quad="]&unfolded=a' });
  await tab.press('ArrowRight', 'ArrowRight');
  for (const [way, pass] of [[-1, 'rename'], [-1, 'lowering'], [1, 'rename']]) {
    await tab.page.evaluate((delta) => history.go(delta), way);
    await tab.waitFor(async () => await currentPass(tab) === pass);
  }
});

pageTest('the keyboard marks a line, reads a badge and keeps its place', async (tab) => {
  await explore(tab, ['-O2', TWICE], { fragment: 'function=get' });
  await tabTo(tab, '.step');
  await tab.press('ArrowRight');
  assert.match(await focused(tab), /data-step="rename"/);
  await tab.press('ArrowDown', 'Enter');
  assert.match(await focused(tab), /data-(step|fold)/);

  await tab.press('Home');
  await tabTo(tab, '[data-pane=source] .content');
  await tab.press('ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter', 'Tab');
  assert.deepEqual(await markedLines(tab, 'quads'), ['4']);
  assert.ok(await hasTip(tab));
  await tab.press('Escape');
  assert.ok(!await hasTip(tab));

  await tab.press('p', 'ArrowDown', 'ArrowRight');
  assert.equal(await currentPass(tab), 'rename');
  assert.match(await focused(tab), /class="row.*data-line="4"/);
  await tab.press('w', 'Enter');
  assert.match(await address(tab), /value=0:j/);
});

pageTest('the keyboard scrolls a wide pane sideways', async (tab) => {
  await explore(tab, [LONG], { fragment: 'panes=tokens-quads' });
  const scrolled = () => tab.all('[data-pane=tokens] .content', ([area]) => area.scrollLeft);
  await tabTo(tab, '[data-pane=tokens] .content');
  await tab.press('ArrowRight');
  assert.ok(await scrolled() > 0);
  await tab.press('Shift+ArrowLeft', '.');
  assert.equal(await scrolled(), 0);
  assert.equal(await currentPass(tab), 'final code');
});

pageTest('every pass with a remark is listed', async (tab) => {
  const remarks = execSync(`"$PCLC" -O2 --remarks --function=sort -fsyntax-only ${QUICKSORT} 2>&1`);
  const passes = new Set(String(remarks).match(/(?<=\[)[\w-]+(?=\]$)/gm));
  await explore(tab, ['-O2', QUICKSORT], { fragment: 'function=sort' });
  const listed = await tab.texts('.step .name');
  assert.ok(passes.has('ipa-prop'));
  assert.deepEqual([...passes].filter((pass) => !listed.includes(pass)), []);
  await search(tab, 'always lies between');
  assert.equal(await currentPass(tab), 'ipa-prop');
  assert.match(await tab.text('#pass'), /does not show in these quadruples/);
});

pageTest('each copy of a check has its fate and reason, in a tip that goes away', async (tab) => {
  await explore(tab, ['-O2', TWICE]);
  assert.deepEqual(await tab.texts('[data-line="4"] .badge'), ['✓', '!']);
  await tab.click('[data-line="4"] .badge');
  const [removed, kept] = await tab.texts('#tip .copy');
  assert.match(removed, /removed in twice, inlined at 7:16.*holds for these constants/);
  assert.match(kept, /kept in twice, inlined at 8:16.*not known to stay below/);
  for (const leave of [() => tab.point('#search'), () => tab.press('End')]) {
    await tab.point('[data-line="4"] .badge.kept');
    assert.ok(await hasTip(tab));
    await leave();
    assert.ok(!await hasTip(tab));
  }
});

pageTest('a held line stays in view through the passes', async (tab) => {
  await explore(tab, ['-O2', QUICKSORT], { fragment: 'function=sort&panes=source-quads-flow' });
  await tab.click('[data-pane=source] [data-line="34"]');
  for (let step = 0; step < 14; step++) {
    await tab.press('ArrowRight');
    for (const pane of ['quads', 'flow']) {
      assert.ok(await isInSight(tab, `[data-pane=${pane}] .marked`), `${pane}, step ${step}`);
    }
  }
});

pageTest('a search finds whole names', async (tab) => {
  for (const [statement, form] of [['pi := i; i := pi;', /^i\.\d$/], ['i := i * i;', /^\$\d$/]]) {
    const program = writeProgram(`${statement}.pcl`, `program p; var i, pi : integer;
      begin i := readInteger(); ${statement.repeat(25)} writeInteger(i) end.`);
    await explore(tab, ['--passes=dce', program], { fragment: 'step=rename&panes=quads' });
    const names = await tab.texts('.value');
    const name = names.find((one) =>
      form.test(one) && names.some((other) => other !== one && other.includes(one)));
    await tab.press('/');
    await tab.page.keyboard.type(name);
    const found = await tab.all('.found', (rows) => rows.map((row) =>
      [...row.querySelectorAll('.value')].map((value) => value.textContent)));
    assert.ok(found.length > 0);
    assert.deepEqual(found.filter((row) => !row.includes(name)), []);
  }
});

pageTest('a small window opens at the main block, and cuts no line', async (tab) => {
  await explore(tab, ['--config=-O0 -fno-licm -fno-inline -fno-cse', '--config=-O1', LONG],
    { fragment: 'function=long&panes=source-quads-flow-registers-assembly' });
  assert.ok(await isInSight(tab, '[data-pane=source] [data-line="64"] .gutter'));
  assert.match(await tab.text('[data-pane=source] [data-line="65"]'), /the end"\);$/);
  const cut = await tab.all('#viewer, #viewer :is(div, span, h1, h2, button)', (elements) =>
    elements.filter((element) => element.scrollWidth > element.clientWidth + 1 &&
      !element.matches('.pane, .stay, :is([data-pane=flow], [data-pane=registers]) .content') &&
      getComputedStyle(element).display !== 'inline').map((e) => e.outerHTML.slice(0, 80)));
  assert.deepEqual(cut, []);
  assert.ok(await tab.all('.pane:not([hidden])', (panes) => panes.every((pane) =>
    pane.getBoundingClientRect().right < innerWidth &&
    pane.getBoundingClientRect().bottom < innerHeight)));
});

pageTest('axe finds no fault in either theme', async (tab) => {
  await explore(tab, ['-O2', TWICE], { fragment: `${ALL_PANES}&function=twice&step=inline` });
  for (const theme of ['light', 'dark']) {
    await tab.click('[data-pane=quads] .added .value');
    await tab.point('[data-pane=source] .badge');
    assert.equal(await tab.count(`#viewer[data-theme=${theme}]`), 1);
    assert.deepEqual(await tab.violations(), []);
    await tab.press('?');
    assert.deepEqual(await tab.violations(), []);
    await tab.press('Escape', 'Escape', 'Escape', 't');
  }
});

/* axe sees only what is on the screen. */
pageTest('each colour of text can be read on each background', async (tab) => {
  await explore(tab, ['-O2', TWICE]);
  const luminance = (hex) => hex.match(/\w\w/g).map((part) => parseInt(part, 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0);
  const colours = (names) => tab.all('#viewer', ([viewer], list) =>
    list.map((name) => getComputedStyle(viewer).getPropertyValue(`--${name}`)), names.split(' '));
  for (const theme of ['light', 'dark']) {
    const inks = await colours(
      'ink faint accent added removed changed moved kept loop keyword literal');
    for (const ground of await colours('page paper mark exact')) {
      for (const ink of inks) {
        const [dark, light] = [ink, ground].map(luminance).sort((a, b) => a - b);
        assert.ok((light + 0.05) / (dark + 0.05) >= 4.5, `${ink} on ${ground}, ${theme}`);
      }
    }
    await tab.press('t');
  }
});

pageTest('rows that are far away are made when they are wanted', async (tab) => {
  const inPane = (pane, selector) => isInSight(tab, `[data-pane=${pane}] ${selector}`);
  const panes = ['tokens', 'quads', 'flow', 'registers', 'assembly'];
  await explore(tab, ['-O0', '-falgebra', FAR],
    { fragment: `panes=${panes.join('-')}&line=120`, width: 1900, env: { PATH: '' } });
  for (const pane of panes) {
    assert.ok(await inPane(pane, '.marked'), pane);
    assert.equal(await tab.count(`[data-pane=${pane}] [data-line="60"]`), 0, pane);
  }
  const heightOfMark = () => tab.all('[data-pane=quads] .marked',
    ([row]) => Math.round(row.getBoundingClientRect().top));
  const height = await heightOfMark();
  await tab.press('End');
  assert.ok(Math.abs(await heightOfMark() - height) <= 1);

  await tab.press('Escape');
  await search(tab, 'late');
  assert.ok(await inPane('quads', '.found'));
  await search(tab, 'algebra');
  assert.ok(await inPane('quads', '.changed[data-line="163"]'));
  await tab.press('n');
  assert.ok(await inPane('quads', '.changed[data-line="224"]'));

  await tab.all('[data-pane=assembly] .content', ([area]) => area.scrollTo(0, 1e6));
  await tab.waitFor(() => inPane('assembly', '[data-line="224"]'));
});
