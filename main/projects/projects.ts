import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { demoSample } from '@shared/demo/sample';
import { defaultAccess } from '@shared/domain/access';
import { parseCommandLine } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import type { TrustLevel } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { Services } from '../services';
import { readSettings } from '../settings';
import type { Tables } from '../store/store';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { findFolder } from './folders';
import { relistProject } from './unlisted';

export async function getProject({ projects }: Tables, id: string): Promise<Project> {
  const project = await projects.first({ id });
  if (project) return project;
  throw new ForgeError('PROJECT_NOT_FOUND', `There is no project ${id}.`, { detail: 'Open its folder again.' });
}

export async function changeProject(tables: Tables, id: string, changes: Partial<Project>): Promise<Project> {
  await tables.projects.update({ id }, changes);
  return getProject(tables, id);
}

export function trustProject(tables: Tables, id: string, trust: TrustLevel): Promise<Project> {
  return changeProject(tables, id, { trust, trustChosenAt: new Date().toISOString() });
}

export function setSetupCommand(tables: Tables, id: string, line: string | null): Promise<Project> {
  if (line !== null) parseCommandLine(line);
  return changeProject(tables, id, { setupCommand: line?.trim() ?? null });
}

export function setInPlace(tables: Tables, id: string, inPlace: boolean): Promise<Project> {
  return changeProject(tables, id, { inPlace });
}

export async function openProject(
  { store, supervisor }: Services,
  tenant: string,
  given: string,
  newId: string = randomUUID(),
): Promise<Project> {
  const root = await findFolder(given);
  const { ripgrepPath } = await store.transact(tenant, readSettings);
  const facts = await onceMoreIfWorkerDies(() => supervisor.indexer().call('detect', { root, ripgrepPath }));
  const openedAt = new Date().toISOString();
  return store.transact(tenant, async (tables) => {
    const known = await tables.projects.first({ path: root });
    if (known) {
      await relistProject(tables, known.id);
      return changeProject(tables, known.id, { facts, openedAt });
    }
    const project: Project = {
      id: newId,
      name: path.basename(root) || root,
      path: root,
      trust: 'read-only',
      trustChosenAt: null,
      facts,
      demo: false,
      setupCommand: null,
      inPlace: false,
      access: defaultAccess,
      openedAt,
    };
    await tables.projects.insert(project);
    return project;
  });
}

/** A fresh copy each time, because the user may have applied the last demo's fix, or edited its files. */
export async function openDemoProject(services: Services, tenant: string): Promise<{ project: Project; goal: string }> {
  const demos = path.join(services.dataFolder, 'demo');
  await mkdir(demos, { recursive: true });
  const root = path.join(await mkdtemp(path.join(demos, path.sep)), demoSample.name);
  for (const [file, content] of Object.entries(demoSample.files)) {
    await mkdir(path.dirname(path.join(root, file)), { recursive: true });
    await writeFile(path.join(root, file), content);
  }
  const { id, openedAt } = await openProject(services, tenant, root);
  const project = await services.store.transact(tenant, (tables) =>
    changeProject(tables, id, { demo: true, trust: 'commands', trustChosenAt: openedAt }),
  );
  return { project, goal: demoSample.goal };
}
