// `npm run build`
import { prepare } from './bootstrap/build.js';
import { main } from './bootstrap/run.js';

await main(() => void prepare({ rebuild: true }));
