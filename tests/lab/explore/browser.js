/* Headless Chromium, driven through its DevTools pipe. $CHROMIUM names it, if it is not on PATH. */
'use strict';

const { execFileSync, spawn } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { pathToFileURL } = require('url');

const FLAGS = [
  '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
  '--disable-background-networking', '--disable-component-update', '--remote-debugging-pipe',
];

class Browser {
  constructor() {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pclc-browser-'));
    const flags = [...FLAGS, `--user-data-dir=${this.folder}/profile`];
    if (process.getuid() === 0) flags.push('--no-sandbox'); // it will not start otherwise
    this.process = spawn(process.env.CHROMIUM || 'chromium', flags,
      { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
    this.waiting = new Map(); // by the id of a command, or the name of an event
    this.errors = [];
    this.count = 0;
    let unread = '';
    this.process.stdio[4].setEncoding('utf8').on('data', (chunk) => {
      const messages = (unread + chunk).split('\0');
      unread = messages.pop();
      for (const message of messages) this.receive(JSON.parse(message));
    });
  }

  receive(message) {
    if (['Runtime.exceptionThrown', 'Runtime.consoleAPICalled', 'Log.entryAdded']
      .includes(message.method)) this.errors.push(JSON.stringify(message.params));
    const resolve = this.waiting.get(message.id || message.method);
    if (resolve) resolve(message);
  }

  async send(method, params = {}) {
    const id = ++this.count;
    const answer = new Promise((resolve) => this.waiting.set(id, resolve));
    const command = { id, method, params, sessionId: this.sessionId };
    this.process.stdio[3].write(`${JSON.stringify(command)}\0`);
    const { result, error } = await answer;
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async attach() {
    const { targetId } = await this.send('Target.createTarget', { url: 'about:blank' });
    ({ sessionId: this.sessionId } =
      await this.send('Target.attachToTarget', { targetId, flatten: true }));
    for (const domain of ['Page', 'Runtime', 'Log']) await this.send(`${domain}.enable`);
  }

  /** Runs `pclc explore` with the arguments, and opens its page. */
  async explore(args, { env, ...view } = {}) {
    const file = path.join(this.folder, `${this.count}.html`);
    execFileSync(process.env.PCLC, ['explore', ...args, '-o', file], { env, stdio: 'pipe' });
    await this.open(file, view);
  }

  async open(file, { fragment = '', width = 1440, height = 860, theme = 'light', media } = {}) {
    if (!this.sessionId) await this.attach();
    await this.send('Emulation.setDeviceMetricsOverride',
      { width, height, deviceScaleFactor: 1, mobile: false });
    await this.send('Emulation.setEmulatedMedia',
      { media, features: [{ name: 'prefers-color-scheme', value: theme }] });
    const loaded = new Promise((resolve) => this.waiting.set('Page.loadEventFired', resolve));
    await this.send('Page.navigate', { url: `${pathToFileURL(file)}#${fragment}` });
    await loaded;
  }

  async evaluate(expression) {
    const { result, exceptionDetails } =
      await this.send('Runtime.evaluate', { expression, returnByValue: true });
    if (exceptionDetails) throw new Error(`${expression}: ${result.description}`);
    return result.value;
  }

  /** The text of each element that the selector finds. */
  texts(selector) {
    return this.evaluate(
      `[...document.querySelectorAll(${JSON.stringify(selector)})].map((e) => e.textContent)`);
  }

  async press(...keys) {
    for (const key of keys) await this.send('Input.dispatchKeyEvent', { type: 'keyDown', key });
  }

  async search(text) {
    await this.press('/');
    await this.send('Input.insertText', { text });
    await this.press('Enter');
  }

  async point(selector) {
    const place = await this.evaluate(`{
      const element = document.querySelector(${JSON.stringify(selector)});
      element.scrollIntoView({ block: 'nearest', inline: 'nearest' });
      const box = element.getBoundingClientRect();
      ({ x: box.left + Math.min(box.width / 2, 12), y: box.top + box.height / 2 });
    }`);
    await this.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...place });
    return place;
  }

  async click(selector) {
    const place = await this.point(selector);
    for (const type of ['mousePressed', 'mouseReleased']) {
      await this.send('Input.dispatchMouseEvent',
        { type, button: 'left', clickCount: 1, ...place });
    }
  }

  async screenshot(file) {
    fs.writeFileSync(file, (await this.send('Page.captureScreenshot')).data, 'base64');
  }

  async close() {
    const exited = once(this.process, 'exit');
    this.sessionId = undefined;
    this.send('Browser.close');
    await exited;
    fs.rmSync(this.folder, { recursive: true, maxRetries: 10 });
  }
}

module.exports = { Browser };
