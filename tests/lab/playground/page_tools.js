/* What the tests of the playground's page share: a server, and a user's common acts. */
/* eslint-env browser */
'use strict';

const fs = require('fs');
const http = require('http');
const path = require('path');

const SITE = path.join(process.env.BUILD, 'playground');
const SUB_PATH = '/someone/pclc/';

/** The poorest static server: every file but the page is plain text, and none is at the root. */
const server = http.createServer((request, response) => {
  const { pathname } = new URL(request.url, 'http://127.0.0.1');
  const name = pathname.startsWith(SUB_PATH) && (pathname.slice(SUB_PATH.length) || 'index.html');
  if (!fs.readdirSync(SITE).includes(name)) {
    response.writeHead(404).end();
    return;
  }
  response.writeHead(200, { 'Content-Type': name === 'index.html' ? 'text/html' : 'text/plain' });
  response.end(fs.readFileSync(path.join(SITE, name)));
});
server.on('connection', (socket) => socket.unref());

const address = new Promise((resolve) => server.unref().listen(0, '127.0.0.1',
  () => resolve(`http://127.0.0.1:${server.address().port}${SUB_PATH}`)));

async function waitForText(tab, selector, pattern) {
  await tab.waitFor(async () => pattern.test(await tab.text(selector))).catch(async () => {
    throw new Error(`${selector} never matched ${pattern}: it has "${await tab.text(selector)}"`);
  });
}

function ready(tab) {
  return tab.waitFor(async () => await tab.count('#workbench') > await tab.count('#loading'));
}

async function visit(tab, options) {
  await tab.open(await address, options);
  await ready(tab);
}

async function reload(tab) {
  // After a prompt, Firefox reports the reload as done while the old page is still there.
  await tab.all('body', ([body]) => body.classList.add('old'));
  await tab.page.reload();
  await tab.waitFor(async () => await tab.count('body.old').catch(() => 1) === 0);
  await ready(tab);
}

/** Pastes over all of the source. */
async function write(tab, text) {
  await tab.all('#editor .cm-content', ([content]) => content.focus());
  await tab.press('Control+a');
  await tab.all('#editor .cm-content', ([content], pasted) => {
    const event = new Event('paste', { bubbles: true, cancelable: true });
    content.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => pasted } }));
  }, text);
}

/** The lines in sight, which are all of a short text. */
function source(tab) {
  return tab.text('#editor .cm-line');
}

async function fill(tab, selector, text) {
  await tab.all(selector, ([field]) => { field.focus(); field.select(); });
  await tab.press('Backspace');
  await tab.page.keyboard.type(text);
}

async function chooseProgram(tab, query) {
  await tab.click('#programs');
  await tab.page.keyboard.type(query);
  await tab.press('Enter');
}

module.exports = {
  SITE, address, chooseProgram, fill, ready, reload, source, visit, waitForText, write,
};
