// The installed command line runs this when the user's Node is too old for the broker.
import { ensureNode } from './bootstrap/node.js';
import { main } from './bootstrap/run.js';

await main(() => void ensureNode());
