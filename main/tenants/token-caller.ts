import type { Caller, Identity } from '@shared/domain/caller';

/**
 * Who acts under a stored token, on a server that `starter` began. The fields are named one by one, so that nothing
 * which is added to `Caller` is handed on unseen.
 */
export function tokenCaller(starter: Caller, tokenId: string, { tenant, user, role }: Identity): Caller {
  const { model, ollamaHost, offline, policy, proxy, commandEnv } = starter;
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
