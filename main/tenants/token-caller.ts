import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Caller, Identity } from '@shared/domain/caller';
import { tenantHome } from '@shared/node/tenant-folders';

/** These lead to the settings, downloads and caches of the server's own account. */
const personal =
  /^(HOME(DRIVE|PATH)?|USER(NAME|PROFILE)?|LOGNAME|(LOCAL)?APPDATA|XDG_\w+_HOME|GIT_CONFIG_GLOBAL|(CARGO|GRADLE_USER|COREPACK)_HOME|GO(PATH|BIN|CACHE|MODCACHE)|UV_CACHE_DIR)$/i;

/** The server's toolchains, with the tenant's own home folder, and commits in the user's own name. */
function commandEnvOf(home: string, given: Caller['commandEnv'], { tenant, user }: Identity): Caller['commandEnv'] {
  const rustup = given.HOME && path.join(given.HOME, '.rustup');
  return {
    ...(rustup && existsSync(rustup) && { RUSTUP_HOME: rustup }),
    ...Object.fromEntries(Object.entries(given).filter(([name]) => !personal.test(name))),
    ...{ HOME: home, ...(process.platform === 'win32' && { USERPROFILE: home }) },
    ...{ GIT_CONFIG_COUNT: '2', GIT_CONFIG_KEY_0: 'user.name', GIT_CONFIG_VALUE_0: user },
    ...{ GIT_CONFIG_KEY_1: 'user.email', GIT_CONFIG_VALUE_1: user.includes('@') ? user : `${user}@${tenant}.invalid` },
  };
}

/**
 * Who acts under a stored token, on a server that `starter` began. The fields are named one by one, so that nothing
 * which is added to `Caller` is handed on unseen.
 */
export function tokenCaller(dataFolder: string, starter: Caller, tokenId: string, identity: Identity): Caller {
  const { tenant, user, role } = identity;
  const { model, ollamaHost, offline, policy, proxy } = starter;
  const commandEnv = commandEnvOf(tenantHome(dataFolder, tenant), starter.commandEnv, identity);
  return {
    identity: { tenant, user, role },
    tokenId,
    model,
    ollamaHost,
    offline,
    policy,
    proxy,
    commandEnv,
    variables: {},
  };
}
