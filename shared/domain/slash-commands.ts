// What `/plan` and the others mean. It calls nothing, so every client carries out the same thing.
import { findMentions, tidyPath } from './mentions';
import type { Task } from './task';
import { isRunning } from './task-status';
import { modeEdits, type TaskMode } from './vocabulary';

export const slashCommands = [
  'plan',
  'run',
  'goal',
  'explain',
  'review',
  'grill',
  'test',
  'rollback',
  'compact',
  'context',
] as const;
export type SlashCommand = (typeof slashCommands)[number];

export interface Slash {
  command: SlashCommand;
  argument: string;
}

export type SlashRefusal =
  | 'needsText'
  | 'needsPath'
  | 'needsTask'
  | 'takesNoText'
  | 'nothingToRun'
  | 'nothingToUndo'
  | 'stillRunning'
  | 'cannotRecheck';

export type SlashIntent =
  | {
      do: 'start';
      mode: TaskMode;
      goal: string;
      criteria?: string[];
      untilMet?: true;
      review?: { revision: string } | { path: string };
    }
  | { do: 'send'; text: string; criteria?: string[]; untilMet?: true }
  | { do: 'reviewChange'; goal: string }
  | { do: 'approve' | 'resume' | 'recheck' | 'runChecks' | 'rollback' | 'compact' | 'showContext' }
  | { do: 'refuse'; why: SlashRefusal };

export type SlashTask = Pick<Task, 'mode' | 'status' | 'actions' | 'waitingFor' | 'changes' | 'applied' | 'criteria'>;

/** Null for any other text, such as `/usr/bin` or `/test/app.js fails`. */
export function parseSlash(text: string): Slash | null {
  const [, name = '', argument = ''] = /^\s*\/([a-z]+)(?:\s([^]*))?$/i.exec(text) ?? [];
  const command = slashCommands.find((known) => known === name.toLowerCase());
  return command ? { command, argument: argument.trim() } : null;
}

const bullet = /^\s*(?:[-*]|\d+\.)\s+(?:\[[ x]\]\s+)?/;
const revision = /^(?:HEAD[~^\d]*|(?=.*\d)[\da-f]{7,64}|[\w/~^.-]*\w[~^]*\.\.\.?\w[\w/~^.-]*)$/;

const refuse = (why: SlashRefusal): SlashIntent => ({ do: 'refuse', why });
const start = (mode: TaskMode, goal: string): SlashIntent => (goal ? { do: 'start', mode, goal } : refuse('needsText'));
const can = (task: SlashTask | null, action: Task['actions'][number]): boolean =>
  task?.actions.includes(action) ?? false;
const takesEdits = (task: SlashTask | null): boolean =>
  task !== null && can(task, 'send') && (modeEdits(task.mode) || task.mode === 'plan');
const hasOwnChange = (task: SlashTask | null): boolean =>
  task !== null && task.mode !== 'review' && task.changes.length > 0;

function run(text: string, task: SlashTask | null): SlashIntent {
  if (text || !task) return takesEdits(task) ? { do: 'send', text } : start('execute', text);
  if (task.waitingFor?.kind === 'plan' && can(task, 'approve')) return { do: 'approve' };
  if (can(task, 'resume')) return { do: 'resume' };
  return refuse(isRunning(task.status) ? 'stillRunning' : 'nothingToRun');
}

/** Lines of a list are the criteria. */
function goal(text: string, task: SlashTask | null): SlashIntent {
  const criteria = text.split('\n').flatMap((line) => (bullet.test(line) && line.replace(bullet, '').trim()) || []);
  if (!takesEdits(task))
    return text ? { do: 'start', mode: 'execute', goal: text, criteria, untilMet: true } : refuse('needsText');
  if (text) return { do: 'send', text, criteria, untilMet: true };
  if (!task?.criteria.length) return refuse('needsText');
  return { do: 'send', text: 'Work until the acceptance criteria are met.', criteria: task.criteria, untilMet: true };
}

function review(text: string, task: SlashTask | null): SlashIntent {
  const [, first = '', rest = ''] = /^(\S*)\s*([^]*)$/.exec(text) ?? [];
  if (revision.test(first)) return { do: 'start', mode: 'review', goal: rest, review: { revision: first } };
  return hasOwnChange(task) ? { do: 'reviewChange', goal: text } : { do: 'start', mode: 'review', goal: text };
}

function grill(text: string): SlashIntent {
  const [mention] = findMentions(text);
  const named = mention?.start === 0 && mention.readings[0];
  const [whole = '', quoted, word = ''] = /^(?:"([^"]+)"|(\S+))/.exec(text) ?? [];
  const [path, end] = named && 'path' in named ? [named.path, mention.end] : [quoted ?? word, whole.length];
  if (!path) return refuse('needsPath');
  return { do: 'start', mode: 'review', goal: text.slice(end).trim(), review: { path: tidyPath(path) } };
}

function test(text: string, task: SlashTask | null): SlashIntent {
  if (text) return takesEdits(task) ? { do: 'send', text: `Write tests: ${text}` } : start('test', text);
  if (can(task, 'recheck')) return { do: 'recheck' };
  if (!task || task.applied || !hasOwnChange(task)) return { do: 'runChecks' };
  return refuse(isRunning(task.status) ? 'stillRunning' : 'cannotRecheck');
}

/** `task` is the one in whose conversation it was typed. */
export function intentOf({ command, argument: text }: Slash, task: SlashTask | null): SlashIntent {
  switch (command) {
    case 'plan':
      return text && task?.waitingFor?.kind === 'plan' ? { do: 'send', text } : start('plan', text);
    case 'run':
      return run(text, task);
    case 'goal':
      return goal(text, task);
    case 'explain':
      if (text && task?.mode === 'analyze' && can(task, 'send')) return { do: 'send', text: `Explain ${text}` };
      return start(
        'analyze',
        text ? `Explain ${text}` : hasOwnChange(task) && !task?.applied ? 'Explain @changes' : '',
      );
    case 'review':
      return review(text, task);
    case 'grill':
      return grill(text);
    case 'test':
      return test(text, task);
    case 'rollback':
    case 'compact':
    case 'context':
      if (!task) return refuse('needsTask');
      if (text) return refuse('takesNoText');
      if (command !== 'rollback') return { do: command === 'compact' ? 'compact' : 'showContext' };
      if (can(task, 'rollback')) return { do: 'rollback' };
      return refuse(isRunning(task.status) ? 'stillRunning' : 'nothingToUndo');
  }
}
