import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Revealed } from '@shared/domain/files';
import { ForgeError } from '@shared/errors';
import which from 'which';
import { statOf } from '../files/entry';

/** None of these opens the entry itself, which for a script or an app bundle would run it. */
function commandFor(entry: string, isFolder: boolean): [program: string, ...args: string[]] {
  if (process.platform === 'darwin') return ['open', '-R', entry];
  if (process.platform === 'win32') return ['explorer', '/select,', entry];
  return ['xdg-open', isFolder ? entry : path.dirname(entry)];
}

function hasDesktop(env: Record<string, string>): boolean {
  if (env.SSH_CONNECTION) return false;
  return process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

export async function showInFileManager(entry: string, env: Record<string, string>): Promise<Revealed> {
  const stats = await statOf(entry);
  if (!stats) throw new ForgeError('INVALID_INPUT', `${entry} does not exist.`);
  const [name, ...args] = commandFor(entry, stats.isDirectory());
  const program = hasDesktop(env) && (await which(name, { path: env.PATH, nothrow: true }));
  if (!program) return { path: entry, opened: false };
  const child = spawn(program, args, { cwd: homedir(), env, detached: true, stdio: 'ignore' });
  await once(child, 'spawn');
  child.unref();
  return { path: entry, opened: true };
}
