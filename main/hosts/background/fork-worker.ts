import { fork } from 'node:child_process';
import { once } from 'node:events';
import { snapshotArguments } from '@shared/node/programs.js';
import type { WorkerProcess } from '../../host';

export async function forkWorker(entry: string): Promise<WorkerProcess> {
  const child = fork(entry, {
    // A worker's own output could quote prompts or files, so it is dropped; the supervisor logs what happens to it.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    execArgv: snapshotArguments(process.execPath),
    // In a group of its own, its children can be found after it is killed.
    detached: process.platform !== 'win32',
    // The broker has no console, so Windows would open one for each worker. Node's types leave this option out.
    ...{ windowsHide: true },
  });
  const exited = new Promise<string | number>((resolve) =>
    child.once('exit', (code, signal) => resolve(signal ?? code ?? 0)),
  );
  await once(child, 'spawn');
  // Failed sends and signals end in 'exit', which is handled.
  child.on('error', () => {});
  return {
    pid: child.pid as number,
    exited,
    kill(signal) {
      // On Windows every signal ends a process on the spot. A worker also cleans up when its channel closes.
      if (signal === 'SIGKILL' || process.platform !== 'win32') child.kill(signal);
      else if (child.connected) child.disconnect();
    },
    channel: {
      send: (message) => void child.send(message as object, () => {}),
      listen(onMessage, onClose) {
        child.on('message', onMessage);
        void exited.then(onClose);
      },
      close() {},
    },
  };
}
