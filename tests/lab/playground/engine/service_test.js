/* What the module answers, and how it meets its limits. tests/ir/interpret/stepper_test.c has the
 * rules of stepping. */
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { newService, programsIn, runToEnd } = require('./support');

const program = (body, locals = 'var i : integer;') => `program p; ${locals}\nbegin\n${body}\nend.`;

/* ---- Checking ---- */

function mended(source, { edits }) {
  return [...edits].sort((a, b) => b.from - a.from).reduce(
    (text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to), source);
}

for (const [kind, save] of Object.entries({
  'plain text': (text) => text,
  'CR LF': (text) => text.replaceAll('\n', '\r\n'),
  'a byte-order mark': (text) => '\uFEFF' + text,
  'Greek, an emoji and half of one': (text) => text.replaceAll('(**)', '(* αβ 😀 \uD83D\t*)'),
})) {
  test(`ranges and mends are indices into the string, with ${kind}`, () => {
    const service = newService();
    const right = save('(**) program p; var (**) count : integer;\nbegin\n(**) count := 1 end.');
    const wrong = right.replace('count :=', 'cuont :=');
    const error = service.check(wrong).find(({ severity }) => severity === 'error');
    assert.equal(wrong.slice(error.from, error.to), 'cuont');
    assert.equal(mended(wrong, error.mend), right);

    const twice = right.replace('integer;', 'integer; count : real;');
    const { notes } = service.check(twice).find(({ severity }) => severity === 'error');
    assert.equal(notes[0].range.from, twice.indexOf('count'));

    const failing = right.replace(':= 1', ':= 1 div count');
    const { position } = runToEnd({ source: failing }).error;
    assert.deepEqual([position.line, position.offset], [3, failing.indexOf('div')]);
  });
}

test('a NUL does not end the source', () => {
  assert.match(newService().check(program('i := 1') + '\0')[0].message, /holds a NUL/);
});

test('memory does not grow over thousands of keystrokes, nor over many sights', () => {
  const service = newService(), source = fs.readFileSync('examples/bench/quicksort.pcl', 'utf8');
  const type = () => {
    for (let end = 0; end < source.length; end += 2) service.check(source.slice(0, end));
    for (let i = 0; i < 5; i++) service.see({ source }, ['-O1', i % 2 ? '-O0' : '-Owrong']);
    return service.memory();
  };
  type();
  const settled = type();
  for (let round = 0; round < 3; round++) assert.equal(type(), settled);
});

/* ---- Options ---- */

for (const [options, message] of [
  ['-fno-inlin', /did you mean '-fno-inline'/],
  ['O2', /'O2' is no option/],
  ['--backend=llvm', /no LLVM/],
  ['--target=aarch64', /no LLVM/],
  ['-march=native', /does not tell its processor/],
  ['-fprofile-use=p', /no files/],
  ['-x imm', /starts from PCL/],
  ['--diagnostics=json', /plain text/],
  ['-S', /only options that change the code/],
  ['--print=loops', /only options that change the code/],
  ['--stop-after=licm', /has no effect/],
  ['--passes=dce -flicm', /has no effect/],
]) {
  test(`${options} is refused`, () => {
    const source = program('i := 1');
    for (const answer of [runToEnd({ source, options }), newService().see({ source }, [options])]) {
      assert.deepEqual([answer.kind, answer.cause], ['refused', 'options']);
      assert.match(answer.message, message);
    }
  });
}

test('a pass of the back end can be seen but not run', () => {
  const source = program('i := 1'), options = '-O2 -fno-regalloc';
  assert.equal(newService().see({ source }, [options]).kind, 'seen');
  assert.match(runToEnd({ source, options }).message, /a pass of the x86 back end/);
});

test('a wrong program is refused with its message, whatever the file is called', () => {
  const answer = newService().see({ source: program('j := 1'), name: 'ά b.imm' }, ['-O1']);
  assert.equal(answer.cause, 'program');
  assert.match(answer.message, /^ά b.imm:3:1: error: /m);
});

/* ---- Errors and limits ---- */

test('a run-time error has its place and its callers', () => {
  const source = 'program p; procedure f(n : integer); begin writeInteger(6 div n);\n' +
    'f(n - 1) end; begin\nf(3) end.';
  const { status, output, error } = runToEnd({ source, name: 'a:1:2: note: \n.pcl' });
  assert.deepEqual([status, output, error.message], [3, '236', 'division by zero']);
  assert.equal(error.position.offset, source.indexOf('div'));
  assert.deepEqual(error.callers.map((call) => [call.name, call.position.line, call.repeats]),
    [['f', 2, 2], ['p', 3, 0]]);
});

test('a size that 32 bits cannot hold is out of memory, and does not wrap around', () => {
  for (const count of ['536870913', '4294967297', '9223372036854775807']) {
    const source = program(`new [${count}] a`, 'var a : ^array of integer;');
    const { error } = runToEnd({ source });
    assert.equal(error.message, `out of memory for ${count} elements of 8 bytes`);
  }
});

test('nesting beyond the stack has a message, and the next question an answer', () => {
  const service = newService();
  const nested = (depth) => program(`${'if i = 0 then '.repeat(depth)} writeInteger(i)`);
  assert.equal(service.see({ source: nested(300) }, ['-O2']).kind, 'seen');
  assert.match(service.check(nested(10001))[0].message, /10,?000/);
  const chain = program(`writeInteger(${'abs('.repeat(9990)}i${')'.repeat(9990)})`);
  assert.throws(() => service.see({ source: chain }, ['-O0']), /nested too deeply/);
  assert.equal(service.check(program('j := 1')).at(-1).severity, 'error');
});

test('the functions of angles give the nearest real', () => {
  // These are rounded from 113 bits. wasi-libc's own functions give a neighbour of each.
  const calls = {
    'sin(8.3)': '0.9021718337562933',
    'cos(10.2)': '-0.7142656520272003',
    'tan(10.1)': '0.8007893029375109',
    'arctan(2.4)': '1.176005207095135',
  };
  const body = Object.keys(calls).map((call) => `writeReal(${call}); writeChar(' ')`).join(';');
  assert.equal(runToEnd({ source: program(body) }).output, Object.values(calls).join(' ') + ' ');
});

/* ---- Stepping ---- */

function move(service, motion, grain = 'line') {
  service.begin(motion, grain);
  for (let output = ''; ;) {
    const slice = service.advance();
    output += slice.output;
    if (slice.end) return { ...slice.end, output };
  }
}

const variable = (service, name) => service.ask('scopes', { frame: 0 })
  .flatMap((scope) => scope.variables).find((it) => it.name === name).value;

test('arrays come in pages, and a ref dies with its object', () => {
  const service = newService();
  service.start({ source: program('new [1000000] a; a^[999999] := 7;\ndispose [] a;\n' +
    'while i < 9000 do begin new [9] a; dispose [] a; i := i + 1 end; new [1000000] a',
  'var a : ^array of integer; i : integer;') });
  assert.equal(move(service, 'over').heapBlocks, 1);
  const pointer = variable(service, 'a'), [block] = service.ask('heap', { start: 0, count: 9 });
  assert.deepEqual([pointer.text, pointer.block, block.madeAt.line], ['→ #1', 1, 3]);
  const ref = pointer.target;
  assert.deepEqual(service.ask('value', { ref }), block.value);
  const elements = (start, count) => service.ask('elements', { ref, start, count });
  assert.deepEqual(elements(999998, 9).map(({ text }) => text), ['0', '7']);
  assert.equal(elements(0, 1e6).length, 1000);
  assert.equal(move(service, 'continue').reason, 'finished');
  assert.equal(service.ask('value', { ref }), null);
  assert.deepEqual(elements(0, 1), []);
});

test('after a stack overflow every frame can be looked at', () => {
  const service = newService();
  service.start({ source: program('f(1)',
    'procedure f(n : integer); var a : array [100000] of integer; begin f(n + 1) end;') });
  const stop = move(service, 'continue');
  assert.deepEqual([stop.reason, stop.error.message, stop.frames.length],
    ['failed', 'stack overflow', 50]);
  assert.equal(variable(service, 'n').text, String(stop.depth - 1));
  const outermost = service.ask('frames', { start: stop.depth - 2, count: 9 });
  assert.deepEqual(outermost.map(({ name }) => name), ['f', 'p']);
  assert.deepEqual(move(service, 'into'), stop);
});

/** Looks at everything that a stop offers. */
function lookAround(service, { listing }, stop) {
  for (const { row } of stop.frames) assert.equal(listing[row].kind, 'quadruple');
  const values = [0, stop.depth - 1].flatMap((frame) => service.ask('scopes', { frame }))
    .flatMap((scope) => scope.variables).concat(service.ask('heap', { start: 0, count: 3 }));
  for (const { value } of values) {
    assert.match(value.text, /^.{1,200}$/);
    if (value.ref) assert.ok(service.ask('elements', { ref: value.ref, start: 0, count: 2 })[0]);
    if (value.target) assert.ok(service.ask('value', { ref: value.target }));
  }
}

test('stepping and looking change neither the output nor the counts', () => {
  const names = (process.env.PROGRAMS ?? 'tests/conformance/run').split(' ').flatMap(programsIn);
  const choices = ['-O0', '-O3', '--notation=course', '-O2 --stop-after=licm'];
  names.filter((name) => !name.includes('stack_overflow')).forEach((name, index) => {
    const inputFile = name.replace(/pcl$/, 'input');
    const input = fs.existsSync(inputFile) ? fs.readFileSync(inputFile) : '';
    const job = { source: fs.readFileSync(name, 'utf8'), input, options: choices[index % 4] };
    const service = newService(), start = service.start(job), ran = runToEnd(job);
    if (start.kind === 'refused') return assert.equal(ran.kind, 'refused');
    let stop, output = '';
    for (let steps = 0; steps <= 30; steps++) {
      stop = move(service, steps < 30 ? 'into' : 'continue', steps % 3 ? 'quadruple' : 'line');
      output += stop.output;
      lookAround(service, start, stop);
    }
    assert.deepEqual([name, output, stop.counts, stop.error],
      [name, ran.output, ran.counts, ran.error]);
  });
});
