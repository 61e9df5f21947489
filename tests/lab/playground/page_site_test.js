/* The files of the site, and the parts of the page that need no browser. */
'use strict';

const assert = require('assert').strict;
const fs = require('fs');
const path = require('path');
const { test } = require('node:test');
const zlib = require('zlib');

const SITE = path.join(process.env.BUILD, 'playground');
const WEB = path.join(process.env.BUILD, 'web');

function importPagePart(name) {
  const { code } = require(path.join(WEB, 'node_modules/esbuild')).transformSync(
    fs.readFileSync(path.join(WEB, 'lab/playground/page', name), 'utf8'), { loader: 'ts' });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

test('the site is at most 3 MB compressed', (context) => {
  const bytes = fs.readdirSync(SITE)
    .reduce((sum, name) => sum + zlib.gzipSync(fs.readFileSync(path.join(SITE, name))).length, 0);
  context.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 3e6);
});

test('the site has the licences of what it holds', () => {
  const licences = fs.readFileSync(path.join(SITE, 'licences.txt'), 'utf8');
  const { dependencies } = require(path.join(WEB, 'package.json'));
  const names = Object.keys(dependencies).filter((name) => name !== '@viz-js/viz');
  for (const name of [...names, 'pclc', 'Viz.js', 'Graphviz', 'Expat', 'wasi-libc']) {
    assert.ok(licences.includes(`==== ${name}`), name);
  }
});

test('outputs are compared alike however they are cut and interleaved', async () => {
  const { Agreement } = await importPagePart('agreement.ts');
  const cases = [
    ['', '', undefined],
    ['a\nbc\n', 'a\nbc\n', undefined],
    ['a\nbcd\ne', 'a\nbxd\ne', { line: 2, texts: ['bcd\n', 'bxd\n'] }],
    ['a\nb', 'a\nb\n', { line: 2, texts: ['b', 'b\n'] }],
    ['x', '', { line: 1, texts: ['x', ''] }],
  ];
  for (const [a, b, difference] of cases) {
    for (const [size, order] of [[1, [0, 1]], [2, [1, 0]], [99, [0, 1]]]) {
      const agreement = new Agreement();
      for (let at = 0; at < 9; at += size) {
        for (const side of order) agreement.add(side, [a, b][side].slice(at, at + size));
      }
      for (const side of order) agreement.end(side);
      assert.deepEqual(agreement.difference, difference);
    }
  }
});

test('a program that is far ahead waits until the other catches up or ends', async () => {
  const { Agreement } = await importPagePart('agreement.ts');
  const flood = 'x'.repeat(2e6);
  const agreement = new Agreement();
  for (const release of [() => agreement.add(1, flood), () => agreement.end(1)]) {
    const wait = agreement.add(0, flood);
    assert.ok(wait);
    release();
    await wait;
  }
  assert.equal(agreement.length, flood.length);
  assert.equal(agreement.difference.line, 1);
});
