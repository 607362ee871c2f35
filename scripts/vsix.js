import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { npmSucceeds, readJson, root, SetupError } from './bootstrap/run.js';

/** Run through `npm exec`, so that its many dependencies stay out of our lockfile. */
const VSCE = '@vscode/vsce@4.1.1';
const besideBundle = ['package.nls.json', 'package.nls.zh-cn.json', 'l10n', 'README.md'];

/**
 * Packs what is in `dist/vscode`.
 * @param {string} node
 * @returns {string} The path of the `.vsix`.
 */
export function packExtension(node) {
  const source = path.join(root, 'editors/vscode');
  const manifest = readJson(path.join(source, 'package.json'));
  const vsix = path.join(root, 'release', `${manifest.name}-${manifest.version}.vsix`);
  const staged = mkdtempSync(path.join(tmpdir(), 'forgepilot-vsix-'));
  try {
    cpSync(path.join(root, 'dist/vscode'), staged, { recursive: true });
    for (const name of besideBundle) cpSync(path.join(source, name), path.join(staged, name), { recursive: true });
    const files = ['index.cjs', ...besideBundle];
    writeFileSync(path.join(staged, 'package.json'), JSON.stringify({ ...manifest, files }, null, 2));
    mkdirSync(path.dirname(vsix), { recursive: true });
    const vsce = ['vsce', 'package', '--no-dependencies', '--allow-missing-repository', '--skip-license', '-o', vsix];
    // vsce needs a newer Node than the user may have, and finds it on PATH.
    const env = { ...process.env, PATH: [path.dirname(node), process.env.PATH].join(path.delimiter) };
    const args = ['exec', '--yes', '--ignore-scripts', `--package=${VSCE}`, '--', ...vsce];
    if (!npmSucceeds(node, args, { cwd: staged, env })) throw new SetupError('Packing failed. The cause is above.');
    return vsix;
  } finally {
    rmSync(staged, { recursive: true, force: true });
  }
}
