// The packed extension, unpacked and loaded with a stand-in for VS Code's API. The grammar runs in
// VS Code's own tokeniser, and the commands that the extension builds are really run.
'use strict';

const assert = require('assert');
const { execFileSync, spawnSync } = require('child_process');
const fs = require('fs');
const Module = require('module');
const os = require('os');
const path = require('path');
const { after, test } = require('node:test');

const { BUILD, PCLC } = process.env;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pcl-'));
after(() => fs.rmSync(folder, { recursive: true }));
execFileSync('unzip', ['-q', path.join(BUILD, 'pcl.vsix'), '-d', folder]);
const unpacked = (name) => path.join(folder, 'extension', name);
const manifest = require(unpacked('package.json'));

/** Activates the extension. `host` records what it does. */
async function activate(settings) {
  const host = { commands: {}, clients: [], terminals: [], errors: [], window: {} };
  const declared = manifest.contributes.configuration.properties;
  const configuration = {
    get: (name) => (name in settings ? settings[name] : declared[`pcl.${name}`].default),
    inspect: () => ({}),
    update: (name, value) => {
      settings[name] = value;
      return host.onChange({ affectsConfiguration: () => true });
    },
  };
  host.window.showErrorMessage = (message) => host.errors.push(message);
  host.window.createTerminal = (options) => ({ show: () => host.terminals.push(options) });
  class LanguageClient {
    constructor(id, name, server, options) {
      host.clients.push(Object.assign(this, { server, options }));
    }
    async start() {
      const body = '{"id":1,"method":"initialize"}';
      const input = `Content-Length: ${body.length}\r\n\r\n${body}`;
      assert.match(spawnSync(this.server.command, this.server.args, { input }).stdout.toString(),
        /capabilities/);
      this.running = true;
    }
    async stop() { this.running = false; }
    isRunning() { return this.running; }
  }
  const standIns = {
    'vscode-languageclient/node': { LanguageClient },
    vscode: {
      window: host.window,
      commands: { registerCommand: (name, action) => { host.commands[name] = action; } },
      workspace: {
        getConfiguration: () => configuration,
        onDidChangeConfiguration: (listener) => { host.onChange = listener; },
      },
    },
  };
  const extension = {};
  new Function('require', 'module', fs.readFileSync(unpacked(manifest.main), 'utf8'))(
    (name) => standIns[name], extension);
  await extension.exports.activate({ subscriptions: [] });
  return host;
}

test('the package holds the client and all that it needs, and none of the tools', () => {
  // The client's classes extend those of VS Code as it loads.
  const load = Module._load;
  const anything = new Proxy({}, { get: () => class {} });
  Module._load = (name, ...rest) => (name === 'vscode' ? anything : load(name, ...rest));
  assert.strictEqual(typeof require(unpacked(manifest.main)).activate, 'function');
  Module._load = load;
  assert(!fs.existsSync(unpacked('node_modules/@vscode')));
  assert(execFileSync(PCLC, ['--version']).toString().includes(manifest.version));
  require(unpacked(manifest.contributes.languages[0].configuration));
});

test('the server starts, and hints are asked for only on request', async () => {
  const host = await activate({ path: PCLC, serverOptions: ['-Wall'] });
  assert.deepStrictEqual(host.errors, []);
  assert.deepStrictEqual(host.clients[0].server.args, ['lsp', '-Wall']);
  assert.deepStrictEqual(Object.keys(host.commands),
    manifest.contributes.commands.map((entry) => entry.command));
  const hints = (client) => client.options.middleware.provideInlayHints(0, 0, 0, () => 'asked');
  assert.deepStrictEqual(hints(host.clients[0]), []);
  await host.commands['pcl.toggleRemarks']();
  assert.deepStrictEqual(host.clients.map((client) => client.running), [false, true]);
  assert.strictEqual(hints(host.clients[1]), 'asked');
});

test('a missing compiler gets a message that names the setting', async () => {
  assert.match((await activate({ path: path.join(folder, 'none') })).errors[0], /pcl\.path/);
});

test('the run command saves the file, and its name stays text', async () => {
  const host = await activate({ path: PCLC, runOptions: ['--interpret'] });
  const fsPath = path.join(folder, '-ώ 1 $(touch made) `touch made` ${env:HOME} \'"%s\\\n;.pcl');
  const save = async () => {
    fs.writeFileSync(fsPath, 'program p; begin writeInteger(readInteger() + 1) end.');
    return true;
  };
  const document = { languageId: 'pcl', uri: { scheme: 'file', fsPath }, isDirty: true, save };
  host.window.activeTextEditor = { document };
  await host.commands['pcl.run']();
  const { shellPath, shellArgs } = host.terminals[0];
  assert(!shellArgs.join().includes('${'));
  const { stdout } = spawnSync(shellPath, shellArgs, { cwd: folder, input: '41\n' });
  assert.match(stdout.toString(), /^42\n\[exit status 0/);
  assert(!fs.existsSync(path.join(folder, 'made')));

  document.uri.scheme = 'untitled';
  await host.commands['pcl.run']();
  assert.deepStrictEqual([host.terminals.length, host.errors.length], [1, 1]);
});

test('the grammar knows each keyword of the scanner, comments and literals', async () => {
  const tool = Module.createRequire(path.join(BUILD, 'vscode/package.json'));
  const oniguruma = tool('vscode-oniguruma');
  await oniguruma.loadWASM(fs.readFileSync(tool.resolve('vscode-oniguruma/release/onig.wasm')));
  const grammar = await new (tool('vscode-textmate').Registry)({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => require(unpacked(manifest.contributes.grammars[0].path)),
  }).loadGrammar('source.pcl');
  const colours = (line) => grammar.tokenizeLine(line, null).tokens
    .filter((token) => token.scopes.length > 1)
    .map((token) => `${line.slice(token.startIndex, token.endIndex)} ${token.scopes[1]}`);

  const keywords = fs.readFileSync('lexer/scanner.l', 'utf8').match(/(?<=^")[a-z]+(?=" +return)/gm);
  assert.strictEqual(keywords.length, 32);
  for (const word of keywords) assert.strictEqual(colours(word).length, 1, word);
  assert.deepStrictEqual(colours('Begin ending x1 if_'), []);
  assert.deepStrictEqual(colours('f(1.5e-3)'),
    ['f entity.name.function.pcl', '1.5e-3 constant.numeric.pcl']);
  assert(colours('x (*) if " *)').every((token) => token.endsWith('comment.block.pcl')));
  assert(colours('"a\\" (* if" x \'\\\'\' y').every((token) => token.includes(' string.quoted')));
});
