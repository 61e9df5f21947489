/* Programs from and to files. A file that pclc takes is taken here, and one that it refuses for its
 * encoding is refused for the same reason. */
import { decode, encode } from '../engine/encoding';
import { html } from './dom';
import { MOST_BYTES, MOST_MEGABYTES, Trouble, encodingOf, newProgram, type Program } from './work';

export async function readFile(file: File): Promise<Program> {
  if (file.size > MOST_BYTES) {
    throw new Trouble(`${file.name} is larger than ${MOST_MEGABYTES} MB, the playground's limit.`);
  }
  const { text, encoding } = decode(new Uint8Array(await file.arrayBuffer()));
  if (text.replace(/\(\*[^]*?(\*\)|$)/g, '').includes('\0')) {
    throw new Trouble(`${file.name} is saved as UTF-16, or is not text at all. Save it as UTF-8.`);
  }
  const program = newProgram(file.name, text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
  program.hasCrLf = text.includes('\r\n');
  program.hasByteOrderMark = text.startsWith('\uFEFF');
  program.isWindows1253 = encoding === 'windows-1253';
  return program;
}

export function saveFile(program: Program): void {
  const { name, source, hasCrLf, hasByteOrderMark } = program;
  const text = hasCrLf ? source.replaceAll('\n', '\r\n') : source;
  const bytes = encode(hasByteOrderMark ? `\uFEFF${text}` : text, encodingOf(program));
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  html('a', '', { href, download: /\.pcl$/i.test(name) ? name : `${name}.pcl` }).click();
  // The browser may first ask where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
