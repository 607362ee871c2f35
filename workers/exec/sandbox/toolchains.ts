// Leads each toolchain's writes into ForgePilot's own folders, and lets it read what the user has downloaded.
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { homeOf, mavenSettingsWithoutSecrets, npmSettingsWithoutSecrets, readSettingsFile } from './credentials';
import type { OwnFolders } from './folders';

type Variables = Record<string, string>;

const ownCaches = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go-build',
  CCACHE_DIR: 'ccache',
  GRADLE_USER_HOME: 'gradle',
};
/** Downloads that tools keep in the user's cache folder, and would no longer find. */
const usersDownloads = {
  PLAYWRIGHT_BROWSERS_PATH: 'ms-playwright',
  CYPRESS_CACHE_FOLDER: 'Cypress',
  COREPACK_HOME: 'node/corepack',
  HF_HOME: 'huggingface',
  POETRY_VIRTUALENVS_PATH: 'pypoetry/virtualenvs',
};
/** Without these, each would try again for a minute or more. pip gives the cause only when it tries again. */
const withoutNetwork = { npm_config_fetch_retries: '0', PIP_RETRIES: '1', CARGO_NET_OFFLINE: 'true' };

/** Maven takes a proxy's login only from its settings. The token stays out of the file, which jobs on macOS can read. */
function mavenProxy(port: number): string {
  const login = '<username>srt</username><password>${env.SANDBOX_PROXY_TOKEN}</password>';
  return `<proxies><proxy><host>localhost</host><port>${port}</port>${login}</proxy></proxies>`;
}

export function usersStores(env: Variables): Record<'cargo' | 'go' | 'maven', string> {
  const home = homeOf(env);
  const goPath = env.GOPATH?.split(path.delimiter)[0] || path.join(home, 'go');
  return {
    cargo: env.CARGO_HOME ?? path.join(home, '.cargo'),
    go: env.GOMODCACHE ?? path.join(goPath, 'pkg', 'mod'),
    maven: path.join(home, '.m2', 'repository'),
  };
}

function existingBelow(folder: string, names: Variables): Variables {
  const entries = Object.entries(names).map(([variable, name]) => [variable, path.join(folder, name)] as const);
  return Object.fromEntries(entries.filter(([, file]) => existsSync(file)));
}

/** npm and Maven get copies of the user's settings, because the originals may be hidden. */
async function writeSettings(
  home: string,
  folder: string,
  mavenStore: string,
  proxyPort: number | null,
): Promise<Variables> {
  const [npm = '', maven] = await Promise.all(
    ['.npmrc', '.m2/settings.xml'].map((name) => readSettingsFile(path.join(home, name))),
  );
  const given = maven?.includes('</settings>') ? mavenSettingsWithoutSecrets(maven) : '<settings></settings>';
  const mavenSettings = given.replace(/(?=<\/settings>)/, () => (proxyPort ? mavenProxy(proxyPort) : ''));
  await fs.mkdir(path.join(folder, '.m2'));
  await Promise.all([
    fs.writeFile(path.join(folder, '.npmrc'), npmSettingsWithoutSecrets(npm)),
    fs.writeFile(path.join(folder, '.m2', 'settings.xml'), mavenSettings),
    // Maven splits its options at spaces, which the store's own path may hold.
    fs.symlink(mavenStore, path.join(folder, '.m2', 'repository')),
  ]);
  return { npm_config_userconfig: path.join(folder, '.npmrc'), MAVEN_OPTS: `-Duser.home=${folder}` };
}

export async function withToolchainVariables(
  env: Variables,
  { cache, temporary, settings }: OwnFolders,
  { open, proxyPort }: { open: boolean; proxyPort: number | null },
): Promise<Variables> {
  const [home, stores] = [homeOf(env), usersStores(env)];
  const own = (name: string): string => path.join(cache, name);
  // These tools take a single store. It is the user's, read-only, until an install has begun to fill the project's own.
  const usesOwn = (store: string, proof: string): boolean => open || existsSync(own(proof)) || !existsSync(store);
  const isCutOff = proxyPort === null;
  const goProxy = `${pathToFileURL(path.join(stores.go, 'cache', 'download')).href},off`;
  return {
    ...existingBelow(env.XDG_CACHE_HOME ?? path.join(home, '.cache'), usersDownloads),
    ...existingBelow(env.GRADLE_USER_HOME ?? path.join(home, '.gradle'), { GRADLE_RO_DEP_CACHE: 'caches' }),
    ...env,
    ...Object.fromEntries(Object.entries(ownCaches).map(([variable, name]) => [variable, own(name)])),
    ...(await writeSettings(
      home,
      settings,
      usesOwn(stores.maven, 'maven/org') ? own('maven') : stores.maven,
      proxyPort,
    )),
    ...(usesOwn(stores.cargo, 'cargo/registry/cache') && { CARGO_HOME: own('cargo') }),
    ...(usesOwn(stores.go, 'go/pkg/mod/cache/download') && {
      GOPATH: own('go'),
      GOMODCACHE: own('go/pkg/mod'),
      ...(isCutOff && { GOPROXY: goProxy }),
    }),
    ...(isCutOff && withoutNetwork),
    // uv takes a mirrored environment for an empty one, and `uv run` would first download every package again.
    ...(!open && env.VIRTUAL_ENV && { UV_NO_SYNC: '1' }),
    npm_config_update_notifier: 'false',
    TMPDIR: temporary,
    TMP: temporary,
    TEMP: temporary,
  };
}
