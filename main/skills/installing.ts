import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import type { SkillOffer } from '@shared/domain/skill';
import { isSameSkillName } from '@shared/domain/skill-terms';
import { ForgeError } from '@shared/errors';
import type { IndexEntry, InstalledSkill } from '@shared/workers/exec-skills';
import { KeyedQueue } from '../keyed-queue';
import type { Services } from '../services';
import { withRoute } from './route';
import { installedFolder, readInstalled, writeInstalled } from './saved';

/** The list travels to the worker with each look at the skills. */
const MAX_INSTALLED = 200;

/** One change at a time for a tenant, so that a sweep never takes a folder that is being filled. */
const changes = new KeyedQueue();

/** Only the saved list makes a folder count. The others go afterwards, whether the change went through or not. */
function changing<Value>(
  { store, supervisor, dataFolder }: Services,
  tenant: string,
  change: (installed: InstalledSkill[]) => Promise<Value>,
): Promise<Value> {
  const folder = installedFolder(dataFolder, tenant);
  return changes.run(folder, async () => {
    try {
      return await change(await store.transact(tenant, readInstalled));
    } finally {
      const keep = (await store.transact(tenant, readInstalled)).map(({ copyId }) => copyId);
      await supervisor.exec(null).call('sweepSkills', { folder, keep });
    }
  });
}

function requireInstalled(installed: InstalledSkill[], name: string): InstalledSkill {
  const found = installed.find((skill) => isSameSkillName(skill.name, name));
  if (found) return found;
  throw new ForgeError('INVALID_INPUT', `No skill "${name}" was installed from an index.`, {
    detail: 'Any other can be switched off, or changed in its own folder.',
  });
}

export async function searchSkills(
  services: Services,
  caller: Caller,
  request: { site: string; query?: string },
): Promise<{ index: string; skills: SkillOffer[]; total: number }> {
  const { index, entries, total } = await withRoute(services, caller, (route) =>
    services.supervisor.exec(null).call('searchSkillIndex', { route, ...request }),
  );
  const installed = await services.store.transact(caller.identity.tenant, readInstalled);
  const skills = entries.map(({ name, description, digest, problem }): SkillOffer => {
    const held = installed.find((skill) => skill.name === name && skill.index === index);
    const standing = held ? (held.digest === digest ? 'installed' : 'outdated') : 'new';
    return { name, description, digest, problem, standing };
  });
  return { index, skills, total };
}

function requireInstallable(name: string, [entry]: IndexEntry[]): IndexEntry & { digest: string } {
  if (!entry) throw new ForgeError('INVALID_INPUT', `The index has no skill "${name}".`);
  if (entry.digest && !entry.problem) return { ...entry, digest: entry.digest };
  throw new ForgeError('INVALID_INPUT', `The skill "${name}" cannot be installed.`, { detail: entry.problem ?? '' });
}

interface Wanted {
  site: string;
  name: string;
  digest?: string;
}

/** Tells whether anything changed. */
async function bringIn(
  services: Services,
  caller: Caller,
  installed: InstalledSkill[],
  wanted: Wanted,
): Promise<boolean> {
  const { store, supervisor, dataFolder } = services;
  const { tenant } = caller.identity;
  const exec = supervisor.exec(null);
  const former = installed.find((skill) => isSameSkillName(skill.name, wanted.name));
  if (!former && installed.length >= MAX_INSTALLED) {
    const detail = 'Remove one first.';
    throw new ForgeError('QUOTA_EXCEEDED', `At most ${MAX_INSTALLED} skills can be installed.`, { detail });
  }
  return withRoute(services, caller, async (route) => {
    const { index, entries } = await exec.call('searchSkillIndex', { route, site: wanted.site, name: wanted.name });
    const entry = requireInstallable(wanted.name, entries);
    const { name, digest } = entry;
    if (wanted.digest !== undefined && wanted.digest.toLowerCase() !== digest) {
      throw new ForgeError('INVALID_INPUT', `The skill "${name}" has changed since it was shown.`, {
        detail: 'Search again.',
        recoverable: true,
      });
    }
    if (former && former.index !== index) {
      throw new ForgeError('INVALID_INPUT', `A skill "${name}" is installed from ${former.index}.`, {
        detail: 'Remove that one first.',
      });
    }
    const folder = installedFolder(dataFolder, tenant);
    if (former?.digest === digest && (await exec.call('holdsSkill', { folder: path.join(folder, former.copyId) })))
      return false;
    const copyId = randomUUID();
    await exec.call('downloadSkill', { route, index, entry, folder: path.join(folder, copyId) });
    const saved = { name, copyId, index, digest, time: new Date().toISOString() };
    await store.transact(tenant, (tables) =>
      writeInstalled(tables, [...installed.filter((one) => one !== former), saved]),
    );
    return true;
  });
}

export function installSkill(services: Services, caller: Caller, wanted: Wanted): Promise<boolean> {
  return changing(services, caller.identity.tenant, (installed) => bringIn(services, caller, installed, wanted));
}

export function updateSkill(services: Services, caller: Caller, name: string): Promise<boolean> {
  return changing(services, caller.identity.tenant, (installed) =>
    bringIn(services, caller, installed, { site: requireInstalled(installed, name).index, name }),
  );
}

/** Without a name, all of them. */
export function removeSkills(services: Services, tenant: string, name?: string): Promise<void> {
  return changing(services, tenant, (installed) => {
    const doomed = name === undefined ? installed : [requireInstalled(installed, name)];
    const kept = installed.filter((skill) => !doomed.includes(skill));
    return services.store.transact(tenant, (tables) => writeInstalled(tables, kept));
  });
}
