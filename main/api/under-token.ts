import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import type { Handlers, Result } from '@shared/rpc/peer';
import { measureData } from '../data/places';
import { browseFolder } from '../projects/folders';
import { liesIn, requireFolderIn, rootsOf } from '../tenants/roots';
import type { ApiServices } from './context';

/** Stands for the tenant's roots, as it does for the home folder elsewhere. */
const START = '~';

async function browseRoots(roots: string[], given = START): Promise<Result<BrokerProtocol, 'projects.browse'>> {
  const hasOne = roots.length === 1;
  const folder = given === START && hasOne ? (roots[0] ?? START) : given;
  if (folder === START)
    return { path: '', parent: null, folders: roots.map((path) => ({ name: path, path })), truncated: false };
  await requireFolderIn(roots, folder);
  const listing = await browseFolder(folder);
  const areInside = await Promise.all(listing.folders.map(({ path }) => liesIn(roots, path)));
  const isTop = listing.parent === null || !(await liesIn(roots, listing.parent));
  const aboveTop = hasOne ? null : START;
  return {
    ...listing,
    parent: isTop ? aboveTop : listing.parent,
    folders: listing.folders.filter((_, index) => areInside[index]),
  };
}

/** These take the place of handlers whose usual answer is about the whole server. */
export function handlersUnderToken(services: ApiServices, caller: Caller): Partial<Handlers<BrokerProtocol>> {
  if (caller.tokenId === undefined) return {};
  return {
    'projects.browse': ({ path }) => browseRoots(rootsOf(services, caller), path),
    'recovery.notice': () => null,
    'recovery.overview': () => ({ newestBackupAt: null, restoration: null }),
    'hooks.findSources': () => ({ sources: [] }),
    'mcp.findSources': () => ({ sources: [] }),
    async 'data.usage'() {
      const { folder, parts } = await measureData(services, caller.identity);
      return { folder, parts: parts.filter(({ name }) => name !== 'database' && name !== 'backups') };
    },
  };
}
