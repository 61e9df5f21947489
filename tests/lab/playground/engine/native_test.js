/* pclc as WebAssembly against the native one: the same output, errors, counts and code.
 * PROGRAMS='FOLDER...' tries other programs in both tests. */
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { inflateSync } = require('node:zlib');
const { native, newService, programsIn, runToEnd } = require('./support');

const programs = (folders) => (process.env.PROGRAMS ?? folders).split(' ').flatMap(programsIn);

/** An editor holds text, so a file that is not UTF-8 cannot reach the playground as it is. */
function sourceOf(name) {
  const bytes = fs.readFileSync(name), source = bytes.toString();
  return Buffer.from(source).equals(bytes) ? source : null;
}

function statistics({ quads, boundsChecks, loads, stores, branches, calls }) {
  return `quads: ${quads}\nbounds-checks: ${boundsChecks}\nloads: ${loads}\nstores: ${stores}\n` +
    `branches: ${branches}\ncalls: ${calls}\n`;
}

function compareRuns(name, source, level) {
  const inputFile = name.replace(/pcl$/, 'input');
  const input = fs.existsSync(inputFile) ? fs.readFileSync(inputFile) : '';
  const expected = native(['run', '--interpret', '--stats', '-w', level, name], input);
  const ending = runToEnd({ source, name, input, options: `-w ${level}` });
  const isRefused = ending.kind === 'refused';
  assert.deepEqual({
    status: isRefused ? 1 : ending.status,
    output: ending.output,
    errors: isRefused ? ending.message : (ending.error?.report ?? '') + statistics(ending.counts),
  }, {
    status: expected.status,
    output: expected.stdout.toString(),
    errors: expected.stderr.toString(),
  });
  return isRefused;
}

/** Goes on after a difference, so that one run shows all the programs that have one. */
function forEachProgram(folders, compare) {
  const differences = [];
  const names = programs(folders).filter((name) => sourceOf(name) !== null);
  assert.ok(names.length > 0);
  for (const name of names) {
    try {
      compare(name, sourceOf(name));
    } catch (error) {
      differences.push(`${name}: ${error.message.slice(0, 1000)}`);
    }
  }
  assert.ok(differences.length === 0, `${differences.length} differ:\n${differences.join('\n')}`);
}

test('the conformance suite has the same output, errors and counts at -O0, -O2 and -O3', () => {
  forEachProgram('tests/conformance', (name, source) =>
    ['-O0', '-O2', '-O3'].some((level) => compareRuns(name, source, level)));
});

function nativePage(name, configurations) {
  const configs = configurations.map((options) => `--config=${options}`);
  const html = native(['explore', name, '-o', '-', ...configs]).stdout.toString();
  const data = JSON.parse(/<script id="data".*\n([^<]*)/.exec(html)[1]);
  const isPacked = typeof data === 'string';
  return isPacked ? JSON.parse(inflateSync(Buffer.from(data, 'base64'))) : data;
}

/** The path to the first difference, which is shorter than any listing of the two. */
function firstDifference(a, b, at = 'page') {
  if (typeof a !== 'object' || typeof b !== 'object')
    return a === b ? undefined : `${at}: ${JSON.stringify(a)}, not ${JSON.stringify(b)}`;
  for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
    const difference = firstDifference(a[key], b[key], `${at}.${key}`);
    if (difference) return difference;
  }
}

test('the examples have the same quadruples after each pass, and the same assembly', () => {
  const service = newService(), configurations = ['-O1', '-O3'];
  const withoutLayouts = (page) =>
    ({ ...page, graphTrouble: '', graphs: page.graphs?.map((graph) => graph.nodes) });
  forEachProgram('examples', (name, source) => {
    const { page } = service.see({ source, name }, configurations);
    assert.ok(page.graphs.every((graph) => graph.dot.startsWith('digraph')));
    const expected = nativePage(name, configurations);
    assert.equal(firstDifference(withoutLayouts(page), withoutLayouts(expected)), undefined);
  });
});
