// Apart from the daemon, because Playwright's tests cannot import vitest.
import { onTestFinished } from 'vitest';
import { runKeyring } from './keyring-daemon';

export { hasKeyring } from './keyring-daemon';

export const startKeyring = () => runKeyring(onTestFinished);
