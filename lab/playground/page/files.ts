/* Programs from and to files. A file that pclc takes is taken here, and one that it refuses for its
 * encoding is refused for the same reason. */
import { html } from './dom';
import { MOST_BYTES, MOST_MEGABYTES, Trouble, newProgram, type Program } from './work';

export interface Opened {
  program: Program;
  /** pclc takes any bytes in comments and strings. The editor needs letters, and the course's
   * files that are not UTF-8 are Windows-1253. */
  isConverted: boolean;
}

function decode(bytes: Uint8Array): { text: string; isConverted: boolean } {
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    return { text, isConverted: false };
  } catch {
    return { text: new TextDecoder('windows-1253').decode(bytes), isConverted: true };
  }
}

export async function readFile(file: File): Promise<Opened> {
  if (file.size > MOST_BYTES) {
    throw new Trouble(`${file.name} is larger than ${MOST_MEGABYTES} MB, the playground's limit.`);
  }
  const { text, isConverted } = decode(new Uint8Array(await file.arrayBuffer()));
  if (text.replace(/\(\*[^]*?(\*\)|$)/g, '').includes('\0')) {
    throw new Trouble(`${file.name} is saved as UTF-16, or is not text at all. Save it as UTF-8.`);
  }
  const program = newProgram(file.name, text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'));
  program.hasCrLf = text.includes('\r\n');
  program.hasByteOrderMark = text.startsWith('\uFEFF');
  return { program, isConverted };
}

export function saveFile({ name, source, hasCrLf, hasByteOrderMark }: Program): void {
  const text = hasCrLf ? source.replaceAll('\n', '\r\n') : source;
  const parts = hasByteOrderMark ? ['\uFEFF', text] : [text];
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  html('a', '', { href, download: /\.pcl$/i.test(name) ? name : `${name}.pcl` }).click();
  // The browser may first ask where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
