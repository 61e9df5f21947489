/* The site's other files, and what ../build.js has put into this script. */

export interface Example {
  group: string;
  name: string;
  summary: string;
  source: string;
  input: string;
}

declare const BUILT: { hash: string; examples: Example[]; viewerStyles: string };

export const { hash, examples, viewerStyles } = BUILT;

/** The hash keeps a cache from mixing the files of two builds. */
export function urlOf(file: string): string {
  return new URL(`${file}?${hash}`, location.href).href;
}

/** A URL to start workers from. Browsers refuse a worker that a server sends as plain text, as some
 * do. With a copy, a worker that was stopped also starts again without the network. */
export async function workerScript(file: string): Promise<string> {
  const response = await fetch(urlOf(file));
  if (!response.ok) throw new Error(`the server has no ${file}`);
  return URL.createObjectURL(new Blob([await response.arrayBuffer()], { type: 'text/javascript' }));
}
