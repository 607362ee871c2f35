// Where hooks come from: the user, a project, its repository and plugins.
import { lstat } from 'node:fs/promises';
import path from 'node:path';
import { DEFAULT_HOOK_SECONDS, repositoryHookFiles } from '@shared/domain/hook-terms';
import type { HookDefinition } from '@shared/domain/hooks';
import type { Project } from '@shared/domain/project';
import { type ErrorData, ForgeError, hasCode, toErrorData } from '@shared/errors';
import { type EnabledPlugin, enabledPlugins } from '../plugins/enabled';
import type { Services } from '../services';
import { digestOf, hookOf, type KnownHook, readSaved, withHooks } from './saved';

/** An installed copy of a plugin never changes, and its hooks are wanted for every call. */
const pluginFiles = new Map<string, HookDefinition[]>();

/** It may have held guards, so it stands as one that stops every call until the user switches it off. */
function unreadable(file: string, problem: string): HookDefinition {
  const always = { matcher: '', paths: '', condition: '', after: 'any', timeoutSeconds: DEFAULT_HOOK_SECONDS } as const;
  return { ...always, event: 'PreToolUse', command: path.basename(file), words: [], problem };
}

async function readPluginFile({ supervisor }: Services, file: string): Promise<HookDefinition[]> {
  try {
    const hooks = pluginFiles.get(file) ?? (await supervisor.exec(null).call('readHooks', { source: { path: file } }));
    if (!hooks) return [unreadable(file, `There is no file ${file}.`)];
    pluginFiles.set(file, hooks);
    return hooks;
  } catch (error) {
    return [unreadable(file, toErrorData(error).message)];
  }
}

async function hooksOfPlugin(
  services: Services,
  { name, folder, digest, hookFiles }: EnabledPlugin,
): Promise<KnownHook[]> {
  const definitions = (await Promise.all(hookFiles.map((file) => readPluginFile(services, file)))).flat();
  return definitions.map((definition) => ({
    ...hookOf(definition, 'plugin', name),
    pluginFolder: folder,
    pluginDigest: digest,
  }));
}

/** All that the user has agreed to, in the order in which they run. */
export async function agreedHooks(services: Services, tenant: string, projectId?: string): Promise<KnownHook[]> {
  const { ofUser, ofProject } = await services.store.transact(tenant, async (tables) => ({
    ofUser: await readSaved(tables, undefined),
    ofProject: projectId ? await readSaved(tables, projectId) : null,
  }));
  const plugins = await enabledPlugins(services, tenant, projectId);
  const ofPlugins = (await Promise.all(plugins.map((plugin) => hooksOfPlugin(services, plugin)))).flat().map((hook) => {
    const {
      enabled = true,
      unconfined = false,
      pluginDigest,
    } = ofProject?.switches[hook.id] ?? ofUser.switches[hook.id] ?? {};
    // An update, or another plugin of that name, has the same ids and other code.
    return { ...hook, enabled, unconfined: unconfined && pluginDigest === hook.pluginDigest };
  });
  return withHooks([...ofUser.hooks, ...(ofProject?.hooks ?? [])], ofPlugins);
}

/** What the files in the user's folder hold now. A broken one hides no other. */
export async function offeredHooks(
  { supervisor }: Services,
  project: Project,
): Promise<{ offered: KnownHook[]; errors: ErrorData[] }> {
  const [offered, errors]: [KnownHook[], ErrorData[]] = [[], []];
  for (const file of repositoryHookFiles) {
    try {
      // Most projects have none, and need no worker to find that out.
      await lstat(path.join(project.path, file));
      const exec = supervisor.exec(null);
      const definitions = (await exec.call('readHooks', { source: { path: file, within: project.path } })) ?? [];
      const commands = definitions.map(({ words }) => words);
      const scripts = await exec.call('digestHookScripts', { projectPath: project.path, commands });
      for (const [at, definition] of definitions.entries()) {
        const { files = [], digest: consent = '' } = scripts[at] ?? {};
        const hook = hookOf(definition, 'repository', file);
        offered.push({
          ...hook,
          standing: 'offered',
          scripts: files,
          consent,
          digest: digestOf([definition, file, consent]),
        });
      }
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) errors.push(toErrorData(error));
    }
  }
  return { offered: withHooks([], offered), errors };
}

/** The agreed hooks with how each stands to the repository now, and then those that wait for consent. */
export async function allHooks(
  services: Services,
  tenant: string,
  project: Project | undefined,
): Promise<{ hooks: KnownHook[]; errors: ErrorData[] }> {
  const agreed = await agreedHooks(services, tenant, project?.id);
  if (!project) return { hooks: agreed, errors: [] };
  const { offered, errors } = await offeredHooks(services, project);
  const compared = agreed.map((hook): KnownHook => {
    if (hook.source !== 'repository') return hook;
    const present = offered.find(({ id }) => id === hook.id);
    if (!present) return { ...hook, standing: 'withdrawn' };
    const { scripts, digest, consent } = present;
    return { ...hook, scripts, digest, standing: consent === hook.consent ? 'active' : 'changed' };
  });
  return { hooks: [...compared, ...offered.filter(({ id }) => !agreed.some((hook) => hook.id === id))], errors };
}

export function findHook(hooks: KnownHook[], id: string): KnownHook {
  const [found, other] = hooks.filter((hook) => hook.id.startsWith(id.toLowerCase()));
  if (found && !other) return found;
  throw new ForgeError('INVALID_INPUT', `"${id}" is not the id of one hook.`, {
    detail: '"forgepilot hooks list" shows them.',
  });
}
