import { distPath } from '@shared/node/installation';
import { connect, type Dispatch, type Protocol } from '@shared/rpc/peer';
import { onTestFinished } from 'vitest';
import { forkWorker } from '../../main/hosts/background/fork-worker';

/** Starts a built worker as a real process. `host` stands in the broker's place. */
export async function startWorker<P extends Protocol<P>>(kind: string, host: Dispatch = () => null) {
  const worker = await forkWorker(distPath(kind, 'index.js'));
  onTestFinished(async () => {
    worker.kill('SIGTERM');
    await worker.exited;
  });
  return { ...connect<P>(worker.channel, `The ${kind} worker`, host), process: worker };
}
