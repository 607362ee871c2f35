import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { PluginContents, PluginPreview, PluginSource } from '@shared/domain/plugin';
import { ForgeError } from '@shared/errors';
import type { StageParams } from '@shared/workers/exec-plugins';
import { findForbidding } from '../gate/commands/matching';
import { announce, gitVariables } from '../git/access';
import { readServers } from '../mcp/saved';
import type { Services } from '../services';
import { isOffline } from '../settings';
import { discardPreview, type Pending, previewsOf, sweepCopies } from './copies';
import { compareParts, countParts, examineServers, readContents } from './parts';
import { copyFolder, presentPlugin, readPlugins } from './saved';
import { resolveSource } from './source';

/** Each holds a copy on the disk, and a window that was closed never answers. */
const MAX_PREVIEWS = 4;
/** The user decides by all of it, so it is one message and nothing in it is cut. */
const MAX_CONTENTS_LENGTH = 60_000;

interface Request {
  previewId: string;
  source: PluginSource;
  projectId: string | null;
  /** For an update, the name that the plugin must still have. */
  name?: string;
}

const stopped = (): ForgeError => new ForgeError('CANCELLED', 'The preview was stopped.', { recoverable: true });

async function admit(services: Services, caller: Caller, remote: NonNullable<StageParams['remote']>): Promise<void> {
  const { denyShell } = await services.policies.resolve(caller);
  const line = findForbidding(denyShell, [{ program: 'git', args: ['fetch', remote.url] }]);
  if (line) throw new ForgeError('TOOL_NOT_ALLOWED', `"${line}" is forbidden by the policy.`);
  await announce({ services, caller }, [remote]);
}

function problemOf({ parts }: PluginContents, source: PluginSource, former = source): string | null {
  // It would take over the other's secrets and switches.
  if (former.location !== source.location || former.subfolder !== source.subfolder)
    return 'A plugin of this name is installed from another source, and must be removed first.';
  const isUsable = parts.some((part) => !part.problem);
  return isUsable ? null : 'The plugin has no skill, hook or MCP server that ForgePilot can use.';
}

async function propose(services: Services, caller: Caller, request: Request, pending: Pending): Promise<PluginPreview> {
  const { store, supervisor, dataFolder } = services;
  const { tenant } = caller.identity;
  const { previewId, projectId } = request;
  const { source, remote, fallbackName } = resolveSource(request.source);
  if (remote) await admit(services, caller, remote);
  const offline = await isOffline(store, caller);
  const isWanted = (): boolean => previewsOf(tenant).get(previewId) === pending;
  if (!isWanted()) throw stopped();
  const copy = copyFolder(dataFolder, tenant, pending.copyId);
  const exec = supervisor.exec(null);
  const setting = { env: caller.commandEnv, variables: gitVariables(caller), offline };
  const staged = await exec.call('pluginStage', { copy, source, remote, fallbackName, ...setting });
  const { name, version, description, commit, digest, unsupported, files, bytes, skillFolders, hookFiles } = staged;
  if (request.name !== undefined && request.name !== name) {
    throw new ForgeError('INVALID_INPUT', `The source now holds another plugin, "${name}".`, {
      detail: 'The installed one stays as it is.',
    });
  }

  const [plugins, saved] = await store.transact(
    tenant,
    async (tables) => [await readPlugins(tables), await readServers(tables)] as const,
  );
  const former = plugins.find((plugin) => plugin.name === name && plugin.projectId === projectId);
  const id = former?.id ?? randomUUID();
  const others = saved.filter(({ plugin }) => plugin?.id !== id);
  const servers = examineServers(staged, projectId, others);
  const contents = { parts: [...staged.parts, ...servers.map(({ part }) => part)], unsupported, files, bytes };
  if (JSON.stringify(contents).length > MAX_CONTENTS_LENGTH) {
    const message = `The plugin's skills, hooks and servers take more than ${MAX_CONTENTS_LENGTH} characters to list.`;
    throw new ForgeError('INVALID_INPUT', message, { detail: 'Split it into smaller plugins.' });
  }
  const formerCopy = former ? copyFolder(dataFolder, tenant, former.copyId) : null;
  const formerParts = formerCopy === null ? null : ((await readContents(formerCopy))?.parts ?? []);
  const { changed } = await exec.call('pluginFiles', { copy, former: formerCopy, offset: 0 });
  if (!isWanted()) throw stopped();

  const facts = { name, version, description, projectId, source, commit, digest };
  const drafts = servers.flatMap(({ draft }) => draft ?? []);
  const problem = problemOf(contents, source, former?.source);
  const places = { id, copyId: pending.copyId, skillFolders, hookFiles, servers: drafts.map((draft) => draft.name) };
  const plugin = { ...facts, ...places, counts: countParts(contents.parts) };
  pending.proposal = { plugin, contents, drafts, formerCopyId: former?.copyId ?? null, problem };
  return {
    ...facts,
    ...contents,
    parts: compareParts(contents.parts, formerParts),
    replaces: former ? presentPlugin(former, undefined) : null,
    changedFiles: changed,
    problem,
  };
}

export async function previewPlugin(services: Services, caller: Caller, request: Request): Promise<PluginPreview> {
  const { tenant } = caller.identity;
  const previews = previewsOf(tenant);
  if (previews.has(request.previewId)) throw new ForgeError('INVALID_INPUT', 'Another preview has this id.');
  const pending: Pending = { copyId: randomUUID(), proposal: null, isInstalling: false };
  previews.set(request.previewId, pending);
  try {
    for (const oldest of [...previews.keys()].slice(0, -MAX_PREVIEWS)) await discardPreview(services, tenant, oldest);
    return await propose(services, caller, request, pending);
  } catch (error) {
    previews.delete(request.previewId);
    throw error;
  } finally {
    await sweepCopies(services, tenant);
  }
}
