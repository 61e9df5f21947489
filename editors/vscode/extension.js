// PCL in VS Code: starts `pclc lsp`, and runs programs in a terminal.
'use strict';

const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

/** @type {LanguageClient | undefined} */
let client;

/** Restarts wait for each other. @type {Promise<void>} */
let restarting = Promise.resolve();

const settings = () => vscode.workspace.getConfiguration('pcl');

/** @returns {string} */
const compiler = () => settings().get('path') || 'pclc';

/** @returns {Promise<void>} */
async function stopServer() {
  const running = client;
  client = undefined;
  if (running && running.isRunning()) await running.stop();
}

/** @returns {Promise<void>} */
async function startServer() {
  client = new LanguageClient(
    'pcl',
    'PCL',
    { command: compiler(), args: ['lsp', ...settings().get('serverOptions', [])] },
    {
      documentSelector: [{ language: 'pcl' }],
      middleware: {
        // VS Code asks for hints unbidden, and each time the optimiser would run.
        provideInlayHints: (document, range, token, next) =>
          settings().get('remarks') ? next(document, range, token) : [],
      },
    },
  );
  await client.start();
}

/** @returns {Promise<void>} */
function restartServer() {
  restarting = restarting.then(stopServer).then(startServer).catch(() => {
    vscode.window.showErrorMessage(
      'Cannot start "pclc lsp". Check the settings pcl.path and pcl.serverOptions.');
  });
  return restarting;
}

/**
 * A script for `sh` that runs the words and then waits, so that the output can be read.
 *
 * A file's name must stay text. The shell would act on most punctuation, and VS Code itself expands
 * `${...}` in what it gives a terminal. So each byte is written in octal, for `printf` to restore.
 * @param {string[]} words
 * @returns {string}
 */
function scriptFor(words) {
  /** @param {string} word */
  const spell = (word) =>
    Array.from(new TextEncoder().encode(word), (byte) => `\\${byte.toString(8)}`).join('');
  const command = words.map((word) => `"$(printf '${spell(word)}')"`).join(' ');
  return `trap : INT; ${command}; printf '\\n[exit status %d; Enter closes this]' $?; read -r _`;
}

/**
 * @param {vscode.Uri} [uri] of the editor whose button was pressed
 * @returns {Promise<void>}
 */
async function run(uri) {
  const editor = vscode.window.activeTextEditor;
  const document = uri ? await vscode.workspace.openTextDocument(uri) : editor && editor.document;
  if (!document || document.languageId !== 'pcl' || document.uri.scheme !== 'file' ||
      (document.isDirty && !(await document.save()))) {
    vscode.window.showErrorMessage('Save the program as a .pcl file first.');
    return;
  }
  const words = [compiler(), 'run', ...settings().get('runOptions', []), document.uri.fsPath];
  const shellArgs = ['-c', scriptFor(words)];
  vscode.window.createTerminal({ name: 'pclc run', shellPath: '/bin/sh', shellArgs }).show();
}

/** @returns {Thenable<void>} */
function toggleRemarks() {
  const choice = settings().inspect('remarks');
  const isGlobal = !choice || choice.workspaceValue === undefined;
  return settings().update('remarks', !settings().get('remarks'), isGlobal);
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand('pcl.run', run),
    vscode.commands.registerCommand('pcl.toggleRemarks', toggleRemarks),
    // A new client also makes VS Code ask for the hints again.
    vscode.workspace.onDidChangeConfiguration((change) =>
      change.affectsConfiguration('pcl') ? restartServer() : undefined),
  );
  return restartServer();
}

module.exports = { activate, deactivate: () => restarting.then(stopServer) };
