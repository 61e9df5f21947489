/* The HTML report and the SVG files of `pclc bench`, in a browser: `make browser-test`. */
'use strict';

const assert = require('assert').strict;
const { spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { browserTest, folder } = require('../../browser/harness');

const PRINTED_WIDTH = Math.floor((210 - 2 * 12) / 25.4 * 96); // A4 within its margins, in pixels
const METRICS = ['time', 'wall-time', 'cycles', 'instructions', 'ipc', 'size', 'memory',
  'compile-time', 'quads', 'bounds-checks'];
const TYPICAL = [12.3, 12.4, 4e10, 9e10, 2.2, 123456, 1e9, 0.1, 12345678901, 1234567890];

/** Invented results that are hard to fit: every metric, 14 long names, and a long failure. */
function writeReports() {
  const rows = Array.from({ length: 14 }, (_, row) => `-O3 -fno-guess-branch-probability <${row}>`);
  const cell = (row, size) => ({
    outcome: row === 5 && size === 300 ? 'failed' : 'ok',
    problem: `exit status 3: ${'folder/'.repeat(20)}p.pcl:1:1: runtime error: division by zero`,
    code: row,
    samples: Object.fromEntries(METRICS.map((name, i) => [name,
      [0, 1, 2, 3, 4, 5].map((run) => TYPICAL[i] * size / 300 * (1 + run / 99) / (1 + row / 9))])),
  });
  const results = {
    ...JSON.parse(fs.readFileSync(path.join(__dirname, 'version1.json'), 'utf8')),
    runs: 6,
    rows,
    metrics: METRICS.map((name) => ({ name })),
    trials: [100, 200, 300].map((size) =>
      ({ program: 'sort', size, cells: rows.map((_, row) => cell(row, size)) })),
  };
  const args = ['bench', '--load=-', '-o', 'r.html', '-o', 'r.svg'];
  const { status } = spawnSync(process.env.PCLC, args,
    { cwd: folder, input: JSON.stringify(results) });
  assert.equal(status, 1); // for the failed row
}
writeReports();

/** The text of each element that reaches out of the box that `around` finds for it. */
const overflowing = (tab, selector, around) => tab.page.evaluate(`
  [...document.querySelectorAll('${selector}')].filter((element) => {
    const inner = element.getBoundingClientRect();
    const outer = element.closest('${around}').getBoundingClientRect();
    return inner.left < outer.left - 1 || inner.right > outer.right + 1 ||
      inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
  }).map((element) => element.textContent)`);

const style = (tab, selector, property) =>
  tab.page.evaluate(`getComputedStyle(document.querySelector('${selector}'))['${property}']`);

for (const theme of ['light', 'dark']) {
  browserTest(`on A4 all fits and the ink is dark, in the ${theme} theme`, async (tab) => {
    await tab.open(path.join(folder, 'r.html'), { theme, media: 'print', width: PRINTED_WIDTH });
    assert.deepEqual(await overflowing(tab, 'td, th, h2, p, dd, .plot', 'body'), []);
    assert.equal(await style(tab, 'td', 'color'), 'rgb(28, 33, 40)');
    assert.equal(await style(tab, 'section:has(h2):has(table)', 'break-inside'), 'avoid');
    assert.equal(await style(tab, 'h2', 'break-after'), 'avoid');
  }, { only: 'chromium', sharesTab: true });

  browserTest(`a figure takes the page's colours in the ${theme} theme`, async (tab) => {
    await tab.open(path.join(folder, 'r.html'), { theme });
    assert.equal(await style(tab, '.plot text', 'fill'), await style(tab, 'body', 'color'));
    assert.equal(await style(tab, '.plot rect', 'fill'),
      await style(tab, 'body', 'background-color'));
  }, { sharesTab: true });

  browserTest(`an SVG file stands alone in the ${theme} theme`, async (tab) => {
    for (const name of ['r.svg', 'r-2.svg']) {
      await tab.open(path.join(folder, name), { theme });
      assert.deepEqual(await tab.texts('parsererror'), []);
      assert.deepEqual(await overflowing(tab, 'text, polyline, path', 'svg'), []);
      assert.equal(await style(tab, 'rect', 'fill'), 'rgb(255, 255, 255)');
      assert.equal((await tab.texts('text')).filter((text) => /<\d+>/.test(text)).length,
        name === 'r.svg' ? 14 : 15); // the bars name their baseline on the axis too
    }
  }, { sharesTab: true });
}
