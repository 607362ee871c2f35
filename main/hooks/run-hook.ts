// One run of one hook: whether it may start, where, with what on its input, and what came of it.
import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import { clipEnd } from '@shared/domain/clip';
import { findScriptWords, isProjectWord } from '@shared/domain/hook-scripts';
import type { HookResult } from '@shared/domain/hooks';
import type { Project } from '@shared/domain/project';
import { ForgeError, toErrorData } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import type { HookEnding, HookRequest } from '@shared/workers/exec-hooks';
import { classifyCommand } from '../gate/commands/classify';
import { findForbidding } from '../gate/commands/matching';
import { confinementOf } from '../tasks/confinement';
import type { CallerContext } from '../tasks/context';
import { requireUnconfined } from '../tenants/reach';
import { editNames, matchedName, type Occasion } from './occasions';
import type { KnownHook } from './saved';
import { verdictOf } from './verdict';

/** Events stay small. */
const MAX_SHOWN_LENGTH = 2000;
/** Of a call's result, on a hook's input. */
const MAX_RESULT_LENGTH = 60_000;
/** A notification or a sound needs them. */
const desktopVariables = ['DBUS_SESSION_BUS_ADDRESS', 'DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR'];

/** A task, or the user's trial, which has no id. */
export interface Setting {
  context: CallerContext;
  project: Project;
  scope: ExecScope;
  taskId: string | null;
  /** Only while the coder works. Later, a write would come after the checks and the review. */
  mayWrite: boolean;
  frozenFiles: string[];
  /** The files of the user's folder that a task in place has changed. */
  changedInPlace(): Promise<string[]>;
}

export interface Firing {
  hook: KnownHook;
  occasion: Occasion;
  callId: string | null;
  /** After a call, and at a task's end. */
  result?: { ok: boolean; text: string; status?: string };
}

export interface Fired extends HookResult {
  input: string;
  change: string;
}

/** Absolute, in the user's folder. */
function projectScriptsOf({ words }: KnownHook, project: Project): string[] {
  return findScriptWords(words)
    .map((at) => words[at] ?? '')
    .filter((word) => isProjectWord(word) || word.startsWith(project.path + path.sep))
    .map((word) => path.resolve(project.path, word.replace(/^\$\{\w+\}/, '.')));
}

/** Where commands are not trusted, nothing runs that is the project's code or is likely to load it. */
export function needsTrust(hook: KnownHook, project: Project): boolean {
  if (project.trust === 'commands') return false;
  const isTheProjects = hook.source === 'repository' || projectScriptsOf(hook, project).length > 0;
  return isTheProjects || (hook.event !== 'PreToolUse' && !hook.unconfined);
}

function inputOf(
  { taskId }: Setting,
  { hook, occasion, callId, result }: Firing,
  cwd: string,
): Record<string, unknown> {
  const file = occasion.path === undefined ? undefined : path.resolve(cwd, occasion.path);
  const { fields } = occasion;
  const toolInput = { ...fields, ...(file && { file_path: file, path: file }) };
  const response = result && clipEnd(result.text, MAX_RESULT_LENGTH);
  return {
    ...{ event: hook.event, cwd, tool: occasion.tool, path: file ?? '', runId: taskId ?? '' },
    ...{ ok: result?.ok ?? true, status: result?.status },
    // Claude Code's names, and Cursor's.
    hook_event_name: { PreToolUse: 'PreToolUse', TaskEnd: 'Stop' }[hook.event as string] ?? 'PostToolUse',
    ...{ session_id: taskId ?? '', transcript_path: '', permission_mode: 'default', workspace_roots: [cwd] },
    ...(hook.event === 'TaskEnd'
      ? { stop_hook_active: false, last_assistant_message: response }
      : {
          ...{ tool_name: matchedName(hook, occasion) ?? occasion.tool, tool_input: toolInput, tool_use_id: callId },
          tool_response: result && { success: result.ok, filePath: file, stdout: response, stderr: '' },
          ...{ file_path: file, command: occasion.command && fields.command, edits: fields.edits },
        }),
  };
}

function withDesktop(scope: ExecScope, { variables }: Caller): ExecScope {
  const known = Object.entries(variables).filter(([name]) => desktopVariables.includes(name));
  return { ...scope, env: { ...scope.env, ...Object.fromEntries(known) } };
}

async function requireStartable(setting: Setting, hook: KnownHook, scripts: string[]): Promise<void> {
  const { context, project, scope } = setting;
  if (hook.problem) throw new ForgeError('PROCESS_START_FAILED', hook.problem);
  if (hook.unconfined) requireUnconfined(context, context.caller);
  if (needsTrust(hook, project))
    throw new ForgeError('PROJECT_NOT_TRUSTED', `${project.path} is not trusted to run commands.`);
  const [program = '', ...args] = hook.words;
  const { denyShell } = await context.policies.resolve(context.caller);
  const line = findForbidding(denyShell, classifyCommand({ program, args }).layers);
  if (line) throw new ForgeError('COMMAND_NOT_ALLOWED', `The policy forbids this hook: ${line}.`);
  const changed = scope.worktree?.inPlace && scripts.length > 0 ? await setting.changedInPlace() : [];
  const script = changed.find((file) => scripts.includes(path.resolve(project.path, file)));
  if (script) throw new ForgeError('PROCESS_START_FAILED', `It runs ${script}, which this task has changed.`);
}

async function placeOf(
  setting: Setting,
  hook: KnownHook,
): Promise<Pick<HookRequest, 'sandbox' | 'isApart' | 'projectFolder'>> {
  const { context, project, scope, frozenFiles } = setting;
  const scripts = projectScriptsOf(hook, project);
  await requireStartable(setting, hook, scripts);
  // In place, the model can write whatever the project's scripts load.
  const isExposed = scope.worktree?.inPlace && (scripts.length > 0 || hook.source === 'repository');
  if (hook.unconfined && !isExposed) return { sandbox: null, isApart: true, projectFolder: project.path };
  const [program = '', ...args] = hook.words;
  return {
    sandbox: await confinementOf(context, project.access, { program, args }, { lifts: [], frozenFiles }),
    isApart: project.trust !== 'commands',
    projectFolder: scope.worktree?.root ?? project.path,
  };
}

/** A hook that cannot start has failed, and a guard that fails blocks. Only a failure of the audit log is thrown. */
export async function fire(setting: Setting, firing: Firing): Promise<Fired> {
  const { context, project, scope, taskId } = setting;
  const { hook, occasion, result } = firing;
  const redact = (text: string): string => context.ledger.redactor.redact(text);
  const record = (decision: 'allow' | 'ask' | 'deny' | 'failed', reason: string): Promise<void> =>
    context.audit.record(context.caller.identity, {
      ...{ runId: taskId, action: 'tool.hook', decision, reason },
      resource: redact(`${hook.event} ${hook.id}: ${hook.command}`),
    });
  const cwd = scope.worktree?.root ?? project.path;
  const told = inputOf(setting, { ...firing, result: result && { ...result, text: redact(result.text) } }, cwd);
  const input = JSON.stringify(told);
  const isGuard = hook.event === 'PreToolUse';
  const unstarted = (cause: unknown): HookEnding => ({
    ...{ exitCode: null, error: toErrorData(cause), durationMs: 0 },
    ...{ stdout: '', stderr: '', denials: [], change: '' },
  });

  const place = await placeOf(setting, hook).catch(unstarted);
  const subject = [result?.status ?? occasion.tool, occasion.path].filter(Boolean).join(' ');
  if ('sandbox' in place) await record('allow', `${place.sandbox ? 'sandboxed' : 'unconfined'}, for ${subject}`);
  const runsOnEdits = matchedName(hook, { ...occasion, tool: 'edit_file', aliases: editNames }) !== undefined;
  const edited = result && occasion.edit === 'written' && occasion.path ? { path: occasion.path, runsOnEdits } : null;
  const ending =
    'sandbox' in place
      ? await context.exec
          .call('runHook', {
            scope: hook.unconfined && !place.sandbox ? withDesktop(scope, context.caller) : scope,
            ...{ ...place, input, isGuard, mayWrite: setting.mayWrite, ...(edited && { edited }) },
            ...{ words: hook.words, consent: hook.consent, pluginFolder: hook.pluginFolder },
            values: { cwd, tool: occasion.tool, path: String(told.path), runId: taskId ?? '', ok: String(told.ok) },
            timeoutMs: Math.ceil(hook.timeoutSeconds * 1000),
            isUsersOwn: hook.source === 'user' || hook.source === 'project',
          })
          .catch(unstarted)
      : place;

  const [stdout, stderr] = [redact(ending.stdout), redact(ending.stderr)];
  const { exitCode, durationMs, error, change } = ending;
  const { outcome, message } = verdictOf({ ...ending, stdout, stderr }, isGuard, { ...(told.tool_input as object) });
  // What it printed may be a file's content, which has no place in the log.
  const decision = ({ passed: null, blocked: 'deny', asked: 'ask', failed: 'failed' } as const)[outcome];
  if (decision) await record(decision, `${redact(error?.message ?? `exit code ${exitCode}`)}, for ${subject}`);
  const output = clipEnd([stdout.trim(), stderr.trim()].filter(Boolean).join('\n'), MAX_SHOWN_LENGTH);
  const sandboxed = 'sandbox' in place && place.sandbox !== null;
  return { outcome, message: redact(message), exitCode, durationMs, output, sandboxed, input, change };
}
