/* The viewer inside a page that is not its own, as in the playground. See page_test.js. */
/* eslint-env browser */
/* global viewer, heard, pages */
'use strict';

const assert = require('assert').strict;
const { execFileSync } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const http = require('http');
const path = require('path');
const { QUICKSORT, currentPass, isInSight, markedLines, pageTest } = require('./steps');

const HOST = `<!DOCTYPE html><title>Host</title><link rel="icon" href="data:,">
<style>.row { display: none; } body { font: italic 40px serif; }</style>
<textarea id="search"></textarea><button class="step">Host's</button>
<div id="here" style="width: 800px; height: 640px"></div>
<script type="module">
  import { mount } from './viewer.js';
  window.pages = await (await fetch('pages')).json();
  window.heard = [];
  window.viewer = mount(document.getElementById('here'), pages[0], {
    styles: await (await fetch('viewer.css')).text(),
    hasSource: true,
    layOut: async (dot) => { heard.push('layOut'); return dot; },
    onMark: (lines, isHeld) => isHeld && heard.push(lines),
  });
</script>`;

/** In place of each graph's question stands the answer, which the host above gives back. */
function dataOf(level) {
  const html = execFileSync(process.env.PCLC, ['explore', level, QUICKSORT, '-o', '-']);
  const data = JSON.parse(/json">([^<]*)/.exec(html)[1]);
  return { ...data, graphs: data.graphs.map(({ nodes, plain }) => ({ nodes, dot: plain })) };
}

function answer({ url }, response) {
  const name = path.basename(url);
  const type = name.endsWith('.js') ? 'javascript' : 'html';
  response.setHeader('Content-Type', `text/${type}; charset=utf-8`);
  response.end(name === '' ? HOST : name === 'pages' ? JSON.stringify(['-O2', '-O1'].map(dataOf))
    : fs.readFileSync(path.join('lab/explore/page', name)));
}

pageTest('a host can mount the viewer, and neither disturbs the other', async (tab) => {
  const server = http.createServer(answer).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  await tab.open(`http://127.0.0.1:${server.address().port}/`);
  await tab.waitFor('[data-pane=flow] .node');
  assert.equal(await tab.count('[data-pane=source]'), 0);
  assert.ok(await isInSight(tab, '[data-pane=quads] .row'));
  const styleOf = (selector) => tab.all(selector, ([e]) => getComputedStyle(e).fontStyle);
  assert.equal(await styleOf('#pass'), 'normal');

  await tab.click('textarea');
  await tab.press('.', 'End');
  assert.equal(await currentPass(tab), 'lowering');
  await tab.click('[data-pane=quads] [data-line="23"]');
  await tab.press('ArrowRight', 'ArrowRight');
  assert.equal(await currentPass(tab), 'copy-prop');

  await tab.page.evaluate(() => viewer.update(pages[1]));
  assert.equal(await currentPass(tab), 'copy-prop');
  assert.deepEqual(await markedLines(tab, 'quads'), ['23']);
  await tab.page.evaluate(() => viewer.markLine(61));
  assert.match(await tab.text('.heading'), /^unit quicksort/);
  assert.ok(await isInSight(tab, '[data-pane=assembly] .marked'));
  await tab.waitFor('[data-pane=flow] .marked');
  assert.deepEqual(await tab.page.evaluate(() => [heard, location.hash]),
    [['layOut', [23], 'layOut'], '']);

  await tab.page.evaluate(() => viewer.destroy());
  assert.equal(await tab.count('#viewer'), 0);
  server.close();
});
