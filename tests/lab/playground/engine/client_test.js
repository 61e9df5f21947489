/* The client, as the page calls it, on real threads. Node's workers stand in for a browser's. */
/* global Response */
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { afterEach, beforeEach, test } = require('node:test');
const threads = require('node:worker_threads');
const { WASM, wasm } = require('./support');

const { createEngine } = require(path.join(WASM, 'for-node/client.js'));

const living = new Set();

global.Worker = class {
  constructor(script) {
    this.thread = new threads.Worker(`
      const { parentPort, workerData } = require('node:worker_threads');
      Object.assign(global, { onmessage: null, postMessage: (it) => parentPort.postMessage(it) });
      parentPort.on('message', (data) => global.onmessage({ data }));
      require(workerData);`, { eval: true, workerData: script });
    this.thread.on('message', (data) => this.onmessage({ data }));
    this.thread.on('error', () => this.onerror(new Event('error')));
    living.add(this);
  }

  postMessage(data) {
    this.thread.postMessage(data);
  }

  terminate() {
    living.delete(this);
    this.thread.terminate();
  }
};

let engine, isOnline;
global.fetch = async () => isOnline ? new Response(wasm) : new Response('', { status: 503 });

beforeEach(() => {
  isOnline = true;
  engine = createEngine({ wasm: 'pclc.wasm', worker: path.join(WASM, 'for-node/worker.js') });
});

afterEach(() => {
  engine.close();
  assert.equal(living.size, 0);
});

const program = (body, variables = 'i : integer') =>
  `program p;\nvar ${variables};\nbegin\n${body}\nend.`;
const ENDLESS = program('writeString("once");\nwhile true do i := i + 1');
const ignore = () => {};

/** A listener, and a promise of the first piece that it gets. */
function firstPiece() {
  let listener;
  const piece = new Promise((resolve) => listener = resolve);
  return [listener, piece];
}

test('a run reads its input, and gives its output and counts', async () => {
  let output = '';
  const job = { source: program('writeInteger(2 * readInteger())'), input: '21\r\n' };
  const ending = await engine.run(job, (text) => output += text).ending;
  assert.equal(output, '42');
  assert.deepEqual([ending.kind, ending.status, ending.counts.calls], ['finished', 0, 2]);
});

test('an endless loop shows what it wrote, holds up no other job, and can be stopped', async () => {
  const [listener, piece] = firstPiece();
  const run = engine.run({ source: ENDLESS }, listener);
  assert.equal(await piece, 'once');
  assert.equal((await engine.check(program('j := 1'))).at(-1).severity, 'error');
  assert.equal((await engine.see({ source: ENDLESS }, ['-O2'])).kind, 'seen');
  run.stop();
  assert.deepEqual(await run.ending, { kind: 'stopped' });
});

test('a run can be stopped before it has begun', async () => {
  const run = engine.run({ source: ENDLESS }, () => assert.fail('it has run'));
  run.stop();
  assert.deepEqual(await run.ending, { kind: 'stopped' });
});

test('a flood comes in bounded pieces, one at a time, and splits no character', async () => {
  const source = program('while i < 100000 do begin writeString("αb"); i := i + 1 end');
  let output = '', listeners = 0;
  await engine.run({ source }, async (text) => {
    assert.ok(++listeners === 1 && text.length <= 65536);
    output += text;
    await new Promise((resolve) => setTimeout(resolve, 40));
    listeners--;
  }).ending;
  assert.ok(output === 'αb'.repeat(100000));
});

test('a later check overtakes the earlier ones', async () => {
  const answers = await Promise.all(['', 'x', ENDLESS].map((source) => engine.check(source)));
  assert.deepEqual(answers.map(Array.isArray), [false, false, true]);
});

test('a motion can be paused, and takes a breakpoint while it is under way', async () => {
  const [listener, piece] = firstPiece();
  const stepper = engine.step({ source: ENDLESS }, listener);
  assert.equal((await stepper.started).stop.frames[0].position.line, 4);
  const motion = stepper.move('continue', 'line');
  await piece;
  await assert.rejects(stepper.move('into', 'line'), /moving already/);
  stepper.pause();
  assert.equal((await motion).reason, 'paused');
  assert.ok(Number((await stepper.scopes(0))[0].variables[0].value.text) > 0);

  const again = stepper.move('continue', 'line');
  stepper.setBreakpoints([5]);
  assert.equal((await again).reason, 'breakpoint');
  stepper.close();
  await assert.rejects(stepper.scopes(0), /has been ended/);
});

test('a module that fails to load is fetched again for the next job', async () => {
  isOnline = false;
  await assert.rejects(engine.check(''), /could not be loaded: the server answered 503/);
  isOnline = true;
  assert.equal((await engine.check(''))[0].severity, 'error');
});

test('a worker that cannot start is an error, and no wait', async () => {
  engine = createEngine({ wasm: 'pclc.wasm', worker: path.join(WASM, 'missing.js') });
  await assert.rejects(engine.run({ source: ENDLESS }, ignore).ending, /could not be started/);
});

test('the passes and the explanations are those of pclc', async () => {
  const licm = (await engine.passes()).find((pass) => pass.name === 'licm');
  assert.ok(licm.levels.includes(2) && !licm.levels.includes(0) && !licm.isOfBackEnd);
  assert.match(await engine.explain('E201'), /^E201: /);
  assert.equal(await engine.explain('E000'), null);
});
