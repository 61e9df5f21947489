/* A worker's entry point. Its first message is the module, and each later one calls the Service. */
import { Service } from './service.ts';

export interface Call {
  method: keyof Service;
  args: unknown[];
}

/** Replies come in the order of the calls. */
export type Reply = { result: unknown } | { error: string };

function reply(service: Service, { method, args }: Call): Reply {
  try {
    return { result: (service[method] as (...args: unknown[]) => unknown).apply(service, args) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  const service = new Service(first.data);
  onmessage = (event: MessageEvent<Call>) => postMessage(reply(service, event.data));
};
