/* What the search box finds. */
import { FINAL_STEP, stagesOf } from './model.js';
import * as T from './types.js';

/**
 * `i.4` is no part of `i.44` or `pi.4`, nor `$1` of `$12`. But `i` stands for `i.4` too.
 * @param {string} query
 * @param {string} flags
 */
export function wholeName(query, flags) {
  const before = /^\w/.test(query) ? '(?<![\\w$.])' : '';
  const after = /\w$/.test(query) ? '(?!\\w)' : '';
  return new RegExp(before + query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + after, flags);
}

/**
 * A name in the subprogram's code, or anything with a number, must be found whole. Other text may
 * be part of a word, in either case, so that `vector` finds `vectorize`.
 * @param {T.App} app
 * @param {number} side
 * @returns {(text: string) => boolean}
 */
export function matcherOf(app, side) {
  const query = app.state.query.trim();
  if (!query) return () => false;
  const exact = wholeName(query, '');
  const isName = stagesOf(app, side).some(({ touched }) =>
    touched.some((text) => exact.test(text.slice(text.indexOf(' ')))));
  const whole = isName ? exact : /\d/.test(query) && wholeName(query, 'i');
  if (whole) return (text) => whole.test(text);
  return (text) => text.toLowerCase().includes(query.toLowerCase());
}

/**
 * It neither changed anything nor had anything to say.
 * @param {T.Stage} stage
 */
export function isIdle({ pass, hasChanges, remarks }) {
  return !hasChanges && remarks.length === 0 && pass !== FINAL_STEP;
}

/**
 * Without a search, the steps that are not idle. With one, those that have the words in their
 * name, in a remark or in a quadruple that they touched.
 * @param {T.App} app
 */
export function listedStages(app) {
  const stages = stagesOf(app, app.state.side);
  if (!app.state.query.trim()) return stages.filter((stage) => !isIdle(stage));
  const matches = matcherOf(app, app.state.side);
  return stages.filter(({ pass, remarks, touched }) => matches(pass) ||
    remarks.some(([, , text, quad]) => matches(`${text} ${quad}`)) || touched.some(matches));
}
