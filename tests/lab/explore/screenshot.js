/* Takes the picture of the manual: node screenshot.js OUT.png */
'use strict';

const { Browser } = require('./browser');

async function main() {
  const browser = new Browser();
  try {
    await browser.explore(['-O2', 'examples/bench/quicksort.pcl'], { width: 1560, height: 800 });
    await browser.search('copy-prop');
    await browser.press('Escape');
    await browser.click('[data-pane=source] [data-line="29"]');
    await browser.screenshot(process.argv[2]);
  } finally {
    await browser.close();
  }
}

main();
