import { hasDisplay } from '@shared/node/programs.js';
import { printToStderr } from './terminal/output';

/** Does not wait. The caller prints the address too. */
export function openBrowser(url: string): void {
  // Without a display, the system's opener would start a text browser that nobody sees.
  if (!hasDisplay() && !process.env.BROWSER && !process.env.WSL_DISTRO_NAME) return;
  import('open')
    .then(({ default: open }) => open(url))
    .catch(() => printToStderr('No browser could be started. Open the address yourself.'));
}
