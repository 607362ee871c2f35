// Looks up what the gate needs to know about the web.
import { unescape } from 'node:querystring';
import { defaultAccess, type ProjectAccess } from '@shared/domain/access';
import type { Caller } from '@shared/domain/caller';
import type { AddressRules } from '@shared/node/address-rules';
import type { Situation, WebEffect } from '@shared/tools/define';
import { closedPaths } from '../evaluation/closed-paths';
import type { Permissions, WebFacts } from '../gate/facts';
import type { Redactor } from '../gate/redact';
import { addressRules, findClosure } from '../gate/web';
import type { Services } from '../services';
import { isNetworkClosed, readSettings } from '../settings';
import { readWebSetup, type SavedSearch } from './saved';

/** Who wants the web: a task, or with no `taskId` the user. */
export interface WebUser {
  caller: Caller;
  access: ProjectAccess;
  taskId?: string;
}

/** For any request to an address that the user did not choose. */
export async function addressRulesFor(
  { store, policies }: Pick<Services, 'store' | 'policies'>,
  caller: Caller,
  access: ProjectAccess = defaultAccess,
): Promise<AddressRules> {
  const { privateHosts } = await store.transact(caller.identity.tenant, readWebSetup);
  return addressRules(access, await policies.resolve(caller), privateHosts);
}

export function keyInVariable({ variables }: Caller, search: SavedSearch | null): string | undefined {
  const name = search?.keyVariable;
  const value = name && Object.hasOwn(variables, name) ? variables[name]?.trim() : undefined;
  return value || undefined;
}

export function holdsSecret(redactor: Redactor, effect: WebEffect): boolean {
  const text = effect.kind === 'fetch' ? effect.url : effect.query;
  const spellings = [text, unescape(text), unescape(unescape(text)), unescape(text.replaceAll('+', ' '))];
  return spellings.some((spelling) => redactor.find(spelling).length > 0);
}

export async function readWebFacts(
  { store, redactor }: Pick<Services, 'store' | 'redactor'>,
  { caller, taskId }: Omit<WebUser, 'access'>,
  effects: WebEffect[],
): Promise<WebFacts> {
  const { webTools, search, privateHosts } = await store.transact(caller.identity.tenant, async (tables) => ({
    ...(await readSettings(tables)),
    ...(await readWebSetup(tables)),
  }));
  redactor.remember(keyInVariable(caller, search));
  return {
    // An evaluation's answer may well be on the web.
    enabled: webTools === 'on' && !closedPaths.has(taskId ?? ''),
    privateHosts,
    searchUrl: search?.url ?? null,
    holdsSecret: effects.some((effect) => holdsSecret(redactor, effect)),
  };
}

export async function readWebPermissions(
  services: Services,
  { caller, access, taskId }: WebUser,
  effects: WebEffect[] = [],
): Promise<Required<Pick<Permissions, 'access' | 'policy' | 'userRole' | 'offline' | 'web'>>> {
  return {
    access,
    policy: await services.policies.resolve(caller),
    userRole: caller.identity.role,
    offline: await isNetworkClosed(services.store, caller, access),
    web: await readWebFacts(services, { caller, taskId }, effects),
  };
}

/** A tool that would be refused whatever its arguments is not offered. */
export async function offeredWebTools(
  services: Services,
  caller: Caller,
  { id, projectId }: { id: string; projectId: string },
): Promise<Situation['web']> {
  const project = await services.store.transact(caller.identity.tenant, async (tables) =>
    (await readSettings(tables)).webTools === 'on' ? tables.projects.first({ id: projectId }) : null,
  );
  if (!project) return undefined;
  const permissions = await readWebPermissions(services, { caller, access: project.access, taskId: id });
  return findClosure(permissions) ? undefined : { fetch: true, search: permissions.web.searchUrl !== null };
}
