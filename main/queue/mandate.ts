import type { Caller } from '@shared/domain/caller';
import { builtInPolicy } from '@shared/domain/policy';
import { parseFragment, tighten } from '../policy/fragment';

/** In whose name, and with which model, a queued task is to run. It is stored, so it holds no secret. */
export interface Mandate extends Pick<Caller, 'identity' | 'tokenId' | 'ollamaHost' | 'offline' | 'policy'> {
  model: Omit<Caller['model'], 'apiKey'>;
  /** Null under a stored token, whose commands run in the server's environment. */
  commandEnv: Caller['commandEnv'] | null;
  hadKey: boolean;
  /** A proxy's address can hold a password. */
  hadProxy: boolean;
  /** Their names alone. */
  variables: string[];
  /** It was in a server's queue at `forgepilot stop`, so no mere command starts it. */
  awaitsServer?: true;
}

const hasProxy = ({ proxy }: Caller): boolean => Boolean(proxy.http ?? proxy.https);

/** An address with a password or a query is refused wherever it is used, but a task that uses none can still carry one. */
const withoutSecrets = (address: string | undefined): string | undefined =>
  address?.replace(/^(\w+:\/\/)?[^/]*@/, '$1').replace(/\?.*/s, '');

export function mandateOf(caller: Caller): Mandate {
  const { identity, tokenId, model, offline, policy } = caller;
  return {
    ...{ identity, tokenId, offline, policy },
    model: { provider: model.provider, baseUrl: withoutSecrets(model.baseUrl), name: model.name },
    ollamaHost: withoutSecrets(caller.ollamaHost),
    commandEnv: tokenId === undefined ? caller.commandEnv : null,
    hadKey: Boolean(model.apiKey),
    hadProxy: hasProxy(caller),
    variables: Object.keys(caller.variables),
  };
}

export function isOwnedBy({ identity, tokenId }: Mandate, { identity: other }: Caller): boolean {
  return tokenId === undefined && identity.tenant === other.tenant && identity.user === other.user;
}

function bothPolicies(one: string | undefined, other: string | undefined): string | undefined {
  if (one === undefined || other === undefined || one === other) return one ?? other;
  const fragments = [one, other].map((text) => parseFragment('FORGEPILOT_POLICY', text));
  return JSON.stringify(fragments.reduce(tighten, builtInPolicy));
}

function namesSameServer({ model, ollamaHost }: Mandate, lender: Caller): boolean {
  const usesOllamaHost = model.provider !== undefined && model.baseUrl === undefined;
  return (
    model.provider === lender.model.provider &&
    model.baseUrl === lender.model.baseUrl &&
    (!usesOllamaHost || ollamaHost === lender.ollamaHost)
  );
}

/**
 * The caller that a mandate stands for, with the secrets that `lender` has for it; null if one is missing. The identity
 * and the model are the mandate's. A key is lent only for the server that it is set for, and only to the lender's own
 * tasks and to those of stored tokens, which have always run on the server's. `granted` are the project's variables.
 */
export function restoreCaller(mandate: Mandate, lender: Caller, granted: string[]): Caller | null {
  const { identity, tokenId, hadKey, hadProxy } = mandate;
  const lends = tokenId !== undefined || isOwnedBy(mandate, lender);
  const variables = Object.fromEntries(
    Object.entries(lends ? lender.variables : {}).filter(([name]) => mandate.variables.includes(name)),
  );
  if (hadKey && !(lends && lender.model.apiKey && namesSameServer(mandate, lender))) return null;
  if (hadProxy && !(lends && hasProxy(lender))) return null;
  if (granted.some((name) => mandate.variables.includes(name) && !Object.hasOwn(variables, name))) return null;

  return {
    identity,
    tokenId,
    model: { ...mandate.model, apiKey: hadKey ? lender.model.apiKey : undefined },
    ollamaHost: mandate.ollamaHost,
    offline: mandate.offline || lender.offline,
    policy: bothPolicies(mandate.policy, lender.policy),
    proxy: hadProxy || tokenId !== undefined ? lender.proxy : {},
    commandEnv: mandate.commandEnv ?? lender.commandEnv,
    variables,
  };
}
