// `npm run pack-vscode`: sets up what is missing, then packs the VS Code extension into release/.
import { prepare } from './bootstrap/build.js';
import { main } from './bootstrap/run.js';
import { packExtension } from './vsix.js';

await main(() => console.log(packExtension(prepare())));
