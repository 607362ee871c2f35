// `npm start [-- ARGS]`: sets up what is missing, then becomes `forgepilot ARGS`, or `forgepilot open`.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { prepare } from './bootstrap/build.js';
import { offerElectron } from './bootstrap/electron.js';
import { main, root } from './bootstrap/run.js';

await main(async () => {
  const args = process.argv.length > 2 ? process.argv.slice(2) : ['open'];
  const node = prepare();
  const command = args.find((word, index) => !word.startsWith('-') && args[index - 1] !== '-C');
  if (command === 'open' && !args.includes('--help') && !args.includes('-h')) offerElectron(node);

  // npm has moved to the repository, but paths on the command line are meant from where the user was.
  process.chdir(process.env.INIT_CWD ?? '.');
  const commandLine = path.join(root, 'dist/cli/index.js');
  process.argv = [process.execPath, commandLine, ...args];
  await import(pathToFileURL(commandLine).href);
});
