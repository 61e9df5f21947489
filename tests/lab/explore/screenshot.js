/* Takes the picture of the manual: `make screenshot`. */
'use strict';

const { Tab, closeBrowsers } = require('../../browser/harness');
const { QUICKSORT, explore } = require('./steps');

async function main() {
  const tab = new Tab();
  try {
    await explore(tab, ['-O2', QUICKSORT], { fragment: 'step=copy-prop&line=29' });
    await tab.screenshot(process.argv[2]);
  } finally {
    await closeBrowsers();
  }
}

main();
