import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '@shared/domain/caller';
import { ForgeError, hasCode } from '@shared/errors';
import { type Broker, compareBuilds, displaceBroker, findBroker } from '@shared/node/broker-client';
import { callerFromEnvironment } from '@shared/node/caller';
import { readBuildId } from '@shared/node/installation';
import type { Dispatch } from '@shared/rpc/peer';
import { fetchNode, lacksNode } from '../setup';
import { launchBroker } from './launch';

/** Longer than another broker takes to start, or to let its tool calls finish and stop. */
const ATTACH_TIMEOUT_MS = 60_000;
const POLL_INTERVAL_MS = 50;
/** The lock's holder is given this long to listen before a new broker tries for the lock again. */
const RELAUNCH_INTERVAL_MS = 1500;

/** False if the broker is on its way out. */
async function begin(peer: Broker, caller: Caller): Promise<boolean> {
  try {
    await peer.call('session.begin', { caller });
    return true;
  } catch (error) {
    peer.close();
    if (hasCode(error, 'PROCESS_EXITED')) return false;
    throw error;
  }
}

/** Attaches to a broker of this build, as the caller that the environment describes. Starts one if it must. */
export async function beginSession(dataFolder: string, dispatch: Dispatch): Promise<Broker> {
  const caller = callerFromEnvironment();
  const build = readBuildId();
  let nextLaunchAt = 0;
  for (let deadline = Date.now() + ATTACH_TIMEOUT_MS; Date.now() < deadline;) {
    const running = await findBroker(dataFolder, dispatch);
    if (running && compareBuilds(running.info.build, build) !== 0) await displaceBroker(running, build);
    else if (running && (await begin(running.peer, caller))) return running.peer;
    else if (running || Date.now() < nextLaunchAt) await sleep(POLL_INTERVAL_MS);
    else if (lacksNode()) {
      await fetchNode();
      // A download may take longer than any broker does.
      deadline = Date.now() + ATTACH_TIMEOUT_MS;
    } else if ((await launchBroker(dataFolder)) === 'locked') nextLaunchAt = Date.now() + RELAUNCH_INTERVAL_MS;
  }
  throw new ForgeError('PROCESS_START_FAILED', `Another broker holds "${dataFolder}" and cannot be reached.`, {
    detail: 'End that ForgePilot process, or set FORGEPILOT_HOME to another folder.',
    recoverable: true,
  });
}
