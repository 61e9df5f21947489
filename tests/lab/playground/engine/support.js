/* What the tests of the playground's engine share. `make engine-test` runs them. */
/* global WebAssembly */
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { PCLC, WASM } = process.env;
const { Service } = require(path.join(WASM, 'for-node/service.js'));
const wasm = fs.readFileSync(path.join(WASM, 'pclc.wasm'));
const compiled = new WebAssembly.Module(wasm);

/** What a worker holds, but on this thread. */
const newService = () => new Service(compiled);

/** The native pclc. Without a PATH it finds no Graphviz, and no PCL_CPU narrows its vectors. */
function native(args, input = '') {
  return spawnSync(PCLC, args, { input, env: { PATH: '/nowhere' }, maxBuffer: 1 << 28 });
}

/** Runs a job to its end, and gives the ending with all the `output`. */
function runToEnd(job) {
  const service = newService();
  let ending = service.open(job), output = '';
  while (!ending) {
    const slice = service.run();
    output += slice.output;
    ending = slice.end;
  }
  return { ...ending, output };
}

function programsIn(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const name = path.join(folder, entry.name);
    return entry.isDirectory() ? programsIn(name) : name.endsWith('.pcl') ? [name] : [];
  });
}

module.exports = { WASM, wasm, native, newService, programsIn, runToEnd };
