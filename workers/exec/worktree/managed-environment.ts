// Poetry and Pipenv keep an environment outside the project, under a name made from the project's path. A worktree has
// another path, so there they would start an empty one.
import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { statOf, unlessMissing } from '../files/entry';
import { homeOf } from '../sandbox/credentials';

type Variables = Record<string, string>;

const markOf = (file: string): string => hash('sha256', file, 'base64url').slice(0, 8);

function poetryCache(env: Variables): string {
  if (process.platform === 'win32') return path.join(env.LOCALAPPDATA ?? homeOf(env), 'pypoetry', 'Cache');
  if (process.platform === 'darwin') return path.join(homeOf(env), 'Library', 'Caches', 'pypoetry');
  return path.join(env.XDG_CACHE_HOME ?? path.join(homeOf(env), '.cache'), 'pypoetry');
}

function pipenvStore(env: Variables): string {
  if (process.platform === 'win32') return path.join(homeOf(env), '.virtualenvs');
  return path.join(env.XDG_DATA_HOME ?? path.join(homeOf(env), '.local', 'share'), 'virtualenvs');
}

async function environmentsIn(store: string, mark: string): Promise<{ folder: string; madeAt: number }[]> {
  const names = ((await unlessMissing(fs.readdir(store))) ?? []).filter((name) => name.includes(`-${mark}`));
  const found = names.map(async (name) => {
    const folder = path.join(store, name);
    const settings = await statOf(path.join(folder, 'pyvenv.cfg'));
    return settings ? [{ folder, madeAt: Number(settings.mtimeMs) }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Looks in the tools' default places. Of one for each version of Python, it gives the newest made. */
export async function findManagedEnvironment(projectPath: string, env: Variables): Promise<string | undefined> {
  const poetryMark = markOf(process.platform === 'win32' ? projectPath.toLowerCase() : projectPath);
  const found = await Promise.all([
    environmentsIn(path.join(poetryCache(env), 'virtualenvs'), poetryMark),
    environmentsIn(pipenvStore(env), markOf(path.join(projectPath, 'Pipfile'))),
  ]);
  return found.flat().toSorted((one, other) => other.madeAt - one.madeAt)[0]?.folder;
}
