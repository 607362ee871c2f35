// Under a stored token a command sees the system, its toolchains and its own work, and nothing else of the server.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Isolation } from '@shared/workers/exec';
import { isWithin, realPath, realPaths } from './paths';

export interface Isolated {
  /** Read as empty, apart from what is named as readable inside them. */
  emptied: string[];
  toolchains: string[];
}

/** All other folders at the top of the disk are emptied, and with them the roots of tenants that are added later. */
const systemFolder =
  /^(s?bin|lib\w*|usr|etc|opt|var|tmp|run|dev|proc|sys|nix|gnu|snap|System|Library|Applications|private|cores)$/;
/** They name what a toolchain needs beside its programs. */
const toolchainVariable =
  /^(RUSTUP_HOME|GOROOT|JAVA_HOME|DOTNET_ROOT|ANDROID_HOME|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|\w+_CA_BUNDLE)$/;
/** In the home folder, these hold a `bin` beside the user's own data. */
const personalFolders = ['.', '.local', '.cargo', 'go'];

async function findToolchains(env: Record<string, string>, home: string): Promise<string[]> {
  const programs = await realPaths((env.PATH ?? '').split(path.delimiter).filter((entry) => path.isAbsolute(entry)));
  const installations = programs
    .filter((folder) => /^(bin|shims)$/.test(path.basename(folder)))
    .map((folder) => path.dirname(folder))
    .filter((folder) => !personalFolders.some((name) => folder === path.join(home, name)));
  const named = Object.entries(env).flatMap(([name, value]) => (toolchainVariable.test(name) ? value : []));
  return [...programs, ...installations, ...(await realPaths(named))];
}

/** `env` is the server's, before a project has added anything to it. */
export async function isolate(
  isolation: Isolation,
  env: Record<string, string>,
  dataFolder: string,
): Promise<Isolated> {
  const home = (await realPath(isolation.serversHome)) ?? isolation.serversHome;
  const top = await fs.readdir('/', { withFileTypes: true });
  const others = top.filter((entry) => entry.isDirectory() && !systemFolder.test(entry.name));
  const closed = [dataFolder, ...(await realPaths(isolation.closed))];
  // An account without a home folder has "/".
  const homes = home === '/' ? [] : [home];
  const emptied = [...others.map(({ name }) => `/${name}`), ...homes];
  const covered = [...emptied, '/tmp', '/var/tmp', '/run'];
  const isHarmless = (folder: string): boolean =>
    covered.some((above) => isWithin(above, folder)) &&
    !covered.some((below) => isWithin(folder, below)) &&
    !closed.some((secret) => isWithin(secret, folder) || isWithin(folder, secret));
  const toolchains = (await findToolchains(env, home)).filter(isHarmless);
  return { emptied: await realPaths([...emptied, ...closed]), toolchains };
}
