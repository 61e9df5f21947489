/* pclc works on bytes, and the page on letters. The course's files that are not UTF-8 are
 * Windows-1253, where a Greek letter is one byte, and so one char of a string. */
import type { Encoding } from './protocol.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const windows = new TextDecoder('windows-1253');

/** Browsers have no encoder for it. U+FFFD stands for the bytes that mean nothing. */
const BYTES = new Map(Array.from({ length: 256 },
  (_, byte) => [windows.decode(Uint8Array.of(byte)), byte]));
BYTES.delete('\uFFFD');

export function decode(bytes: Uint8Array): { text: string; encoding: Encoding } {
  try {
    return { text: utf8.decode(bytes), encoding: 'utf-8' };
  } catch {
    return { text: windows.decode(bytes), encoding: 'windows-1253' };
  }
}

export function fitsWindows1253(text: string): boolean {
  return Array.from(text).every((letter) => BYTES.has(letter));
}

/** The text must fit the encoding. */
export function encode(text: string, encoding: Encoding = 'utf-8'): Uint8Array<ArrayBuffer> {
  if (encoding === 'utf-8') return new TextEncoder().encode(text);
  return Uint8Array.from(text, (letter) => BYTES.get(letter)!);
}
