// Builds every bundle, or only those named as arguments. Needs the newer Node that Vite asks for.
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import path from 'node:path';
import { build } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { sourcesStamp } from './bootstrap/build.js';
import { copyGrammars } from './grammars.js';
import { licenceList, writeNotices } from './notices.js';

const root = path.resolve(import.meta.dirname, '..');
const { COVERAGE_FOLDER } = process.env;
const plugins = COVERAGE_FOLDER ? [(await import('./coverage/counters.js')).countingPlugin(COVERAGE_FOLDER)] : [];
const runtimePackages = new Set([...builtinModules, 'electron', 'vscode', ...Object.keys(manifest.dependencies)]);

/** @param {string} specifier */
function isLoadedAtRuntime(specifier) {
  const packageName = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  return specifier.startsWith('node:') || runtimePackages.has(packageName);
}

/**
 * @param {string} entry
 * @param {string} folder
 * @param {{ format?: 'es' | 'cjs', banner?: string, moreEntries?: Record<string, string> }} [options]
 * @returns {import('vite').InlineConfig}
 */
function nodeBundle(entry, folder, { format = 'es', banner, moreEntries } = {}) {
  return {
    root,
    configFile: false,
    plugins,
    resolve: { alias: { '@shared': path.join(root, 'shared') } },
    ssr: { noExternal: true },
    build: {
      ssr: true,
      outDir: path.join('dist', folder),
      // The command line runs on the user's own Node.
      target: 'node20',
      rolldownOptions: {
        input: { index: entry, ...moreEntries },
        external: isLoadedAtRuntime,
        output: {
          format,
          postBanner: (chunk) => (chunk.isEntry ? (banner ?? '') : ''),
          entryFileNames: format === 'es' ? '[name].js' : '[name].cjs',
          chunkFileNames: '[name]-[hash].js',
        },
      },
    },
  };
}

/** @type {Record<string, import('vite').InlineConfig>} */
const bundles = {
  cli: nodeBundle('cli/index.ts', 'cli', { banner: '#!/usr/bin/env node' }),
  broker: nodeBundle('main/hosts/background/index.ts', 'broker'),
  desktop: nodeBundle('main/hosts/desktop/index.ts', 'desktop'),
  // A sandboxed preload cannot be an ES module.
  preload: nodeBundle('main/hosts/desktop/preload.ts', 'preload', { format: 'cjs' }),
  agent: nodeBundle('workers/agent/index.ts', 'agent'),
  exec: nodeBundle('workers/exec/index.ts', 'exec', { moreEntries: { 'page-thread': 'workers/exec/web/thread.ts' } }),
  indexer: nodeBundle('workers/indexer/index.ts', 'indexer', { moreEntries: { thread: 'workers/indexer/thread.ts' } }),
  // The editor loads an extension with `require`.
  vscode: nodeBundle('editors/vscode/src/extension.ts', 'vscode', { format: 'cjs' }),
  renderer: { configFile: path.join(root, 'renderer/vite.config.ts') },
};

// From here on, `dist` is no longer what the bootstrap last built.
rmSync(sourcesStamp, { force: true });

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(bundles)) {
  if (!Object.hasOwn(bundles, name)) {
    console.error(`There is no bundle "${name}". Choose from: ${Object.keys(bundles).join(', ')}.`);
    process.exit(2);
  }
  await build({
    ...bundles[name],
    build: { ...bundles[name]?.build, license: { fileName: licenceList } },
    logLevel: 'warn',
  });
  // `npm link` sets this once, and each build writes a new file.
  if (name === 'cli') chmodSync(path.join(root, manifest.bin.forgepilot), 0o755);
  if (name === 'indexer') copyGrammars(path.join(root, 'dist/indexer/grammars'));
}
writeNotices();

// A partial build keeps the id, so that it does not displace a running broker.
mkdirSync(path.join(root, 'dist'), { recursive: true });
try {
  const id = JSON.stringify({ version: manifest.version, builtAt: Date.now() });
  writeFileSync(path.join(root, 'dist/build.json'), id, { flag: named.length > 0 ? 'wx' : 'w' });
} catch (error) {
  if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
}
