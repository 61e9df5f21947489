/* The page of `pclc explore`: the viewer alone, with its view in the address. */
import { mount } from './viewer.js';
import * as T from './types.js';

/* Browsers refuse more than about a hundred changes of the address in ten seconds, and a key that
 * is held down makes more. */
const MOST_CHANGES = 80;
const CHANGES_MILLISECONDS = 10000;

/** @param {string} id */
function textOf(id) {
  return document.getElementById(id)?.textContent || '';
}

/**
 * The data of a large page is one string, which lab/explore/pack.c describes.
 * @returns {Promise<T.Page>}
 */
async function readData() {
  const data = JSON.parse(textOf('data'));
  if (typeof data !== 'string') return data;
  const packed = new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]);
  // Debian's TypeScript does not know this class by its bare name.
  const inflate = new (/** @type {any} */ (window).DecompressionStream)('deflate');
  return new Response(packed.stream().pipeThrough(inflate)).json();
}

function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @type {number[]} */
let changeTimes = [];
let addressTimer = 0;

/**
 * @param {T.ViewState} view
 * @param {boolean} isJump
 */
function writeAddress(view, isJump) {
  clearTimeout(addressTimer);
  const fragment = `#${new URLSearchParams(view)}`.replace(/%3A/g, ':');
  if (fragment === location.hash) return;
  changeTimes = changeTimes.filter((time) => time > performance.now() - CHANGES_MILLISECONDS);
  const write = () => history[isJump ? 'pushState' : 'replaceState'](null, '', fragment);
  if (changeTimes.length >= MOST_CHANGES) {
    addressTimer = window.setTimeout(write, CHANGES_MILLISECONDS / 20);
    return;
  }
  changeTimes.push(performance.now());
  write();
}

/** @param {T.Page} page */
function showPage(page) {
  document.title = `${page.file} · pclc explore`;
  const viewer = mount(document.getElementsByTagName('main')[0], page,
    { styles: textOf('styles'), ownsKeys: true, onView: writeAddress }, readAddress());
  const darkness = matchMedia('(prefers-color-scheme: dark)');
  const followSystem = () => viewer.setTheme(darkness.matches ? 'dark' : 'light');
  darkness.addEventListener('change', followSystem);
  followSystem();
  addEventListener('hashchange', () => {
    clearTimeout(addressTimer);
    viewer.setView(readAddress());
  });
}

readData().then(showPage);
