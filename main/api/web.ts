import { defaultAccess, type ProjectAccess } from '@shared/domain/access';
import type { WebStatus } from '@shared/domain/web';
import { ForgeError } from '@shared/errors';
import { parseWebUrl } from '@shared/node/address-rules';
import type { WebEffect } from '@shared/tools/define';
import { findWebRefusal } from '../gate/web';
import { getProject } from '../projects/projects';
import { readSettings } from '../settings';
import { fetchFor, searchFor, type WebSender } from '../web/requests';
import { addressRulesFor, keyInVariable, readWebPermissions } from '../web/rules';
import { readWebSetup, type SavedSearch } from '../web/saved';
import { setUpWeb } from '../web/setup';
import type { HandlerFactory } from './context';

export const webHandlers: HandlerFactory<'web'> = (services, caller) => {
  const { store, supervisor, redactor } = services;
  const { tenant } = caller.identity;

  async function accessOf(projectId: string | undefined): Promise<ProjectAccess> {
    if (projectId === undefined) return defaultAccess;
    return (await store.transact(tenant, (tables) => getProject(tables, projectId))).access;
  }

  async function admit(effect: WebEffect, projectId: string | undefined): Promise<WebSender> {
    const user = { caller, access: await accessOf(projectId) };
    const refusal = findWebRefusal(effect, await readWebPermissions(services, user, [effect]));
    if (refusal) throw new ForgeError(refusal.code, refusal.message, { detail: refusal.detail });
    return { ...user, exec: supervisor.exec(null) };
  }

  function present(search: SavedSearch): WebStatus['search'] {
    const { keychainAccount, ...shown } = search;
    const stored = keychainAccount ? 'keychain' : 'none';
    const keyMissing = search.keyVariable !== undefined && !keyInVariable(caller, search);
    return { ...shown, keySource: search.keyVariable ? 'environment' : stored, keyMissing };
  }

  return {
    async 'web.status'({ projectId }) {
      const access = await accessOf(projectId);
      const { webTools, offline, networkTools } = await store.transact(tenant, readSettings);
      const { search, privateHosts } = await store.transact(tenant, readWebSetup);
      const closures = [
        ['offline', caller.offline || offline === 'on'],
        ['networkTools', networkTools === 'refuse'],
        ['project', access.network === 'off'],
      ] as const;
      return {
        enabled: webTools === 'on',
        closedBy: closures.find(([, holds]) => holds)?.[0] ?? null,
        search: search && present(search),
        privateHosts,
        allowedDomains: access.allowedDomains,
        deniedDomains: (await addressRulesFor(services, caller, access)).denied,
      };
    },
    'web.setup': (changes) => setUpWeb(services, tenant, changes).then(() => null),
    async 'web.fetch'({ projectId, url: given, part }) {
      const url = parseWebUrl(given).href;
      const page = await fetchFor(services, await admit({ kind: 'fetch', url }, projectId), url, part);
      if ('redirect' in page) throw new Error('A trial follows every redirect that the rules allow.');
      return { ...page, title: redactor.redact(page.title), text: redactor.redact(page.text) };
    },
    'web.search': async ({ projectId, query }) => ({
      results: await searchFor(services, await admit({ kind: 'search', query }, projectId), query),
    }),
  };
};
