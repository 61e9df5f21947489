/* The worker of graphviz.ts. */
import { instance } from '@viz-js/viz';
import type { Answer } from './graphviz';

const graphviz = instance();

self.onmessage = ({ data }: MessageEvent<string>) => {
  void graphviz
    .then((viz): Answer => ({ plain: viz.renderString(data, { format: 'plain' }) }))
    .catch((error): Answer => ({ trouble: String(error) }))
    .then((answer) => self.postMessage(answer));
};
