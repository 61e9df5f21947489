/* Makes the picture in docs/playground.md: `make playground-screenshot`. */
'use strict';

const { Tab, closeBrowsers } = require('../../browser/harness');
const { visit } = require('./page_tools');

async function main(file) {
  const tab = new Tab();
  await visit(tab);
  await tab.click('#see-tab');
  await tab.waitFor('[data-pane=quads] .row');
  await tab.click('#editor .cm-line:nth-child(21)');
  await tab.waitFor('[data-pane=quads] .marked');
  await tab.waitFor('[data-pane=flow] svg .edge');
  await tab.screenshot(file);
}

main(process.argv[2]).finally(closeBrowsers);
