import path from 'node:path';
import type { Task } from '@shared/domain/task';
import { isRunning, type TaskAction } from '@shared/domain/task-status';
import { installRoot } from '@shared/node/installation';
import { bold, cyan, dim, indent, lines, table } from '../terminal/text';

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

type Step = [command: string, purpose: string];

export function describeSteps(steps: Step[], title = 'Next'): string {
  const rows = steps.map(([command, purpose]) => [cyan(typed(command)), dim(purpose)]);
  return steps.length === 0 ? '' : lines(bold(title), indent(table(rows)));
}

export function describeNextSteps(task: Task): string {
  const id = shortId(task);
  const { waitingFor, status } = task;
  const can = (action: TaskAction): boolean => task.actions.includes(action);
  const request = waitingFor?.kind === 'plan' ? 'the plan' : 'the request';
  const answers = waitingFor?.kind === 'answers' ? waitingFor.questions.map(() => '"…"').join(' ') : '';
  const offers: [isOffered: boolean, ...Step][] = [
    [isRunning(status), `events ${id} --follow`, 'watch it work'],
    [can('answer'), `answer ${id} ${answers}`, 'one answer for each question'],
    [can('approve'), `approve ${id}`, `approve ${request}`],
    [can('reject'), `reject ${id} --message "…"`, `reject ${request}, and say why`],
    [can('resume'), `resume ${id}`, 'go on where it stopped'],
    [can('apply'), `diff ${id}`, 'read the change'],
    [can('apply'), `apply ${id}`, 'write it to your files'],
    [can('send') && waitingFor?.kind === 'patch', `send ${id} "…"`, 'ask for something different'],
    [can('rollback') && task.applied !== null, `rollback ${id} --yes`, 'undo it'],
  ];
  return describeSteps(offers.filter(([isOffered]) => isOffered).map(([, ...step]) => step));
}
