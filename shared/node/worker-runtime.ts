import type { Channel } from '../rpc/channel';
import { connect, type Dispatch, dispatchTo, type Handlers, type Peer, type Protocol } from '../rpc/peer';
import { stackFrames } from './stack-frames';

/** Asks a utility process to clean up and exit. Every other message is JSON text, as on Node's own channel. */
export const END_REQUEST = 'end';

/** A worker's output is dropped, so this is the only trace of the error that ends it. */
export interface CrashProtocol {
  crashing(params: { stack: string[] }): null;
}

/** The part of Electron's `process.parentPort` that a worker uses. Workers never import electron. */
interface ParentPort {
  postMessage(text: string): void;
  on(event: 'message', listener: (event: { data: string }) => void): void;
}

function parentChannel(): Channel {
  const { parentPort } = process as { parentPort?: ParentPort };
  return {
    send(message) {
      if (parentPort) parentPort.postMessage(JSON.stringify(message));
      else if (process.connected) process.send?.(message, () => {});
    },
    listen(onMessage, onClose) {
      // A utility process has no event for its parent's end; Electron just ends it.
      if (parentPort) {
        parentPort.on('message', ({ data }) => (data === END_REQUEST ? onClose() : onMessage(JSON.parse(data))));
      } else process.on('message', onMessage).on('disconnect', onClose);
      process.on('SIGTERM', onClose).on('SIGINT', onClose);
    },
    close() {},
  };
}

/**
 * Serves the broker, under `child_process.fork` or `utilityProcess.fork`. When the broker dies or asks the worker to
 * end, `cleanUp` runs and the process exits.
 */
export function serveBroker<Own extends Protocol<Own>, Host extends Protocol<Host> = object>(
  createHandlers: (broker: Peer<Host>) => Handlers<Own>,
  cleanUp: () => Promise<void> = () => Promise.resolve(),
): Peer<Host> {
  // Electron shows an .asar file as a folder. A worker's own code lies in none, and a project's files are just files.
  Object.assign(process, { noAsar: true });
  const broker: Peer<Host> & Peer<CrashProtocol> = connect<Host & CrashProtocol>(
    parentChannel(),
    'The broker',
    (method, params) => (method === 'ping' ? null : dispatch(method, params)),
  );
  process.on('uncaughtExceptionMonitor', (error) => broker.notify('crashing', { stack: stackFrames(error) }));
  const dispatch: Dispatch = dispatchTo<Own>(createHandlers(broker));
  void broker.closed.then(cleanUp).finally(() => process.exit());
  return broker;
}
