/* The page of `pclc explore`, used with keys and a mouse in Chromium: `make browser-test`. */
'use strict';

const assert = require('assert').strict;
const fs = require('fs');
const path = require('path');
const { after, test } = require('node:test');
const { Browser } = require('./browser');

const QUICKSORT = 'examples/bench/quicksort.pcl';
const ALL_PANES = 'panes=source-tokens-tree-quads-flow-dom-calls-registers-assembly';

const browser = new Browser();
after(() => browser.close());

function pageTest(name, body) {
  test(name, { timeout: 120000 }, async () => {
    browser.errors = [];
    await body();
    assert.deepEqual(browser.errors, []);
  });
}

const text = async (selector) => (await browser.texts(selector)).join('\n');
const count = async (selector) => (await browser.texts(selector)).length;
const currentPass = () => text('[aria-current=step] .cut');
const markedLines = async (pane) => [...new Set(
  await browser.texts(`[data-pane=${pane}] .marked .gutter`))];

function writeProgram(name, source) {
  const file = path.join(browser.folder, name);
  fs.writeFileSync(file, source);
  return file;
}

pageTest('keys step through the passes that changed something', async () => {
  await browser.explore(['-O2', QUICKSORT]);
  assert.equal(await currentPass(), 'lowering');
  await browser.press('ArrowRight');
  assert.equal(await currentPass(), 'rename');
  assert.match(await text('#pass'), /SSA form/);
  assert.match(await text('[data-pane=quads] .added .code'), /^phi, /);
  await browser.press('End');
  assert.equal(await currentPass(), 'final code');
  await browser.press('Home', 'ArrowRight', 'ArrowLeft');
  assert.equal(await currentPass(), 'lowering');
  assert.equal(await count('#timeline .idle'), 0);
  await browser.click('#timeline .fold');
  assert.ok(await count('#timeline .idle') > 0);
});

pageTest('a search finds the pass that moved a quadruple, and shows from where', async () => {
  await browser.explore(['--passes=invert-loops,licm', 'examples/passes/licm.pcl']);
  await browser.search('out of the loop');
  assert.equal(await currentPass(), 'licm');
  assert.match(await text('[data-pane=quads] .moved .code'), /^\*, width, height/m);
  assert.equal(await count('[data-pane=quads] .moved'), await count('[data-pane=quads] .departed'));
  assert.equal(await count('[data-pane=quads] .moved'), await count('#remarks .remark'));
  assert.equal(await count('[data-pane=flow] .loop'), 1);
});

pageTest('pointing links source, quadruples and assembly both ways', async () => {
  await browser.explore(['-O1', QUICKSORT], { fragment: 'function=sort' });
  await browser.point('[data-pane=source] [data-line="23"]');
  assert.deepEqual(await markedLines('quads'), ['23']);
  assert.deepEqual(await markedLines('assembly'), ['23']);
  assert.equal(await count('[data-pane=flow] .marked'), 1);
  await browser.press('End');
  await browser.point('[data-pane=assembly] [data-line="29"]');
  assert.deepEqual(await markedLines('source'), ['29']);
  assert.deepEqual(await browser.texts('[data-pane=quads] .exact .gutter'), ['29']);
});

pageTest('pointing at a value marks its definition and its uses', async () => {
  await browser.explore([QUICKSORT], { fragment: 'function=sort' });
  await browser.point('[data-pane=quads] [data-line="28"] [data-name=pivot]');
  assert.deepEqual(await browser.texts('.row:has(.definition) .gutter'), ['23']);
  assert.deepEqual(await browser.texts('.row:has(.use) .gutter'), ['28', '29']);
});

pageTest('keys and the call graph switch subprograms', async () => {
  await browser.explore(['-O2', QUICKSORT], { fragment: 'function=sort&panes=quads-calls' });
  await browser.press('[');
  assert.match(await text('.heading'), /^unit swap/);
  await browser.press('9');
  assert.match(await text('[data-pane=assembly]'), /inlined everywhere/);
  await browser.click('[data-unit=quicksort]');
  assert.match(await text('[data-pane=assembly]'), /fn\.quicksort:/);
  assert.match(await browser.evaluate('location.hash'), /function=quicksort/);
});

pageTest('a badge says why its check went', async () => {
  await browser.explore(['-O2', QUICKSORT]);
  await browser.point('[data-line="48"] .badge');
  assert.match(await text('#tip'), /Bounds check removed.*always within the bounds/);
});

pageTest('two configurations step apart', async () => {
  await browser.explore(['--config=-O0', '--config=-O2', QUICKSORT]);
  assert.match(await text('[data-pane=quads][data-side="0"]'), /call, swap/);
  assert.doesNotMatch(await text('[data-pane=quads][data-side="1"]'), /call, swap/);
  await browser.press('c', 'Home');
  assert.match(await text('[data-pane=quads][data-side="1"]'), /call, swap/);
  assert.match(await text('[data-pane=quads][data-side="0"] h2'), /at the end/);
});

pageTest('every pane draws at every step', async () => {
  await browser.explore(['-O3', 'examples/bench/matmul.pcl'], { fragment: ALL_PANES });
  while (await currentPass() !== 'final code') await browser.press('ArrowRight');
  assert.equal(await count('.pane .notice'), 0);
  assert.equal(await count('[data-pane=flow] .node'), await count('[data-pane=quads] .block'));
  assert.equal(await count('[data-pane=dom] .edge'), await count('[data-pane=dom] .node') - 1);
  assert.ok(await count('.stay') > 0);
});

pageTest('at -O0 the variables are in the frame', async () => {
  await browser.explore([QUICKSORT], { fragment: 'function=swap&panes=registers' });
  assert.deepEqual((await browser.texts('.stay.spill')).sort(), ['t', 'x', 'y']);
});

pageTest('markup in a program and in its name stays text', async () => {
  const lines = [
    'program p; (* </script><!-- <b id=x> καλημέρα 😀 *) var a : array [2] of char;',
    'begin writeString("<img src=x>"); a[readInteger()] := \'<\' end.',
  ];
  const file = writeProgram('<i id=x> é.pcl', `\ufeff${lines.join('\r\n')}`);
  await browser.explore([file], { fragment: ALL_PANES });
  assert.equal(await count('#x, img'), 0);
  assert.equal(await text('#file'), '<i id=x> é.pcl');
  assert.deepEqual(await browser.texts('[data-pane=source] .row'),
    [`1${lines[0]}`, `2${lines[1].replace('a[', 'a![')}`]);
});

pageTest('without Graphviz the page says what to install', async () => {
  await browser.explore([QUICKSORT], { fragment: ALL_PANES, env: { PATH: browser.folder } });
  assert.match(await text('[data-pane=flow]'), /install graphviz/);
  assert.ok(await count('[data-pane=dom] .node') > 1);
});

pageTest('a very large program gets a request for --function', async () => {
  const body = 'writeInteger(1);\n'.repeat(40000);
  await browser.explore([writeProgram('large.pcl', `program p; begin ${body} end.`)]);
  assert.match(await text('#advice'), /--function=NAME/);
});

pageTest('a packed page opens, and draws a graph that is too large for Graphviz', async () => {
  const loop = 'n := readInteger(); i := 0; while i < n do begin a[i] := a[i] * n; i := i + 1 end;';
  const file = writeProgram('loops.pcl', `program p; var a : array [999] of integer; i, n : integer;
    begin\n${`${loop}\n`.repeat(297)}writeInteger(a[n]) end.`);
  await browser.explore(['-O3', file], { fragment: 'panes=flow' });
  while (await count('[aria-current=step]') === 0);
  await browser.press('End');
  assert.ok(await count('[data-pane=flow] .loop') >= 297);
});
