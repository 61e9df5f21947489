/* The playground as a student uses it, in a browser. `make playground-test` runs this. */
/* eslint-env browser */
'use strict';

const assert = require('assert').strict;
const { execFileSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const zlib = require('zlib');
const { browserTest, folder } = require('../../browser/harness');
const {
  SITE, address, chooseProgram, fill, ready, reload, source, visit, waitForText, write,
} = require('./page_tools');

const printing = (text) => `program p; begin writeString("${text}") end.`;
const output = (tab, view = 'run') => tab.text(`#${view}-output .cm-line`);
const valueOf = (tab, selector) => tab.all(selector, ([field]) => field.value);
const variable = (tab, name) => tab.text(`[data-name="${name}"] .value`);
const example = (name) => path.join(__dirname, '../../../examples', name);

async function run(tab, ending = /^Finished/) {
  await tab.click('#run-start');
  await waitForText(tab, '#run-status', ending);
}

async function assertAccessible(tab) {
  assert.deepEqual(await tab.violations(), []);
}

/** The sources of the user's programs, as they are stored. */
function storedSources(tab) {
  return tab.page.evaluate(() => Object.keys(localStorage)
    .filter((key) => key.startsWith('pclc:program:'))
    .map((key) => JSON.parse(localStorage[key]).program.source).sort());
}

async function openFile(tab, name, bytes) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, bytes);
  await (await tab.page.$('#file')).uploadFile(file);
}

/** The name and the bytes of the file that Save offers. */
async function savedFile(tab) {
  const [name, bytes] = await tab.page.evaluate(async () => {
    let blob, download;
    const { createObjectURL } = URL;
    URL.createObjectURL = (content) => createObjectURL(blob = content);
    HTMLAnchorElement.prototype.click = function click() { ({ download } = this); };
    document.getElementById('save').click();
    return [download, [...new Uint8Array(await blob.arrayBuffer())]];
  });
  return [name, Buffer.from(bytes)];
}

async function shareLink(tab) {
  await tab.click('#share');
  await tab.waitFor('#sharing[open]');
  const link = await valueOf(tab, '#link');
  await tab.press('Escape');
  return link;
}

function paste(tab, fragment) {
  return tab.page.evaluate((hash) => { location.hash = hash; }, fragment);
}

/* ---- Writing and running ---- */

browserTest('an example runs on its input, and a mistake is mended', async (tab) => {
  await visit(tab);
  await run(tab);
  assert.equal(await output(tab), fs.readFileSync(example('sort.result'), 'utf8'));

  await write(tab, 'program p; (* if "\n*) var count : integer;\nbegin\n' +
    '  cuont := 1;\n  writeString("<b>(*\\"α\\n")\n  ; writeInteger(count)\nend.');
  await waitForText(tab, '#problems', /line 4 error: 'cuont' is not declared/);
  assert.deepEqual(await tab.texts('#editor .comment'), ['(* if "', '*)']);
  assert.deepEqual(await tab.texts('#editor .keyword'), ['program', 'var', 'begin', 'end']);
  assert.deepEqual(await tab.texts('#editor .escape'), ['\\"', '\\n']);
  assert.equal(await tab.text('.cm-lintRange-error'), 'cuont');
  await run(tab, /does not compile/);
  await assertAccessible(tab);
  await tab.click('#problems [title="Explain E301"]');
  await waitForText(tab, '#explanation[open] h2', /undeclared name/);
  await tab.press('Escape');
  await tab.click('#problems .mend');
  await waitForText(tab, '#problem-count', /none/);
  await run(tab);
  assert.equal(await output(tab), '<b>(*"α\n1');

  await write(tab, '');
  await tab.page.keyboard.type('program p;\nbegin\nwhile false do\nbegin\nif true then\nreturn;\n' +
    'return\nend\nend.');
  assert.equal(await source(tab), 'program p;\nbegin\n  while false do\n  begin\n' +
    '    if true then\n      return;\n    return\n  end\nend.');
});

browserTest('an endless loop can be stopped, and an error leads to its place', async (tab) => {
  await visit(tab);
  await write(tab, 'program p; begin while true do writeString("again and again\\n") end.');
  await tab.press('Control+Enter');
  await waitForText(tab, '#run-output-note', /the last 500,000 of/);
  await tab.click('#run-stop');
  await waitForText(tab, '#run-status', /^Stopped/);

  await write(tab, 'program p; var q, r : ^integer;\nbegin\n  new q; r := q; dispose q;\n' +
    '  writeString("before");\n  r^ := 1\nend.');
  await run(tab, /Run-time error at line 5/);
  assert.equal(await output(tab), 'before');
  assert.equal(await tab.text('#editor .line-failed'), '  r^ := 1');
  await tab.click('#run-status .aside');
  await waitForText(tab, '#step-status', /Run-time error at line 5/);
  await waitForText(tab, '[data-name=r] .value', /dangling.*line 3/);
  assert.equal(await variable(tab, 'q'), 'nil');
  assert.equal(await tab.text('#editor .line-failed'), '  r^ := 1');

  await tab.click('#run-tab');
  await write(tab, 'program p; procedure f(); var a : array [99999] of integer;\n' +
    'begin a[9] := 1; f() end;\nbegin f() end.');
  await run(tab, /stack overflow/);
  assert.equal(await tab.text('#editor .line-failed'), 'begin a[9] := 1; f() end;');
});

/* ---- Keeping work ---- */

browserTest('work outlasts a reload, an example and another tab', async (tab) => {
  await visit(tab);
  await write(tab, printing('one'));
  await fill(tab, '#name', 'mine.pcl');
  await fill(tab, '#input', '42');
  await reload(tab);
  assert.deepEqual([await source(tab), await valueOf(tab, '#input')], [printing('one'), '42']);

  await chooseProgram(tab, 'factorial.pcl');
  assert.equal(await valueOf(tab, '#input'), fs.readFileSync(example('factorial.input'), 'utf8'));
  await chooseProgram(tab, 'mine.pcl');
  assert.equal(await source(tab), printing('one'));

  const first = tab.page;
  await tab.newTab();
  await visit(tab);
  assert.equal(await source(tab), printing('one'));
  await write(tab, printing('second tab'));
  await reload(tab);
  Object.assign(tab, { page: first });
  await first.bringToFront();
  await write(tab, printing('first tab'));
  await waitForText(tab, '#notice', /Both versions are kept/);
  await reload(tab);
  assert.equal(await source(tab), printing('first tab'));
  assert.deepEqual(await storedSources(tab), [printing('first tab'), printing('second tab')]);
});

browserTest('work outlasts a reload where storage is refused', async (tab) => {
  await tab.page.evaluateOnNewDocument(() => {
    for (const area of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, area, {
        get() { throw new DOMException('', 'SecurityError'); },
      });
    }
  });
  tab.page.on('dialog', (dialog) => dialog.accept().catch(() => undefined));
  await visit(tab);
  await write(tab, printing('unstored'));
  await fill(tab, '#name', 'mine.pcl');
  await waitForText(tab, '#notice', /refuses to store/);
  await chooseProgram(tab, 'hello.pcl');
  await reload(tab);
  assert.match(await source(tab), /program hello/);
  await chooseProgram(tab, 'mine.pcl');
  assert.equal(await source(tab), printing('unstored'));
});

browserTest('a file opens as pclc would read it, and is saved as it came', async (tab) => {
  await visit(tab);
  await write(tab, printing('mine'));
  const windows = Buffer.from('\uFEFFprogram p;\r\nbegin\r\n  writeString("Γεια")\r\nend.\r\n');
  await openFile(tab, 'my <i>file.PCL', windows);
  await waitForText(tab, '#editor', /Γεια/);
  await run(tab);
  assert.equal(await output(tab), 'Γεια');
  assert.deepEqual(await savedFile(tab), ['my <i>file.PCL', windows]);
  assert.ok((await storedSources(tab)).includes(printing('mine')));

  // A Greek letter is one char here, in the source and in the input.
  const old = (greek) => `program p; (* ${greek} *) var s : ^array of char; begin s := @"${greek}";
    if readChar() = s^[1] then writeChar(s^[2]) end.`;
  const oldBytes = Buffer.from(old('\xe1\xe2\xe3'), 'latin1');
  await openFile(tab, 'old.pcl', oldBytes);
  await waitForText(tab, '#notice', /Windows-1253/);
  assert.equal(await tab.count('#input-note:not([hidden])'), 1);
  await openFile(tab, 'wide.pcl', Buffer.from(`\uFEFF(* c *)${printing('wide')}`, 'utf16le'));
  await waitForText(tab, '#notice', /UTF-16/);
  await openFile(tab, 'old.input', 'β\r\n');
  await tab.waitFor(async () => await valueOf(tab, '#input') === 'β\n');
  assert.equal(await tab.count('#input-note[hidden]'), 1);
  assert.equal(await source(tab), old('αβγ'));
  await run(tab);
  assert.equal(await output(tab), 'γ');
  assert.deepEqual(await savedFile(tab), ['old.pcl', oldBytes]);
  await write(tab, old('α→γ'));
  await waitForText(tab, '#notice', /now run and saved as UTF-8/);
  assert.deepEqual(await savedFile(tab), ['old.pcl', Buffer.from(old('α→γ'))]);

  const input = path.join(folder, 'case1.input');
  fs.writeFileSync(input, '8');
  await (await tab.page.$('#file')).uploadFile(example('hello.pcl'), input);
  await tab.waitFor(async () => await valueOf(tab, '#input') === '8');
  assert.match(await source(tab), /program hello/);
});

browserTest('a link holds the work and the view, and a damaged one loses nothing', async (tab) => {
  await visit(tab);
  await write(tab, printing('shared </script> ώ'));
  await fill(tab, '#input', '5');
  await tab.click('#compare-tab');
  await fill(tab, '#second-options input', '-fno-licm');
  const { hash } = new URL(await shareLink(tab));
  await tab.click('#run-tab');
  await write(tab, printing('later'));

  await paste(tab, hash.slice(0, -6));
  await waitForText(tab, '#notice', /link is damaged/);
  await paste(tab, hash.replace('v=1', 'v=2'));
  await waitForText(tab, '#notice', /newer playground/);
  assert.equal(await source(tab), printing('later'));
  await paste(tab, hash);
  await waitForText(tab, '#compare:not([hidden]) thead', /B: -O2 -fno-licm/);
  assert.deepEqual([await source(tab), await valueOf(tab, '#input')],
    [printing('shared </script> ώ'), '5']);
  assert.ok((await storedSources(tab)).includes(printing('later')));
  for (const [way, text] of [[-1, /later/], [1, /shared/]]) {
    await tab.page.evaluate((steps) => history.go(steps), way);
    await waitForText(tab, '#editor', text);
  }
  await write(tab, printing('edited'));
  await reload(tab);
  assert.equal(await source(tab), printing('edited'));

  // Version 1 of the format, from its description, with settings that make no sense.
  const work = {
    program: { source: printing('v1'), input: 3 }, settings: { view: 'x', options: 1 },
  };
  const data = zlib.deflateSync(JSON.stringify(work)).toString('base64url');
  await tab.open(await address, { fragment: `v=1&work=${data}` });
  await ready(tab);
  await run(tab);
  assert.equal(await output(tab), 'v1');
});

/* ---- The other views ---- */

const SQUARES = `program p;
var a : array [1000] of integer; i : integer; h : ^array of real;
procedure put(k : integer);
begin
  a[k] := k * k
end;
begin
  new [3] h; h^[1] := 2.5; i := 0;
  while i < 4 do
  begin
    put(i);
    i := i + 1
  end;
  writeInteger(a[3])
end.`;

browserTest('See follows the text, the cursor and the passes', async (tab) => {
  await visit(tab);
  await tab.click('#see-tab');
  await tab.waitFor('[data-pane=quads] .row');
  await write(tab, 'program p; var a : array [9] of integer;\nbegin\n' +
    '  a[readInteger()] := 1234;\n  if a[2] > 0 then writeInteger(77)\nend.');
  await waitForText(tab, '[data-pane=quads]', /1234/);
  await waitForText(tab, '#editor .badge.kept', /^!$/);
  await tab.press('ArrowUp');
  await waitForText(tab, '[data-pane=quads] .marked', /77/);
  await tab.click('[data-pane=quads] [data-line="3"]');
  await waitForText(tab, '#editor .line-linked', /1234/);
  await tab.waitFor('[data-pane=flow] svg .edge');
  await assertAccessible(tab);

  await tab.click('#see-options button');
  await tab.waitFor('#passes[open]');
  await tab.click('#passes [name=bce]');
  await assertAccessible(tab);
  await tab.press('Escape');
  assert.equal(await valueOf(tab, '#see-options input'), '-fno-inline -fno-bce');
  await reload(tab);
  await waitForText(tab, '[data-pane=quads] .marked', /1234/);
  await fill(tab, '#see-options input', '-fno-such-pass');
  await waitForText(tab, '#see-status', /such-pass/);
});

browserTest('See finds the line of the cursor in a long listing', async (tab) => {
  const lines = Array.from({ length: 250 }, (_, n) => `writeInteger(readInteger() * ${n + 1000});`);
  await visit(tab);
  await write(tab, `program p; begin\n${lines.join('\n')}\nend.`);
  await tab.click('#see-tab');
  await tab.waitFor('[data-pane=assembly] .sheet');
  await tab.all('#editor .cm-content', ([content]) => content.focus());
  await tab.press('PageUp', 'PageUp');
  const [line] = (await tab.text('#cursor')).split(':');
  await tab.waitFor(`.marked[data-line="${line}"]`);
  await tab.page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
  for (const pane of ['quads', 'assembly']) {
    assert.ok(await tab.all(`[data-pane=${pane}] .marked`, ([row]) => {
      const [box, area] = [row, row.closest('.content')].map((e) => e.getBoundingClientRect());
      return box.top >= area.top && box.bottom <= area.bottom;
    }), pane);
  }
});

browserTest('Step, by the keyboard alone', async (tab) => {
  const standsAt = async (line, ...keys) => {
    await tab.press(...keys);
    await waitForText(tab, '#step-status', new RegExp(`line ${line},`));
    assert.equal(await tab.text('#editor .line-current'), SQUARES.split('\n')[line - 1]);
  };
  await visit(tab);
  await write(tab, SQUARES);
  await tab.press('ArrowUp', 'F9', 'Escape', 'Tab');
  assert.equal(await tab.count('#problems:focus'), 1);
  await standsAt(8, 'Tab', 'Tab', 'ArrowRight', 'ArrowRight');
  await standsAt(11, 'F7', 'F7');
  await standsAt(12, 'F8');
  await standsAt(5, 'F7', 'F7', 'F7');
  assert.deepEqual(await tab.texts('#step-stack .frame'), ['put line 5', 'p line 11']);
  await waitForText(tab, '[data-name=k] .value', /^1$/);
  await standsAt(14, 'Control+Enter');
  await waitForText(tab, '[data-name=i] mark', /^4$/);
  assert.deepEqual(await tab.texts('.cell .value'), ['0.0', '2.5', '0.0']);
  await tab.all('[data-name=a] .opener', ([opener]) => opener.focus());
  await tab.press('Enter');
  await tab.waitFor('.pager');
  assert.deepEqual((await tab.texts('.cell .value')).slice(0, 5), ['0', '1', '4', '9', '0']);
  assert.equal(await tab.count('[data-name=a] .opener:focus'), 1);
  await assertAccessible(tab);

  await tab.page.select('#step-grain', 'quadruple');
  const quadruple = await tab.text('#step-listing .line-current');
  await tab.press('F7');
  await tab.waitFor(async () => await tab.text('#step-listing .line-current') !== quadruple);
  await standsAt(14);
  await tab.press('Control+Enter');
  await waitForText(tab, '#step-status', /^Finished/);
  assert.equal(await output(tab, 'step'), '9');

  await write(tab, 'program p; begin while true do end.');
  await tab.press('Control+Enter', 'Control+Enter');
  await waitForText(tab, '#step-status', /^Running/);
  await tab.click('#step-pause');
  await waitForText(tab, '#step-status', /^Paused/);
});

browserTest('Compare has the counts of pclc itself, and sees outputs differ', async (tab) => {
  await visit(tab);
  await tab.click('#compare-tab');
  await waitForText(tab, '#compare-status', /^The outputs agree, in all 29 characters/);
  for (const [side, level] of ['-O0', '-O2'].entries()) {
    const stats = execFileSync('sh', ['-c', '"$PCLC" run --interpret --stats "$@" 2>&1', '', level,
      example('sort.pcl')], { input: fs.readFileSync(example('sort.input')), encoding: 'utf8' });
    assert.deepEqual(
      (await tab.texts(`.counts td:nth-child(${side + 2})`)).map((text) => text.replace(',', '')),
      stats.trim().split('\n').slice(-6).map((line) => /\d+/.exec(line)[0]));
  }
  await assertAccessible(tab);

  // Only -Ofast may regroup these sums.
  await fill(tab, '#second-options input', '-Ofast');
  await write(tab, 'program p; var x : real; begin x := readReal();\n' +
    'writeString("same\\n"); writeReal(x + 1.0e20 + -1.0e20) end.');
  await waitForText(tab, '#compare-status', /differ, first on line 2\.A: "0.0"B: "31.0"/);
  await tab.click('#compare-see');
  await tab.waitFor(async () => await tab.count('[data-pane=quads]') === 2);
});

browserTest('the dark theme, in a narrow window', async (tab) => {
  await visit(tab, { width: 400 });
  await tab.click('#theme');
  await reload(tab);
  assert.equal(await tab.count(':root[data-theme=dark]'), 1);
  for (const view of ['compare', 'run', 'step']) {
    await tab.click(`#${view}-tab`);
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
  await tab.waitFor('#step-variables .cell');
  await assertAccessible(tab);
  await tab.click('#programs');
  await tab.page.keyboard.type('sort');
  await assertAccessible(tab);
});

browserTest('opened as a file, the page says what it needs', async (tab) => {
  await tab.open(path.join(SITE, 'index.html'));
  await waitForText(tab, '#loading', /needs a web server/);
});
