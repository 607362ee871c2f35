// Which of a conversation's tasks a prompt is meant for.
import type { Slash } from '@shared/domain/slash-commands';
import type { Task } from '@shared/domain/task';
import { isEnded, isRunning } from '@shared/domain/task-status';
import { modeEdits, type TaskMode } from '@shared/domain/vocabulary';
import { workingMode } from './choices';

export interface Picked {
  /** The user has picked another mode since the last prompt. */
  hasSwitched: boolean;
  /** They have picked another approval mode or model since the last task began. */
  hasNewSettings: boolean;
}

const isOpen = ({ status, actions }: Task): boolean => !isEnded(status) || actions.includes('resume');
const isAside = (task: Task): boolean => task.checksOnly || task.mode === 'analyze' || task.mode === 'review';

/** The newest, except that a question, a review or a run of the checks gives way, once it has ended, to the change before it. */
export function presentTask(tasks: Task[]): Task | null {
  return tasks.findLast((task) => isOpen(task) || !isAside(task)) ?? tasks.at(-1) ?? null;
}

/** A second `/rollback` reaches the change before the one that is undone. */
export function subjectOf(tasks: Task[], { command }: Slash): Task | null {
  const standing = tasks.filter(({ status }) => command !== 'rollback' || status !== 'rolledBack');
  return presentTask(standing) ?? presentTask(tasks);
}

/** The task that takes plain text as a message. Null where the text begins a new one. */
export function recipientOf(tasks: Task[], mode: TaskMode, { hasSwitched, hasNewSettings }: Picked): Task | null {
  function takes(task: Task): boolean {
    if (!task.actions.includes('send')) return false;
    const isSameMode = workingMode(task) === mode;
    if (isOpen(task)) return isSameMode || (!hasSwitched && (modeEdits(mode) || task === tasks.at(-1)));
    // What goes on from an ended task has its settings.
    return isSameMode && !hasNewSettings;
  }
  const lastAnswer = mode === 'analyze' ? tasks.findLast((task) => task.mode === mode) : undefined;
  return [presentTask(tasks), lastAnswer].find((task) => task && takes(task)) ?? null;
}

/** What a question or a review has just said, which the next prompt most likely means. */
export function lastAnswerOf(tasks: Task[], recipient: Task | null): string | null {
  const last = tasks.at(-1);
  if (!last || last.id === recipient?.id || (recipient && recipient.updatedAt > last.updatedAt)) return null;
  if (last.mode === 'analyze') return last.summary;
  if (last.mode !== 'review' || !last.review) return null;
  const findings = last.review.findings.map(({ path, line, message }) => `${path}:${line}: ${message}`);
  return [last.review.summary, ...findings].join('\n');
}

/** In Markdown. Empty where the task has ended in the usual way. */
export function describeWaysOn({ status, waitingFor, actions }: Task): string {
  if (isRunning(status)) return 'The task is at work. `/run` follows it, and a message steers it.';
  switch (waitingFor?.kind) {
    case 'answers':
      return 'Reply with your answer.';
    case 'plan':
      return 'The plan waits. Say what to change in it, or send `/run` to be asked again.';
    case 'tool':
      return 'A call waits for permission. Send `/run` to be asked, or say what to do instead.';
    case 'patch':
      return 'The change waits. Say what to change, or send `/apply` or `/rollback`.';
    default:
      if (actions.includes('resume')) return `The task is kept (${status}). Send \`/run\` or a message to go on.`;
      return status === 'cancelled' ? 'The task was cancelled.' : '';
  }
}
