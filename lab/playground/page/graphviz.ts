/* Graph layout, by Graphviz in a worker. It is fetched when the first graph is wanted. */
import { workerScript } from './site';

/** Graphviz's time grows with the square of a graph's size, and the next graph is waiting. */
const MOST_SECONDS = 10;

export type Answer = { plain: string } | { trouble: string };

let script: string | undefined;
let idleWorker: Worker | undefined;

/** From the DOT language to Graphviz's `plain` format. */
export async function layOut(dot: string): Promise<string> {
  script ??= await workerScript('graphviz.js');
  const worker = idleWorker ?? new Worker(script);
  idleWorker = undefined;
  let timer = 0;
  const answer = await new Promise<Answer>((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Answer>) => resolve(data);
    worker.onerror = () => resolve({ trouble: 'Graphviz could not start' });
    timer = window.setTimeout(() => resolve({ trouble: 'the graph is too large for Graphviz' }),
      MOST_SECONDS * 1000);
    worker.postMessage(dot);
  });
  clearTimeout(timer);
  if ('trouble' in answer || idleWorker) worker.terminate();
  else idleWorker = worker;
  if ('trouble' in answer) throw new Error(answer.trouble);
  return answer.plain;
}
