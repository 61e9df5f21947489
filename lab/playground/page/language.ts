/* PCL's colours and indentation. This only looks at words: pclc itself says what is wrong. */
import {
  HighlightStyle, StreamLanguage, getIndentUnit, indentService, indentUnit, syntaxHighlighting,
  type StringStream,
} from '@codemirror/language';
import { tags } from '@lezer/highlight';

const WORDS = new Map(Object.entries({
  keyword: 'and array begin dispose div do else end forward function goto if label mod new not ' +
    'of or procedure program result return then var while',
  typeName: 'boolean char integer real',
  atom: 'false nil true',
  'variableName.standard': 'writeInteger writeBoolean writeChar writeString writeReal ' +
    'readInteger readReal readBoolean readChar readString ' +
    'abs fabs sqrt sin cos tan arctan exp ln pi trunc round ord chr',
}).flatMap(([style, words]) => words.split(' ').map((word) => [word, style])));

interface State {
  /** What will end the comment or literal that is open. */
  closer: '' | '*)' | '"' | "'";
}

function commentToken(stream: StringStream, state: State): string {
  if (stream.match(/^.*?\*\)/s)) state.closer = '';
  else stream.skipToEnd();
  return 'comment';
}

function literalToken(stream: StringStream, state: State): string {
  if (stream.match(/^\\[ntr0\\'"]/)) return 'escape';
  if (stream.match(/^\\.?/)) return 'invalid';
  if (stream.eat(state.closer)) state.closer = '';
  else if (!stream.match(/^[^\\'"]+/)) stream.next();
  return 'string';
}

function token(stream: StringStream, state: State): string | null {
  if (state.closer === '*)') return commentToken(stream, state);
  // A literal that was not closed ends with its line.
  if (stream.sol()) state.closer = '';
  if (state.closer) return literalToken(stream, state);
  if (stream.match('(*')) {
    state.closer = '*)';
    return 'comment';
  }
  if (stream.match(/^\d+(\.\d+([eE][-+]?\d+)?)?/)) return 'number';
  if (stream.match(/^[a-zA-Z]\w*/)) {
    const style = WORDS.get(stream.current()) ?? null;
    // The library's names are not reserved, and `exp` may well be a variable.
    return style === 'variableName.standard' && !stream.match(/^\s*\(/, false) ? null : style;
  }
  const character = stream.next();
  if (character !== '"' && character !== "'") return null;
  state.closer = character;
  return 'string';
}

/** A line is indented as the one above, and further if that one opens a block or awaits a
 * statement. An `end` goes under the line of its `begin`. */
const indentation = indentService.of((context, position) => {
  const { doc } = context.state;
  const { text, from } = context.lineAt(position, 1);
  const codeOf = (line: string) => line.replace(/"(\\.|[^"\\])*"|\(\*.*?\*\)/g, '""');
  const indentOf = (line: string) => context.countColumn(line, line.search(/\S/));
  const isEnd = /^\s*end\b/.test(text);
  const above = doc.sliceString(Math.max(0, from - 20_000), from).split('\n').map(codeOf)
    .filter((line) => line.trim()).reverse();
  if (isEnd) {
    let depth = 1;
    const opener = above.find((line) => {
      depth += (line.match(/\bend\b/g) ?? []).length - (line.match(/\bbegin\b/g) ?? []).length;
      return depth <= 0;
    });
    return opener === undefined ? null : indentOf(opener);
  }
  if (above.length === 0) return 0;
  const awaitsStatement = (line = '') => /\b(then|else|do)\s*$/.test(line);
  const opensBlock = /\bbegin\s*$/.test(above[0]);
  if (opensBlock || awaitsStatement(above[0])) {
    const isItsBlock = !opensBlock && /^\s*begin\b/.test(text);
    return indentOf(above[0]) + (isItsBlock ? 0 : getIndentUnit(context.state));
  }
  // After a lone statement, back to the `if` or `while` that it belongs to.
  return indentOf(above.find((_, index) => !awaitsStatement(above[index + 1])) ?? above[0]);
});

export const pcl = [
  StreamLanguage.define<State>({
    startState: () => ({ closer: '' }),
    token,
    languageData: {
      commentTokens: { block: { open: '(*', close: '*)' } },
      indentOnInput: /^\s*(end[ ;.]|begin )$/,
    },
  }),
  indentUnit.of('  '),
  indentation,
  syntaxHighlighting(HighlightStyle.define([
    { tag: tags.keyword, class: 'keyword' },
    { tag: tags.typeName, class: 'type' },
    { tag: [tags.atom, tags.number], class: 'literal' },
    { tag: tags.string, class: 'string' },
    { tag: tags.escape, class: 'escape' },
    { tag: tags.invalid, class: 'invalid' },
    { tag: tags.comment, class: 'comment' },
    { tag: tags.standard(tags.variableName), class: 'library' },
  ])),
];
