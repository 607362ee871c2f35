// What every request under a stored token passes before its handler sees it.
import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import { isGitAddress } from '@shared/domain/plugin-terms';
import type { Params } from '@shared/rpc/peer';
import { findGroup } from '../groups/board';
import { findLanding } from '../landing/record';
import { getProfile } from '../models/connection';
import { accountsOf } from '../models/profile-secrets';
import { getProject } from '../projects/projects';
import type { TaskServices } from '../tasks/context';
import { namesVariable, reachOf } from './method-reach';
import { refusalAsOwners, requireUnconfined } from './reach';
import { requireFolderIn, requireProjectInRoots, requireRepositoryIn, rootsOf } from './roots';

type Method = keyof BrokerProtocol;
type Check<Name extends Method> = (
  services: TaskServices,
  caller: Caller,
  params: Params<BrokerProtocol, Name>,
) => Promise<void>;

/** The fields by which any method names what lies in a project. */
interface Named {
  projectId?: string;
  taskId?: string;
  taskIds?: string[];
  referencesFrom?: string;
  groupId?: string;
  landingId?: string;
}

async function foldersNamedBy({ store, ledger }: TaskServices, tenant: string, named: Named): Promise<string[]> {
  const { projectId, taskId, taskIds = [], referencesFrom, groupId, landingId } = named;
  const ids = projectId === undefined ? [] : [projectId];
  for (const id of [taskId ?? [], taskIds, referencesFrom || []].flat())
    ids.push((await ledger.row(await ledger.resolve(tenant, id))).projectId);
  if (ids.length === 0 && groupId === undefined && landingId === undefined) return [];
  return store.transact(tenant, async (tables) => {
    if (groupId !== undefined) ids.push((await findGroup(tables, groupId)).projectId);
    if (landingId !== undefined) ids.push((await findLanding(tables, landingId)).projectId);
    return Promise.all([...new Set(ids)].map(async (id) => (await getProject(tables, id)).path));
  });
}

const requireOpenable: Check<'projects.open'> = async (services, caller, { path }) => {
  const isKnown = await services.store.transact(caller.identity.tenant, ({ projects }) => projects.count({ path }));
  await (isKnown
    ? requireProjectInRoots(services, caller, path)
    : requireRepositoryIn(rootsOf(services, caller), path));
};

const furtherChecks: { [Name in Method]?: Check<Name> } = {
  'projects.open': requireOpenable,
  'search.findProject': requireOpenable,
  'projects.create': (services, caller, { parent }) => requireRepositoryIn(rootsOf(services, caller), parent),
  async 'plugins.preview'(services, caller, { source }) {
    const location = source.location.trim();
    if (!isGitAddress(location)) await requireFolderIn(rootsOf(services, caller), location);
  },
  /** The owner may have given the profile a key, which must keep going where it went. */
  async 'models.edit'({ store }, { identity }, { name, changes }) {
    const former = await store.transact(identity.tenant, (tables) => getProfile(tables, name));
    const hasVariable = namesVariable({
      headers: former.headers,
      keyFromEnvironment: former.keySource === 'environment',
    });
    const isMoved = changes.baseUrl !== undefined && changes.baseUrl !== former.baseUrl;
    const isDiverted = changes.proxy !== undefined && changes.proxy !== former.options.proxy;
    if ((hasVariable && (isMoved || isDiverted)) || (isDiverted && accountsOf(former).length > 0))
      throw refusalAsOwners('models.edit');
  },
};

export async function requireReach(
  services: TaskServices,
  caller: Caller,
  method: Method,
  params: unknown,
): Promise<void> {
  if (caller.tokenId === undefined) return;
  const reach = reachOf(method, params);
  if (reach === 'owner') throw refusalAsOwners(method);
  if (reach === 'unconfined') requireUnconfined(services, caller);
  for (const folder of await foldersNamedBy(services, caller.identity.tenant, params as Named))
    await requireProjectInRoots(services, caller, folder);
  await furtherChecks[method]?.(services, caller, params as never);
}
