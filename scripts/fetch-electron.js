// `npm run fetch-electron`: downloads the desktop app's binary, however long it takes.
import { downloadElectron } from './bootstrap/electron.js';
import { ensureInstalled } from './bootstrap/install.js';
import { ensureNode } from './bootstrap/node.js';
import { main, say, SetupError } from './bootstrap/run.js';

await main(() => {
  const node = ensureNode();
  ensureInstalled(node);
  const failure = downloadElectron(node);
  if (failure) throw new SetupError(`That failed (${failure}). Check the network, or set ELECTRON_MIRROR.`);
  say('"npm start" now opens the desktop app.');
});
