import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import type { DiffPage } from '@shared/domain/git';
import { pathPatterns, pathRules, patternMatcher } from '@shared/domain/path-rules';
import type { Project } from '@shared/domain/project';
import { ForgeError } from '@shared/errors';
import type { DiffQuery, GitScope } from '@shared/workers/exec-git';
import { requireMessage } from '../branches/commits';
import {
  accessToWrite,
  announce,
  type GitAccess,
  lookScope,
  requireAllowed,
  requireNoTaskInPlace,
  tasksWithWorktrees,
} from '../git/access';
import { draftCommitMessage } from '../git/draft';
import { performAction, previewAction } from '../git/guarded';
import { inWriteQueue, stopWaitingActions } from '../git/stops';
import { getProject } from '../projects/projects';
import { worktreesFolder } from '../tasks/context';
import { requireCommands } from '../tasks/user-files';
import type { HandlerFactory } from './context';

const MAX_TITLE_LENGTH = 100;

export const gitHandlers: HandlerFactory<'git'> = (services, caller) => {
  const { store, supervisor, policies, dataFolder } = services;
  const exec = supervisor.exec(null);
  const projectOf = (id: string): Promise<Project> =>
    store.transact(caller.identity.tenant, (tables) => getProject(tables, id));
  const looking = async (projectId: string): Promise<GitScope> =>
    lookScope(services, await projectOf(projectId), caller);
  const writing = (projectId: string): Promise<GitAccess> => accessToWrite(services, caller, projectId);

  /** `args` are those of the git command that does the same. */
  async function inTurn<Value>(
    projectId: string,
    args: string[],
    work: (access: GitAccess) => Promise<Value>,
  ): Promise<Value> {
    const access = await writing(projectId);
    requireAllowed(access, args);
    return inWriteQueue(access, () => work(access));
  }

  async function diff({ projectId, ...query }: DiffQuery & { projectId: string }, reveals: boolean): Promise<DiffPage> {
    const [project, policy] = await Promise.all([projectOf(projectId), policies.resolve(caller)]);
    const names = [query.path, query.from ?? query.path].map((name) =>
      path.posix.normalize(name.replaceAll(path.sep, '/')).replace(/(?<=.)\/$/, ''),
    );
    if (names.some(patternMatcher(policy.denyPaths)))
      throw new ForgeError('TOOL_NOT_ALLOWED', `The policy denies ${query.path}.`);
    if (!reveals && names.some(pathRules(pathPatterns(project.access, policy)).isSensitive)) {
      throw new ForgeError('SENSITIVE_FILE_ACCESS_DENIED', `${query.path} may hold secrets.`, {
        detail: 'Reveal it to see its diff.',
      });
    }
    return exec.call('gitDiff', { scope: lookScope(services, project, caller), ...query });
  }

  return {
    'git.head': async ({ projectId }) => exec.call('gitHead', { scope: await looking(projectId) }),
    'git.status': async ({ projectId, ...page }) =>
      exec.call('gitStatus', { scope: await looking(projectId), ...page }),
    'git.log': async ({ projectId, ...query }) => exec.call('gitLog', { scope: await looking(projectId), ...query }),
    'git.show': async ({ projectId, ...query }) => exec.call('gitShow', { scope: await looking(projectId), ...query }),
    'git.diff': (params) => diff(params, false),
    'git.revealDiff': (params) => diff(params, true),
    'git.diffPage': async ({ projectId, cursor }) =>
      exec.call('gitDiffPage', { scope: await looking(projectId), cursor }),
    'git.refs': async ({ projectId, cursor }) => exec.call('gitRefs', { scope: await looking(projectId), cursor }),
    'git.remotes': async ({ projectId }) => exec.call('gitRemotes', { scope: await looking(projectId) }),
    'git.kept': async ({ projectId, cursor }) => exec.call('gitKept', { scope: await looking(projectId), cursor }),
    async 'git.worktrees'({ projectId, cursor }) {
      const [scope, tasks] = await Promise.all([looking(projectId), tasksWithWorktrees(services, caller)]);
      const page = await exec.call('gitWorktrees', { scope, cursor, ownFolder: worktreesFolder(dataFolder) });
      const items = page.items.map((item) => {
        const row = tasks.find(({ worktree }) => worktree?.path === item.path && !worktree.inPlace);
        return row
          ? { ...item, owner: 'task' as const, task: { id: row.id, title: clipEnd(row.title, MAX_TITLE_LENGTH) } }
          : item;
      });
      return { ...page, items };
    },

    'git.init': ({ projectId }) => inTurn(projectId, ['init'], ({ scope }) => exec.call('gitInit', { scope })),
    'git.stage': ({ projectId, paths }) =>
      inTurn(projectId, ['add'], ({ scope }) => exec.call('gitStage', { scope, paths })),
    'git.unstage': ({ projectId, paths }) =>
      inTurn(projectId, [], ({ scope }) => exec.call('gitUnstage', { scope, paths })),
    'git.draft': async ({ projectId }) => draftCommitMessage(await writing(projectId)),
    'git.commit': ({ projectId, message }) =>
      inTurn(projectId, ['commit'], ({ scope, settings }) =>
        exec.call('gitCommit', {
          scope,
          message: requireMessage(message),
          runsHooks: settings.gitRunHooks === 'on',
          signsOff: settings.gitSignOff === 'on',
        }),
      ),
    'git.createBranch': ({ projectId, ...request }) =>
      inTurn(projectId, ['branch'], async (access) => {
        if (request.switch && request.from !== undefined) await requireNoTaskInPlace(access);
        return exec.call('gitCreateBranch', { scope: access.scope, ...request });
      }),
    'git.switch': ({ projectId, name }) =>
      inTurn(projectId, ['switch'], async (access) => {
        await requireNoTaskInPlace(access);
        return exec.call('gitSwitch', { scope: access.scope, name });
      }),
    'git.continue': ({ projectId }) =>
      inTurn(projectId, [], async (access) => {
        requireCommands(access.project);
        await requireNoTaskInPlace(access);
        return exec.call('gitContinue', { scope: access.scope });
      }),
    async 'git.fetch'({ projectId, remote: name }) {
      const access = await writing(projectId);
      requireCommands(access.project);
      requireAllowed(access, ['fetch']);
      const remote = await exec.call('gitFindRemote', { scope: access.scope, remote: name });
      await announce(access, [remote.fetch]);
      access.stopped.throwIfAborted();
      await exec.call('gitFetch', { scope: access.scope, remote });
      return { remote: remote.name };
    },

    'git.preview': async ({ projectId, action }) => previewAction(await writing(projectId), action),
    'git.perform': async ({ projectId, action, token }) => performAction(await writing(projectId), action, token),
    'git.progress': async ({ projectId }) => exec.call('gitProgress', { projectId: (await projectOf(projectId)).id }),
    async 'git.cancel'({ projectId }) {
      const { id } = await projectOf(projectId);
      stopWaitingActions(id);
      return exec.call('gitCancel', { projectId: id });
    },
  };
};
