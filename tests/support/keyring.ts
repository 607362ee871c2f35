// Apart from the daemon, because Playwright's tests cannot import vitest.
import { onTestFinished } from 'vitest';
import { keyringPrograms, runKeyring } from './keyring-daemon';
import { needPrograms } from './needs';

export function startKeyring() {
  needPrograms(...keyringPrograms);
  return runKeyring(onTestFinished);
}
