/* What the tests of the page of `pclc explore` do again and again. `tab` is the harness's. */
'use strict';

const { execFileSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { browserTest, folder } = require('../../browser/harness');

const QUICKSORT = 'examples/bench/quicksort.pcl';
const ALL_PANES = 'panes=source-tokens-tree-quads-flow-dom-calls-registers-assembly';

function writeProgram(name, source) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, source);
  return file;
}

const pageTest = (name, body) => browserTest(name, body, { sharesTab: true });

const pages = new Map();

/** Runs `pclc explore` with the arguments, unless that was done before, and opens its page. */
async function explore(tab, args, { env, ...view } = {}) {
  const key = JSON.stringify([args, env]);
  if (!pages.has(key)) {
    pages.set(key, path.join(folder, `${pages.size}.html`));
    execFileSync(process.env.PCLC, ['explore', ...args, '-o', pages.get(key)],
      { env, stdio: 'pipe' });
  }
  await tab.open(pages.get(key), view);
  await tab.waitFor('#viewer');
}

async function search(tab, text) {
  await tab.press('/');
  await tab.page.keyboard.type(text);
  await tab.press('Enter');
}

const address = (tab) => tab.page.evaluate('location.href');
const currentPass = (tab) => tab.text('[aria-current=step] .name');
const markedLines = async (tab, pane) =>
  [...new Set(await tab.texts(`[data-pane=${pane}] .marked .gutter`))];

/** Whether any element that the selector finds can be seen, in its pane and in the window. */
const isInSight = (tab, selector) => tab.all(selector, (elements) => elements.some((element) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  const place = [left + Math.min(width / 2, 20), top + height / 2];
  return element.contains(element.getRootNode().elementFromPoint(...place));
}));

module.exports = {
  ALL_PANES, QUICKSORT, address, currentPass, explore, isInSight, markedLines, pageTest, search,
  writeProgram,
};
