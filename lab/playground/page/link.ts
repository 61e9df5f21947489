/* Work as a link: "#v=1&work=DATA", where DATA is its JSON, deflated, in base64url. A browser sends
 * no fragment to the server, and the checksum of the zlib format shows any damage. */
import {
  MOST_BYTES, MOST_MEGABYTES, Trouble, fieldsOf, readProgram, readSettings, type Work,
} from './work';

const VERSION = 1;

export async function writeLink(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MOST_BYTES) {
    throw new Trouble(`A link holds at most ${MOST_MEGABYTES} MB. Save the program as a file.`);
  }
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('deflate')))
    .arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (b) => String.fromCharCode(b)).join(''));
  const data = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return `#v=${VERSION}&work=${data}`;
}

/** A short link can inflate to a great deal, so this stops at the limit. */
async function unpack(data: string): Promise<unknown> {
  const binary = atob(data.replaceAll('-', '+').replaceAll('_', '/'));
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  let json = '';
  await packed.stream().pipeThrough(new DecompressionStream('deflate'))
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({
      write(text) {
        json += text;
        if (json.length > MOST_BYTES) throw new RangeError('the link holds too much');
      },
    }));
  return JSON.parse(json);
}

export async function readLink(fragment: string): Promise<Work> {
  const fields = new URLSearchParams(fragment.slice(1));
  if (Number(fields.get('v')) > VERSION) {
    throw new Trouble('This link was made by a newer playground than this one, which cannot ' +
      'read it.');
  }
  const work = fieldsOf(await unpack(fields.get('work') ?? '').catch(() => undefined));
  const program = readProgram(work.program);
  if (!program) {
    throw new Trouble('This link is damaged, perhaps cut short when it was copied. Ask for it ' +
      'again. Your own work is as you left it.');
  }
  return { program, settings: readSettings(work.settings) };
}
