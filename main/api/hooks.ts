import path from 'node:path';
import { checkHookWords, compileMatcher, splitHookLine } from '@shared/domain/hook-rules';
import { DEFAULT_HOOK_SECONDS, formatHookWords } from '@shared/domain/hook-terms';
import type { Hook, HookDefinition } from '@shared/domain/hooks';
import type { Project } from '@shared/domain/project';
import { ForgeError } from '@shared/errors';
import { changeSaved, definitionDigest, hookOf, type KnownHook, type SavedHooks, withHooks } from '../hooks/saved';
import { agreedHooks, allHooks, findHook, offeredHooks } from '../hooks/sources';
import { tryHook } from '../hooks/trial';
import { getProject } from '../projects/projects';
import { pageAt } from '../store/paging';
import type { HandlerFactory } from './context';

const MAX_LISTED_SCRIPTS = 20;

function present({ consent, pluginFolder, pluginDigest, scripts, ...hook }: KnownHook): Hook {
  return {
    ...hook,
    scripts: scripts.length > MAX_LISTED_SCRIPTS ? [...scripts.slice(0, MAX_LISTED_SCRIPTS), '…'] : scripts,
  };
}

function choose<Item extends HookDefinition>(
  items: Item[],
  digests: string[],
  digestOf: (item: Item) => string,
): Item[] {
  return digests.map((digest) => {
    const item = items.find((known) => digestOf(known) === digest);
    if (item && !item.problem) return item;
    if (item?.problem) throw new ForgeError('INVALID_INPUT', item.problem);
    throw new ForgeError('INVALID_INPUT', 'The configuration is no longer as it was shown.', {
      detail: 'Nothing was saved. Look at it again.',
      recoverable: true,
    });
  });
}

/** Cursor starts the user's own hooks in the folder of their file. */
function besideFile(hook: HookDefinition, file: string, home: string): HookDefinition {
  if (hook.problem || file !== path.join(home, '.cursor/hooks.json')) return hook;
  const words = hook.words.map((word) => word.replace(/^(\.\/|(?=hooks\/))/, () => '${HOME}/.cursor/'));
  return { ...hook, words, command: formatHookWords(words) };
}

export const hooksHandlers: HandlerFactory<'hooks'> = (services, caller) => {
  const { store, supervisor } = services;
  const { tenant } = caller.identity;
  const home = caller.commandEnv.HOME ?? caller.commandEnv.USERPROFILE ?? '';

  const projectOf = (id: string): Promise<Project> => store.transact(tenant, (tables) => getProject(tables, id));
  const list = async (projectId?: string): ReturnType<typeof allHooks> =>
    allHooks(services, tenant, projectId === undefined ? undefined : await projectOf(projectId));
  const ownHook = (definition: HookDefinition, projectId?: string, unconfined = false): KnownHook => ({
    ...hookOf(definition, projectId ? 'project' : 'user'),
    unconfined,
  });

  function change(projectId: string | undefined, work: (saved: SavedHooks) => void): Promise<void> {
    return store.transact(tenant, async (tables) => {
      if (projectId !== undefined) await getProject(tables, projectId);
      await changeSaved(tables, projectId, work);
    });
  }

  /** The request's own entry in the audit log names only digests. */
  async function recordSaved(hooks: KnownHook[]): Promise<void> {
    for (const { event, id, command, origin, unconfined } of hooks) {
      await services.audit.record(caller.identity, {
        ...{ runId: null, action: 'hooks.save', decision: 'approved' },
        resource: services.redactor.redact(`${event} ${id}: ${command}`),
        reason: [origin, unconfined && 'unconfined'].filter(Boolean).join(', '),
      });
    }
  }

  async function readSource(source: { path: string } | { text: string }): Promise<HookDefinition[]> {
    const file = 'path' in source ? source.path : '';
    const hooks = !file || path.isAbsolute(file) ? await supervisor.exec(null).call('readHooks', { source }) : null;
    if (!hooks) throw new ForgeError('INVALID_INPUT', `There is no file ${file}.`, { detail: 'Give its whole path.' });
    return [...new Map(hooks.map((hook) => [definitionDigest(hook), besideFile(hook, file, home)])).values()];
  }

  async function findAgreed(id: string, projectId?: string): Promise<{ hook: KnownHook; savedIn?: string }> {
    const hook = findHook((await list(projectId)).hooks, id);
    if (hook.standing !== 'offered') return { hook, savedIn: hook.source === 'user' ? undefined : projectId };
    throw new ForgeError('INVALID_INPUT', "A repository's hook runs only once it is accepted.", {
      detail: '"forgepilot hooks accept" shows it.',
    });
  }

  /** A command may hold a token. Only those who can edit it get it as it is. */
  async function presenter(): Promise<(hook: KnownHook) => Hook> {
    const { roles } = await services.policies.resolve(caller);
    if (roles[caller.identity.role].allow.includes('configure')) return present;
    const mask = (text: string): string => services.redactor.redact(text);
    return (hook) => present({ ...hook, command: mask(hook.command), words: hook.words.map(mask) });
  }

  return {
    'hooks.list': async ({ projectId, offset = 0 }) => {
      const { hooks: all, errors } = await list(projectId);
      const { items: hooks, next } = pageAt(all.map(await presenter()), offset);
      return { hooks, errors, next };
    },

    'hooks.add': async ({ projectId, event, command, unconfined, replaces, ...terms }) => {
      const [matcher, paths] = [terms.matcher?.trim() ?? '', terms.paths?.trim() ?? ''];
      compileMatcher(matcher);
      if (paths && event === 'TaskEnd')
        throw new ForgeError('INVALID_INPUT', 'The end of a task has no path to match.');
      const words = typeof command === 'string' ? splitHookLine(command) : checkHookWords(command);
      const former = replaces ? findHook(await agreedHooks(services, tenant, projectId), replaces) : undefined;
      const kept = former?.event === event ? former : undefined;
      const definition: HookDefinition = {
        ...{ event, matcher, paths, words, command: formatHookWords(words), problem: null },
        ...{ condition: kept?.condition ?? '', after: kept?.after ?? 'any' },
        timeoutSeconds: terms.timeoutSeconds ?? DEFAULT_HOOK_SECONDS,
      };
      const hook = { ...ownHook(definition, projectId, unconfined), enabled: former?.enabled ?? true };
      await recordSaved([hook]);
      await change(projectId, (saved) => {
        const inPlace = saved.hooks.map((other) => (other.id === former?.id ? hook : other));
        saved.hooks = withHooks(inPlace, [hook]);
      });
      return present(hook);
    },

    'hooks.remove': async ({ projectId, id }) => {
      const { hook, savedIn } = await findAgreed(id, projectId);
      if (hook.source === 'plugin') {
        throw new ForgeError('INVALID_INPUT', `This hook belongs to the plugin "${hook.origin}".`, {
          detail: 'Switch it off, or remove the plugin.',
        });
      }
      await change(savedIn, (saved) => void (saved.hooks = saved.hooks.filter((other) => other.id !== hook.id)));
      return null;
    },

    'hooks.set': async ({ projectId, id, ...choices }) => {
      const { hook, savedIn } = await findAgreed(id, projectId);
      const { enabled = hook.enabled, unconfined = hook.unconfined } = choices;
      await change(savedIn, (saved) => {
        if (hook.source === 'plugin')
          saved.switches[hook.id] = { enabled, unconfined, pluginDigest: hook.pluginDigest };
        saved.hooks = saved.hooks.map((other) => (other.id === hook.id ? { ...other, enabled, unconfined } : other));
      });
      return present({ ...hook, enabled, unconfined });
    },

    'hooks.accept': async ({ projectId, digests }) => {
      const { offered } = await offeredHooks(services, await projectOf(projectId));
      // Changed scripts are new code, which starts in the sandbox again.
      const chosen = choose(offered, digests, ({ digest }) => digest).map((hook): KnownHook => ({
        ...hook,
        standing: 'active',
      }));
      await recordSaved(chosen);
      await change(projectId, (saved) => {
        const isReplaced = ({ id, origin, source, event }: KnownHook): boolean =>
          source === 'repository' &&
          chosen.some((hook) => hook.origin === origin && hook.event === event) &&
          !offered.some((hook) => hook.id === id);
        saved.hooks = withHooks(
          saved.hooks.filter((hook) => !isReplaced(hook)),
          chosen,
        );
      });
      return { saved: chosen.length };
    },

    'hooks.try': async ({ projectId, id, ...sample }) =>
      tryHook(services, caller, await projectOf(projectId), (await findAgreed(id, projectId)).hook, sample),

    'hooks.findSources': async () => ({
      sources: home ? await supervisor.exec(null).call('findHookFiles', { home }) : [],
    }),

    'hooks.preview': async ({ projectId, source }) => {
      const saved = new Set((await agreedHooks(services, tenant, projectId)).map(({ id }) => id));
      const hooks = (await readSource(source)).map((hook) => ({
        ...hook,
        digest: definitionDigest(hook),
        isSaved: saved.has(ownHook(hook, projectId).id),
      }));
      return { hooks };
    },

    'hooks.import': async ({ projectId, source, digests, unconfined }) => {
      const chosen = choose(await readSource(source), digests, definitionDigest);
      const hooks = chosen.map((definition) => ownHook(definition, projectId, unconfined));
      await recordSaved(hooks);
      await change(projectId, (saved) => void (saved.hooks = withHooks(saved.hooks, hooks)));
      return { saved: hooks.length };
    },
  };
};
