import path from 'node:path';
import { rulesFor } from '@shared/domain/approvals';
import type { GroupKind } from '@shared/domain/group-rules';
import type { Task } from '@shared/domain/task';
import { isEnded, isRunning, type TaskAction } from '@shared/domain/task-status';
import { isPickCutShort } from '@shared/domain/ways-out';
import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';
import { installRoot } from '@shared/node/installation';
import { bold, cyan, dim, indent, lines, oneLine, table } from '../terminal/text';

/** Any unique prefix names a task, and this much is unique among many thousands. */
const SHORT_ID_LENGTH = 8;

export function shortId({ id }: Pick<Task, 'id'>): string {
  return id.slice(0, SHORT_ID_LENGTH);
}

/** A command as this user would type it: one who came through `npm start` may have no `forgepilot` on `PATH`. */
export function typed(args: string): string {
  const { npm_lifecycle_event: script, npm_package_name: packageName, INIT_CWD: folder = '' } = process.env;
  if (script !== 'start' || packageName !== 'forgepilot') return `forgepilot ${args}`;
  if (path.resolve(folder) === installRoot) return `npm start -- ${args}`;
  return `npm --prefix ${/\s/.test(installRoot) ? `"${installRoot}"` : installRoot} start -- ${args}`;
}

export function groupCommand(group: { kind: GroupKind } | null): 'team' | 'best-of' {
  return group?.kind === 'team' ? 'team' : 'best-of';
}

export type Step = [command: string, purpose: string];

export function describeSteps(steps: Step[], title = 'Next'): string {
  const rows = steps.map(([command, purpose]) => [cyan(typed(command)), dim(purpose)]);
  return steps.length === 0 ? '' : lines(bold(title), indent(table(rows)));
}

/** Quoted for a POSIX shell where it must be, because a file's name is the repository's text. */
export function asArgument(text: string): string {
  const named = text.startsWith('-') ? `./${text}` : text;
  return oneLine(/^[\w./=@+,:-]+$/.test(named) ? named : `'${named.replaceAll("'", `'\\''`)}'`);
}

function conflictSteps(task: Task, error: ErrorData | null): Step[] {
  const paths: unknown = error?.code === 'PATCH_CONFLICT' && error.context.paths;
  if (!Array.isArray(paths) || !task.actions.includes('apply')) return [];
  const [id, file] = [shortId(task), paths.length === 1 ? asArgument(String(paths[0])) : 'PATH'];
  const update: Step = [`update ${id}`, 'have the model redo it on your files'];
  return [
    [`conflict ${id} ${file}`, 'see it, then apply with --resolved or --theirs'],
    [`choose ${id} --reject ${file}`, 'keep your file, and apply the rest afterwards'],
    ...(task.actions.includes('update') ? [update] : []),
  ];
}

/** Gives an apply's conflict the commands that settle it. They are plain text, as `--json` prints them too. */
export async function withWaysOut<Value>(task: Task, apply: () => Promise<Value>): Promise<Value> {
  try {
    return await apply();
  } catch (thrown) {
    const error = toErrorData(thrown);
    const rows = conflictSteps(task, error).map(([command, purpose]) => [typed(command), purpose]);
    if (rows.length === 0) throw thrown;
    throw ForgeError.from({ ...error, detail: lines('Nothing was written. The ways out:', indent(table(rows))) });
  }
}

export function describeNextSteps(task: Task): string {
  const id = shortId(task);
  const { waitingFor, status } = task;
  const can = (action: TaskAction): boolean => task.actions.includes(action);
  const request = waitingFor?.kind === 'plan' ? 'the plan' : 'the request';
  const answers = waitingFor?.kind === 'answers' ? waitingFor.questions.map(() => '"…"').join(' ') : '';
  const hasUncommitted = waitingFor?.kind === 'plan' && waitingFor.uncommitted > 0;
  const hasHighRisk = waitingFor?.kind === 'plan' && Boolean(task.plan?.grant.highRisk.length);
  const hasScopes = waitingFor?.kind === 'tool' && rulesFor(waitingFor).length > 0;
  const canShare = can('approve') && waitingFor?.kind === 'plan';
  const [otherBase, baseWords] = task.base === 'head' ? ['current', 'with'] : ['head', 'without'];
  const undoing = task.commit?.picked ? 'take it out of your files; the commit stays' : 'undo it';
  const offers: [isOffered: boolean, ...Step][] = [
    [
      task.group !== null,
      `${groupCommand(task.group)} show ${task.group && shortId(task.group)}`,
      'see the whole group',
    ],
    [isRunning(status), `events ${id} --follow`, 'watch it work'],
    [can('answer'), `answer ${id} ${answers}`, 'one answer for each question'],
    [can('approve'), `approve ${id}`, `approve ${request}`],
    [
      can('approve') && hasUncommitted,
      `approve ${id} --base ${otherBase}`,
      `the same, ${baseWords} your uncommitted work`,
    ],
    [can('approve') && hasHighRisk, `approve ${id} --allow N`, 'the same, and allow that high-risk action'],
    [can('approve') && hasScopes, `approve ${id} --scope task`, 'the same, for the rest of this task'],
    [can('approve') && hasScopes, `approve ${id} --scope project`, 'the same, as a rule of the project'],
    [canShare && (task.plan?.content.steps.length ?? 0) > 1, `team split ${id}`, 'see it split for a team'],
    [canShare, `best-of start ${id}`, 'approve it for several attempts, and pick one'],
    [can('reject') && waitingFor?.kind === 'plan', `plan edit ${id} --help`, 'change it, or forbid files and commands'],
    [can('reject'), `reject ${id} --message "…"`, `reject ${request}, and say why`],
    [can('resume'), `resume ${id}`, 'go on where it stopped'],
    [can('apply'), `diff ${id}`, 'read the change'],
    [can('choose'), `choose ${id} --reject PATH`, 'leave a file or a hunk out'],
    [can('recheck') && task.verdict === 'notRun', `recheck ${id}`, 'run the checks on what you accept'],
    [can('apply'), `apply ${id}`, task.inPlace ? 'keep it in your files' : 'write it to your files'],
    [can('commit') && !task.commit, `commit ${id}`, "commit it on the task's branch instead"],
    [can('commit') && task.commit !== null, `cherry-pick ${id}`, 'put its commit on your current branch'],
    [can('commit') && task.commit !== null, `keep ${id}`, 'end the task, and keep its branch'],
    [isPickCutShort(task), `cherry-pick ${id}`, 'finish the cherry-pick, which was cut short'],
    [can('send') && waitingFor?.kind === 'patch', `send ${id} "…"`, 'ask for something different'],
    [can('rollback') && task.applied !== null, `rollback ${id} --yes`, undoing],
    [can('reapply'), `reapply ${id}`, 'undo the rollback'],
    [isEnded(status) || waitingFor?.kind === 'patch', `report ${id}`, 'read its report'],
  ];
  const waysOut = conflictSteps(task, task.error);
  const steps = offers.filter(([isOffered]) => isOffered).map(([, ...step]) => step);
  return describeSteps([
    ...waysOut,
    ...steps.filter(([command]) => waysOut.length === 0 || !command.startsWith('choose')),
  ]);
}
