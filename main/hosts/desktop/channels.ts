// Electron's processes and ports as the broker knows them. Only types are imported, so that it can be tested.
import type { MessagePortMain, UtilityProcess } from 'electron';
import { ForgeError } from '@shared/errors';
import { END_REQUEST } from '@shared/node/worker-runtime';
import type { Channel } from '@shared/rpc/channel';
import type { WorkerProcess } from '../../host';

export function portChannel(port: MessagePortMain): Channel {
  let isOpen = true;
  let notifyClosed = (): void => {};
  function close(): void {
    if (!isOpen) return;
    isOpen = false;
    port.close();
    notifyClosed();
  }
  return {
    send(message) {
      // Electron would clone it, and the page would get a Date or an `undefined` that no browser gets.
      if (isOpen) port.postMessage(JSON.parse(JSON.stringify(message)));
    },
    listen(onMessage, onClose) {
      notifyClosed = onClose;
      port.on('message', ({ data }) => onMessage(data)).on('close', close);
      // Messages queue until then.
      port.start();
    },
    close,
  };
}

export async function asWorker(child: UtilityProcess): Promise<WorkerProcess> {
  const exited = new Promise<number>((resolve) => child.once('exit', resolve));
  // A fatal error in V8 is followed by 'exit', which is handled.
  child.on('error', () => {});
  const pid = await new Promise<number | undefined>((resolve) => {
    child.once('spawn', () => resolve(child.pid)).once('exit', () => resolve(undefined));
  });
  if (pid === undefined) throw new ForgeError('PROCESS_START_FAILED', 'Electron could not start a utility process.');

  let hasExited = false;
  void exited.then(() => (hasExited = true));
  return {
    pid,
    exited,
    kill(signal) {
      if (hasExited) return;
      // Electron's own `kill` leaves a worker two seconds to finish an apply, and on Windows none.
      if (signal === 'SIGTERM') return child.postMessage(END_REQUEST);
      try {
        process.kill(pid, signal);
      } catch {
        // It has just exited by itself.
      }
    },
    channel: {
      send(message) {
        if (!hasExited) child.postMessage(JSON.stringify(message));
      },
      listen(onMessage, onClose) {
        child.on('message', (text: string) => onMessage(JSON.parse(text)));
        void exited.then(onClose);
      },
      close() {},
    },
  };
}
