/* Tests of web pages, in headless Chromium and Firefox. Start them with tests/browser/run, which
 * finds the browsers and says in $BROWSER_NAME and $BROWSER_PATH which one a process is to use.
 *
 * Every selector here is plain CSS, and is tried in the document and in each open shadow root. */
/* eslint-env browser */
'use strict';

const assert = require('assert').strict;
const fs = require('fs');
const os = require('os');
const path = require('path');
const { after, test } = require('node:test');
const { pathToFileURL } = require('url');
const axe = require('axe-core');
const puppeteer = require('puppeteer-core');

const { BROWSER_NAME, BROWSER_PATH } = process.env;
const TIMEOUT_MILLISECONDS = 120000;

/* Puppeteer turns off most of what a browser fetches unasked. Besides, neither browser may look up
 * a name, so a page can reach only files and a server at 127.0.0.1. */
const CHROMIUM_FLAGS = [
  '--disable-gpu', '--disable-quic', '--disable-component-update',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  ...process.getuid() === 0 ? ['--no-sandbox'] : [], // as root it will not start otherwise
];
const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.push.connection.enabled': false,
  'browser.region.update.enabled': false,
};

/** For the files that tests write. */
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pclc-browser-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

/** Each starts when first needed. Firefox takes the system's theme only as it starts. */
const running = new Map();

function browserFor(theme) {
  const key = BROWSER_NAME === 'firefox' ? theme : '';
  const options = BROWSER_NAME !== 'firefox' ? {
    args: CHROMIUM_FLAGS, ignoreDefaultArgs: ['--hide-scrollbars'], pipe: true,
  } : {
    browser: 'firefox',
    extraPrefsFirefox: {
      ...FIREFOX_PREFERENCES,
      'layout.css.prefers-color-scheme.content-override': theme === 'dark' ? 0 : 1,
    },
  };
  if (!running.has(key)) {
    running.set(key, puppeteer.launch(
      { ...options, executablePath: BROWSER_PATH, timeout: TIMEOUT_MILLISECONDS }));
  }
  return running.get(key);
}

async function closeBrowsers() {
  for (const browser of running.values()) await (await browser).close();
  running.clear();
}

/** This one runs in the page. */
function findAll(selector, root = document) {
  const hosts = [...root.querySelectorAll('*')].filter((element) => element.shadowRoot);
  return [...root.querySelectorAll(selector)]
    .concat(...hosts.map((host) => findAll(selector, host.shadowRoot)));
}

/** A user at a browser, with storage of their own. `page` is Puppeteer's, for anything else. */
class Tab {
  constructor() {
    this.browser = BROWSER_NAME;
    this.errors = [];
  }

  /** Leaves the present page open, and goes on in an empty one. */
  async newTab(theme = 'light') {
    const browser = await browserFor(theme);
    if (this.context?.browser() !== browser) {
      await this.close();
      this.context = await browser.createBrowserContext();
    }
    this.page = await this.context.newPage();
    if (this.browser === 'chromium') this.devTools = await this.page.createCDPSession();
    this.page.setDefaultTimeout(TIMEOUT_MILLISECONDS / 2);
    this.page.on('pageerror', (error) => this.errors.push(String(error)));
    this.page.on('console', (message) => {
      if (message.type() === 'error') this.errors.push(message.text());
    });
  }

  /** Loads a URL or a file afresh. Only Chromium can take a `media`, such as 'print'. */
  async open(place, { fragment, width = 1366, height = 768, theme = 'light', media } = {}) {
    if (this.context?.browser() !== await browserFor(theme)) await this.newTab(theme);
    await this.page.setViewport({ width, height });
    if (this.browser === 'chromium') {
      await this.devTools.send('Emulation.setEmulatedMedia',
        { media, features: [{ name: 'prefers-color-scheme', value: theme }] });
    }
    const url = /^\w+:\/\//.test(place) ? place : pathToFileURL(place).href;
    // The browser would not load the page that it is at again.
    if (this.page.url().split('#')[0] === url.split('#')[0]) await this.page.goto('about:blank');
    await this.page.goto(fragment ? `${url}#${fragment}` : url);
  }

  /** Calls `job` in the page with the elements that the selector finds, and then `args`. */
  all(selector, job, ...args) {
    return this.page.evaluate(
      `(${job})((${findAll})(${JSON.stringify(selector)}), ...${JSON.stringify(args)})`);
  }

  texts(selector) {
    return this.all(selector, (elements) => elements.map((element) => element.textContent));
  }

  async text(selector) {
    return (await this.texts(selector)).join('\n');
  }

  count(selector) {
    return this.all(selector, (elements) => elements.length);
  }

  /** Until the selector finds something, or until an asynchronous function gives a true value. */
  async waitFor(condition) {
    const holds = typeof condition === 'string' ? () => this.count(condition) : condition;
    const deadline = Date.now() + TIMEOUT_MILLISECONDS / 4;
    while (!await holds()) {
      assert.ok(Date.now() < deadline, `waited in vain for ${condition}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }

  /** Each key is a name such as 'Enter' or 'Shift+Tab'. */
  async press(...keys) {
    for (const chord of keys) {
      const modifiers = chord.split(/\+(?=.)/);
      const key = modifiers.pop();
      for (const modifier of modifiers) await this.page.keyboard.down(modifier);
      await this.page.keyboard.press(key);
      for (const modifier of modifiers) await this.page.keyboard.up(modifier);
    }
  }

  /** Moves the mouse to the near end of the first element that the selector finds. */
  async point(selector) {
    const place = await this.all(selector, ([element]) => {
      if (!element) return null;
      element.scrollIntoView({ block: 'nearest', inline: 'nearest' });
      const { left, top, width, height } = element.getBoundingClientRect();
      return [left + Math.min(width / 2, 12), top + Math.min(height / 2, 12)];
    });
    assert.ok(place, `nothing matches ${selector}`);
    await this.page.mouse.move(...place);
    return place;
  }

  async click(selector) {
    await this.page.mouse.click(...await this.point(selector));
  }

  /** What axe-core finds wrong with the page's accessibility as it stands, a line for each. */
  async violations() {
    await this.page.evaluate(`window.axe || (() => { ${axe.source} })(), 0`);
    return this.page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ['violations'] });
      return violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 200)}: ${node.failureSummary}`));
    });
  }

  async screenshot(file) {
    await this.page.screenshot({ path: file });
  }

  async close() {
    await this.context?.close();
    this.context = undefined;
  }
}

let hasTests = false;
const sharedTab = new Tab();

/**
 * Declares a test whose body gets a Tab. An error in the page fails it.
 * `only` names the one browser that has what the test needs. Tests that leave nothing behind in
 * the browser run faster with `sharesTab`.
 */
function browserTest(name, body, { only = BROWSER_NAME, sharesTab = false } = {}) {
  if (!hasTests) after(closeBrowsers);
  hasTests = true;
  const skip = only !== BROWSER_NAME && `skipped: it needs ${only}`;
  test(`${BROWSER_NAME}: ${name}`, { timeout: TIMEOUT_MILLISECONDS, skip }, async () => {
    const tab = sharesTab ? sharedTab : new Tab();
    tab.errors = [];
    try {
      if (!tab.context) await tab.newTab();
      await body(tab);
      assert.deepEqual(tab.errors, []);
    } finally {
      if (!sharesTab) await tab.close();
    }
  });
}

module.exports = { Tab, browserTest, closeBrowsers, folder };
