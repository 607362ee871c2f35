import { EventEmitter } from 'node:events';
import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import { makePrivateFolder } from '../files/task-folder';
import { removeFolder } from '../worktree/folders';
import { homeOf } from './credentials';

/**
 * ForgePilot's own folders for commands. Commands can plant links in all but `settings`, so once those are made,
 * nothing is written there from outside the sandbox.
 */
export interface OwnFolders {
  cache: string;
  temporary: string;
  /** Holds a socket for each port that a background job serves. */
  ports: string;
  /** For one command, which can only read it. */
  settings: string;
}

/** A task or an MCP server, with the folder that holds its cache. */
type Owner = Pick<ExecScope, 'env'> & { tenant?: string; folders: Pick<ExecScope['folders'], 'project'> };

/** By tenant, because one worker serves them all for what is done between a task's steps. */
const made = new Map<string | undefined, Promise<string>>();

export const temporaryFolders = new EventEmitter<{ made: [folder: string] }>();

/** Not in the data folder: tools put sockets here, and a socket's path holds about a hundred characters. */
async function makeTemporaryRoot(): Promise<string> {
  const root = await fs.realpath(await fs.mkdtemp(path.join(tmpdir(), 'forgepilot-')));
  temporaryFolders.emit('made', root);
  await Promise.all(['tmp', 'ports'].map((name) => fs.mkdir(path.join(root, name))));
  return root;
}

async function makeCache({ folders, env }: Owner): Promise<string> {
  const cache = path.join(await makePrivateFolder(folders.project), 'cache');
  const isNew = await fs.mkdir(cache, { recursive: true, mode: 0o700 });
  if (!isNew) return cache;
  await Promise.all(['cargo', 'maven', 'xdg'].map((name) => fs.mkdir(path.join(cache, name))));
  // For the user's mirrors.
  const usersSettings = path.join(env.CARGO_HOME ?? path.join(homeOf(env), '.cargo'), 'config.toml');
  if (process.platform !== 'win32') await fs.symlink(usersSettings, path.join(cache, 'cargo', 'config.toml'));
  return cache;
}

export async function makeOwnFolders(scope: Owner): Promise<OwnFolders> {
  const making = made.get(scope.tenant) ?? makeTemporaryRoot();
  made.set(scope.tenant, making);
  const root = await making.catch((error: unknown) => {
    made.delete(scope.tenant);
    throw error;
  });
  return {
    cache: await makeCache(scope),
    temporary: path.join(root, 'tmp'),
    ports: path.join(root, 'ports'),
    settings: await fs.mkdtemp(path.join(root, 'settings-')),
  };
}

export async function removeTemporaryFolders(): Promise<void> {
  await Promise.allSettled([...made.values()].map((root) => root.then(removeFolder)));
}
