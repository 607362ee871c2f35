// `npm run package [-- ARGS]`: builds, then has electron-builder make this system's installers in `release/`.
import { prepare } from './bootstrap/build.js';
import { main, packageScript, SetupError, succeeds } from './bootstrap/run.js';

await main(() => {
  const node = prepare();
  // A CI secret that is not set arrives as an empty variable, which electron-builder would take for a certificate's path.
  const env = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value !== ''));
  const args = [packageScript('electron-builder', 'electron-builder'), '--publish', 'never', ...process.argv.slice(2)];
  if (!succeeds(node, args, { env })) throw new SetupError('The app could not be packaged. The cause is above.');
});
