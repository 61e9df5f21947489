/* Measures how promptly the page answers: `make playground-bench`. */
/* eslint-env browser */
'use strict';

const { Tab, closeBrowsers } = require('../../browser/harness');
const { fill, visit, waitForText, write } = require('./page_tools');

const KEYSTROKES = 40;

/** Each subprogram has a loop, two branches and three array accesses. 27 make 300 lines. */
function longProgram(length) {
  const numbers = Array.from({ length }, (_, n) => n);
  return `program long;
var a : array [100] of integer;
${numbers.map((n) => `function f${n}(n : integer) : integer;
  var i : integer;
begin
  while i < n do
  begin
    if a[i] > ${n} then result := result + a[i] * ${n + 2}
    else if i mod 3 = 0 then a[i] := result - i;
    i := i + 1
  end
end;
`).join('\n')}
begin ${numbers.map((n) => `writeInteger(f${n}(readInteger()))`).join('; ')} end.`;
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** From the key's event until the list of problems has changed. */
async function timeKeystrokes(tab) {
  await tab.page.evaluate(() => {
    let pressed = 0;
    window.delays = [];
    addEventListener('keydown', ({ timeStamp }) => { pressed = timeStamp; }, true);
    new MutationObserver(() => window.delays.push(performance.now() - pressed))
      .observe(document.getElementById('problem-count'), { childList: true });
  });
  for (let count = 1; count <= KEYSTROKES; count++) {
    await tab.press(count % 2 ? 'x' : 'Backspace');
    await pause(150);
  }
  const delays = (await tab.page.evaluate(() => window.delays)).sort((a, b) => a - b);
  return `median ${delays[delays.length >> 1].toFixed(0)} ms, ` +
    `worst of ${delays.length} ${delays.at(-1).toFixed(0)} ms`;
}

/** A timer that is always due cannot fire while the page is busy. */
async function longestStall(tab, action) {
  await tab.page.evaluate(() => {
    let last = performance.now();
    window.stall = 0;
    window.ticker = setInterval(() => {
      window.stall = Math.max(window.stall, performance.now() - last);
      last = performance.now();
    });
  });
  await action();
  await pause(2000);
  return tab.page.evaluate(() => {
    clearInterval(window.ticker);
    return `longest stall ${window.stall.toFixed(0)} ms`;
  });
}

async function main() {
  const tab = new Tab();
  const report = (what, figures) => console.log(`${tab.browser}: ${what}: ${figures}`);
  await visit(tab);
  await write(tab, longProgram(27));
  // Before the last `end.`, a letter is an error that only the whole front end finds.
  await tab.press(...Array(8).fill('ArrowLeft'));
  await pause(1000);
  report('keystroke to diagnostics', await timeKeystrokes(tab));

  const drawn = async () => {
    await pause(400);
    await waitForText(tab, '#see-tab:not(.busy)', /See/);
  };
  await tab.click('#see-tab');
  await drawn();
  await tab.page.select('#see-options select', '-O3');
  await drawn();
  // Inlining gives the main program thousands of instructions.
  await tab.all('#unit', ([chooser]) => {
    chooser.value = 'long';
    chooser.dispatchEvent(new Event('change', { bubbles: true }));
  });
  await waitForText(tab, '[data-pane=quads] .heading', /long/);
  for (const options of ['-fno-inline', '-finline']) {
    report(`See at -O3 ${options}`, await longestStall(tab, async () => {
      await fill(tab, '#see-options input', options);
      await drawn();
    }));
  }
  // This is near the most that the viewer takes.
  await write(tab, longProgram(135));
  await drawn();
  await tab.click('[data-step=final]');
  report('See at -O3, 1,500 lines', await longestStall(tab, async () => {
    await tab.all('#see-options input', ([field]) => field.focus());
    await tab.page.keyboard.type(' -fbce');
    await drawn();
  }));

  await tab.click('#run-tab');
  for (const text of ['a line\\n', 'no line end ']) {
    await write(tab, `program p; begin while true do writeString("${text}") end.`);
    report(`endless "${text}"`, await longestStall(tab, async () => {
      await tab.click('#run-start');
      await pause(3000);
    }));
    await tab.click('#run-stop');
  }
}

main().finally(closeBrowsers);
