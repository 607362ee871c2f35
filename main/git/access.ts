// What a caller may do in a project's checkout, and what the worker is told of it.
import type { Caller } from '@shared/domain/caller';
import type { GitAddress } from '@shared/domain/git';
import { pathPatterns } from '@shared/domain/path-rules';
import type { Policy } from '@shared/domain/policy';
import type { Project } from '@shared/domain/project';
import type { Settings } from '@shared/domain/settings';
import { ForgeError } from '@shared/errors';
import type { GitScope, GitWriteScope } from '@shared/workers/exec-git';
import { IsNull, Not } from 'typeorm';
import { recordDeparture } from '../audit/departures';
import { findForbidding } from '../gate/commands/matching';
import { holds } from '../paths';
import { getProject } from '../projects/projects';
import type { Services } from '../services';
import { isOffline, readSettings } from '../settings';
import type { TaskRow } from '../store/rows';
import type { TaskServices } from '../tasks/context';
import { requireWritable } from '../tasks/user-files';
import { isConfined } from '../tenants/reach';
import { stopSignal } from './stops';

/** What ssh, gpg, credential helpers and proxies read, and what names the author. Hooks see these too. */
const passedOn =
  /^(SSH_AUTH_SOCK|GIT_SSH(_COMMAND|_VARIANT)?|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|GNUPGHOME|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|(WAYLAND_)?DISPLAY|XAUTHORITY|KRB5CCNAME|(GH|GITHUB|GITLAB)_TOKEN|(HTTPS?|ALL)_PROXY)$/i;

export interface GitAccess {
  services: TaskServices;
  caller: Caller;
  project: Project;
  policy: Policy;
  settings: Settings;
  scope: GitWriteScope;
  /** Aborted once the user stops the project's git actions. */
  stopped: AbortSignal;
}

export function lookScope(services: Services, { path, trust }: Project, caller: Caller): GitScope {
  const runsFilters = trust === 'commands' && !isConfined(services, caller);
  return { projectPath: path, env: caller.commandEnv, runsFilters };
}

export function gitVariables({ variables }: Caller): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => passedOn.test(name)));
}

export async function accessToWrite(services: TaskServices, caller: Caller, projectId: string): Promise<GitAccess> {
  const { store, policies } = services;
  const { tenant, role } = caller.identity;
  const project = await store.transact(tenant, (tables) => getProject(tables, projectId));
  requireWritable(project);
  const stopped = stopSignal(project.id);
  const [policy, settings, offline] = await Promise.all([
    policies.resolve(caller),
    store.transact(tenant, readSettings),
    isOffline(store, caller),
  ]);
  const variables = gitVariables(caller);
  const looking = lookScope(services, project, caller);
  const runsPrograms = looking.runsFilters && policy.roles[role].allow.includes('command');
  const programs = runsPrograms ? { variables, offline, silenceSeconds: settings.commandTimeoutSeconds } : null;
  const scope = { ...looking, projectId, patterns: pathPatterns(project.access, policy), programs };
  return { services, caller, project, policy, settings, scope, stopped };
}

/** `args` are those of the git command that does the same. */
export function requireAllowed({ policy }: GitAccess, args: string[]): void {
  const line = findForbidding(policy.denyShell, [{ program: 'git', args }]);
  if (line) throw new ForgeError('TOOL_NOT_ALLOWED', `"${line}" is forbidden by the policy.`);
}

export function tasksWithWorktrees({ store }: TaskServices, { identity }: Caller): Promise<TaskRow[]> {
  return store.transact(identity.tenant, ({ tasks }) => tasks.find({ worktree: Not(IsNull()) }));
}

/** Such a task takes whatever changes in the folder for its own work. It may be of another project in the repository. */
export async function requireNoTaskInPlace({ services, caller, project }: GitAccess): Promise<void> {
  const task = (await tasksWithWorktrees(services, caller)).find(
    ({ worktree }) => worktree?.inPlace && (holds(worktree.path, project.path) || holds(project.path, worktree.root)),
  );
  if (!task) return;
  throw new ForgeError('INVALID_TASK_STATE', `The task "${task.title}" works in place in this folder.`, {
    detail: 'Apply it or roll it back first.',
    recoverable: true,
  });
}

/** Puts each address on record before it is contacted. */
export async function announce(
  { services, caller }: { services: Services; caller: Caller },
  addresses: GitAddress[],
  files: string[] = [],
): Promise<void> {
  for (const { url, local } of addresses) {
    const departure = { url, local, bytes: 0, files, commandOutput: false };
    const { offline } = await recordDeparture(services, { caller, action: 'request.repository' }, departure);
    if (!offline || local) continue;
    throw new ForgeError('TOOL_NOT_ALLOWED', `Offline mode allows no request to ${url}.`, {
      detail: 'Turn the setting "offline" off, and unset FORGEPILOT_OFFLINE.',
    });
  }
}
