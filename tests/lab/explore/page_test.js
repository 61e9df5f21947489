/* The page of `pclc explore`, used with keys and a mouse: `make browser-test`. */
'use strict';

const assert = require('assert').strict;
const { folder } = require('../../browser/harness');
const {
  ALL_PANES, QUICKSORT, address, currentPass, explore, markedLines, pageTest, search, writeProgram,
} = require('./steps');

// These run in this process, to share its browser.
require('./use_tests');
require('./mount_tests');

pageTest('keys step through the passes that changed something', async (tab) => {
  await explore(tab, ['-O2', QUICKSORT]);
  assert.equal(await currentPass(tab), 'lowering');
  await tab.press('ArrowRight');
  assert.equal(await currentPass(tab), 'rename');
  assert.match(await tab.text('#pass'), /SSA form/);
  assert.match(await tab.text('[data-pane=quads] .added .code'), /^phi, /);
  await tab.press('End');
  assert.equal(await currentPass(tab), 'final code');
  await tab.press('Home', 'ArrowRight', 'ArrowLeft');
  assert.equal(await currentPass(tab), 'lowering');
  const listed = await tab.count('.step');
  await tab.click('#timeline .fold');
  assert.ok(await tab.count('.step') > listed);
});

pageTest('a search finds the pass that moved a quadruple, and shows from where', async (tab) => {
  await explore(tab, ['--passes=invert-loops,licm', 'examples/passes/licm.pcl']);
  await search(tab, 'out of the loop');
  assert.equal(await currentPass(tab), 'licm');
  assert.match(await tab.text('[data-pane=quads] .moved .code'), /^\*, width, height/m);
  assert.equal(await tab.count('[data-pane=quads] .moved'),
    await tab.count('[data-pane=quads] .departed'));
  assert.equal(await tab.count('[data-pane=quads] .moved'),
    await tab.count('#remarks .remark'));
  assert.equal(await tab.count('[data-pane=flow] .loop'), 1);
});

pageTest('pointing links source, quadruples and assembly both ways', async (tab) => {
  await explore(tab, ['-O1', QUICKSORT], { fragment: 'function=sort' });
  await tab.point('[data-pane=source] [data-line="23"]');
  assert.deepEqual(await markedLines(tab, 'quads'), ['23']);
  assert.deepEqual(await markedLines(tab, 'assembly'), ['23']);
  assert.equal(await tab.count('[data-pane=flow] .marked'), 1);
  await tab.press('End');
  await tab.point('[data-pane=assembly] [data-line="29"]');
  assert.deepEqual(await markedLines(tab, 'source'), ['29']);
  assert.deepEqual(await tab.texts('[data-pane=quads] .exact .gutter'), ['29']);
});

pageTest('pointing at a value marks its definition and its uses', async (tab) => {
  await explore(tab, [QUICKSORT], { fragment: 'function=sort' });
  await tab.point('[data-pane=quads] [data-line="28"] [data-name=pivot]');
  assert.deepEqual(await tab.texts('.row:has(.definition) .gutter'), ['23']);
  assert.deepEqual(await tab.texts('.row:has(.use) .gutter'), ['28', '29']);
});

pageTest('keys and the call graph switch subprograms', async (tab) => {
  await explore(tab, ['-O2', QUICKSORT], { fragment: 'function=sort&panes=quads-calls' });
  await tab.press('[');
  assert.match(await tab.text('.heading'), /^unit swap/);
  await tab.press('9');
  assert.match(await tab.text('[data-pane=assembly]'), /inlined everywhere/);
  await tab.click('[data-unit=quicksort]');
  assert.match(await tab.text('[data-pane=assembly]'), /fn\.quicksort:/);
  assert.match(await address(tab), /function=quicksort/);
});

pageTest('a badge says why its check went', async (tab) => {
  await explore(tab, ['-O2', QUICKSORT]);
  await tab.point('[data-line="48"] .badge');
  assert.match(await tab.text('#tip'), /Bounds check removed.*always within the bounds/);
});

pageTest('two configurations step apart', async (tab) => {
  await explore(tab, ['--config=-O0', '--config=-O2', QUICKSORT]);
  assert.match(await tab.text('[data-pane=quads][data-side="0"]'), /call, swap/);
  assert.doesNotMatch(await tab.text('[data-pane=quads][data-side="1"]'), /call, swap/);
  await tab.press('c', 'Home');
  assert.match(await tab.text('[data-pane=quads][data-side="1"]'), /call, swap/);
  assert.match(await tab.text('[data-pane=quads][data-side="0"] .note'), /at the end/);
});

pageTest('every pane draws vector code', async (tab) => {
  await explore(tab, ['-O3', 'examples/passes/vectorize.pcl'], { fragment: ALL_PANES });
  await search(tab, 'vectorised the');
  assert.equal(await currentPass(tab), 'vectorize');
  await tab.press('Escape', 'ArrowRight', 'End');
  assert.equal(await tab.count('.content .notice'), 0);
  // Far rows are made for the browser's own search. A real key would open that.
  await tab.page.evaluate(`document.body.dispatchEvent(
    new KeyboardEvent('keydown', { key: 'f', ctrlKey: true, bubbles: true }))`);
  assert.equal(await tab.count('[data-pane=flow] .node'),
    await tab.count('[data-pane=quads] .block'));
  assert.equal(await tab.count('[data-pane=dom] .edge'),
    await tab.count('[data-pane=dom] .node') - 1);
  assert.ok(await tab.count('.stay') > 0);
});

pageTest('at -O0 the variables are in the frame', async (tab) => {
  await explore(tab, [QUICKSORT], { fragment: 'function=swap&panes=registers' });
  assert.deepEqual((await tab.texts('.stay.spill')).sort(), ['t', 'x', 'y']);
});

pageTest('markup in a program and in its name stays text', async (tab) => {
  const lines = [
    'program p; (* </script><!-- <b id=x> καλημέρα 😀 *) var a : array [2] of char;',
    'begin writeString("<img src=x>"); a[readInteger()] := \'<\' end.',
  ];
  const file = writeProgram('<i id=x> é.pcl', `\ufeff${lines.join('\r\n')}`);
  await explore(tab, [file], { fragment: ALL_PANES });
  assert.equal(await tab.count('#x, img'), 0);
  assert.equal(await tab.text('#file'), '<i id=x> é.pcl');
  assert.deepEqual(await tab.texts('[data-pane=source] .row'),
    [`1${lines[0]}`, `2${lines[1].replace('a[', 'a![')}`]);
});

pageTest('without Graphviz the page says what to install', async (tab) => {
  await explore(tab, [QUICKSORT], { fragment: ALL_PANES, env: { PATH: folder } });
  assert.match(await tab.text('[data-pane=flow]'), /install graphviz/);
  assert.ok(await tab.count('[data-pane=dom] .node') > 1);
});

pageTest('a very large program gets a request for --function', async (tab) => {
  const body = 'writeInteger(1);\n'.repeat(40000);
  await explore(tab, [writeProgram('large.pcl', `program p; begin ${body} end.`)]);
  assert.match(await tab.text('#advice'), /--function=NAME/);
});

pageTest('a packed page opens, with a graph that is too large for Graphviz', async (tab) => {
  const loop = 'n := readInteger(); i := 0; while i < n do begin a[i] := a[i] * n; i := i + 1 end;';
  const file = writeProgram('loops.pcl', `program p; var a : array [999] of integer; i, n : integer;
    begin\n${`${loop}\n`.repeat(297)}writeInteger(a[n]) end.`);
  await explore(tab, ['-O3', file], { fragment: 'panes=flow' });
  await tab.press('End');
  assert.ok(await tab.count('[data-pane=flow] .loop') >= 297);
});
