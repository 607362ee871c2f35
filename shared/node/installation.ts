import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BuildId } from '../api/system';

/** Every bundle lies in `dist/<name>/`, as this source file lies in `shared/node/`: two folders below the root. */
export const installRoot: string = path.resolve(fileURLToPath(new URL('../..', import.meta.url)));

export function distPath(...parts: string[]): string {
  return path.join(installRoot, 'dist', ...parts);
}

export function readBuildId(): BuildId {
  return JSON.parse(readFileSync(distPath('build.json'), 'utf8')) as BuildId;
}

/** The system cannot load a library, or start a program or a thread, from inside Electron's archive. */
export function outsideArchive(file: string): string {
  return file.replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked');
}
