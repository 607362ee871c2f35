// What a prompt sets going. The commands mean what they do in the window.
import type { AvailableCommand } from '@agentclientprotocol/sdk';
import type { BrokerProtocol } from '@shared/api';
import { readContext } from '@shared/api/context-paging';
import { clipEnd } from '@shared/domain/clip';
import { MAX_REFERENCE_LENGTH, type Reference } from '@shared/domain/reference-terms';
import {
  intentOf,
  parseSlash,
  type SlashCommand,
  type SlashIntent,
  type SlashRefusal,
} from '@shared/domain/slash-commands';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { modeEdits } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { patchAsUpload } from '../drive/patch';
import { describeContext } from '../views/task-context';
import { confirm, prepareToEdit } from './consent';
import type { Conversation } from './conversation';
import { showFiles } from './diffs';
import { inlineCode } from './markdown';
import type { Prompt } from './prompt-content';
import { takeAnswer } from './questions';
import { lastAnswerOf, presentTask, recipientOf, subjectOf } from './routing';

const commandWords: Record<SlashCommand | 'apply', [description: string, hint?: string]> = {
  plan: ['Make a plan, or revise the one that waits', 'request'],
  run: ['Ask for a change. Alone, take up the task where it stands', '[request]'],
  goal: ['Work until the checks pass and the listed criteria are met', 'request, then one "- criterion" a line'],
  explain: ['Explain the code or the change, with citations', 'question'],
  review: ["Review the task's change, your uncommitted work, or a commit or range", '[revision] [focus]'],
  grill: ['Review all of a file or a folder', 'path [focus]'],
  test: ['Run the checks, or write tests', '[what to test]'],
  apply: ['Show the change, and ask whether to apply it'],
  rollback: ['Undo the applied change, or discard the task. It asks first'],
  compact: ['Summarise the earlier steps to free room'],
  context: ['Show what the model is sent'],
};

export const availableCommands: AvailableCommand[] = Object.entries(commandWords).map(
  ([name, [description, hint]]) => ({
    name,
    description,
    ...(hint && { input: { hint } }),
  }),
);

const refusals: Record<SlashRefusal, string> = {
  needsText: 'Say what you want after the command.',
  needsPath: 'Name a file or a folder after the command.',
  needsTask: 'This conversation has no task yet.',
  takesNoText: 'This command takes no text. Send it by itself.',
  nothingToRun: 'Nothing waits and nothing is paused. Say what to change after the command.',
  nothingToUndo: 'This task has nothing to roll back.',
  stillRunning: 'The task is still at work. "/run" follows it.',
  cannotRecheck: 'The checks can be run again once the change is ready, if the task has checks and a worktree.',
};

const compactions = {
  compacted: '',
  queued: "The earlier steps will be summarised before the model's next request.",
  nothingToCompact: 'There is too little to summarise yet.',
};

/** The task to follow, and whether to offer its change even though it has stopped short. Null ends the turn. */
export type Outcome = { task: Task; offersChange?: true } | null;

function inputsOf({ tasks }: Conversation, prompt: Prompt, recipient: Task | null): Omit<Prompt, 'text'> {
  const answer = lastAnswerOf(tasks, recipient);
  const earlier: Reference[] = answer
    ? [{ kind: 'output', title: 'The earlier answer', text: clipEnd(answer, MAX_REFERENCE_LENGTH) }]
    : [];
  return { attachments: prompt.attachments, references: [...prompt.references, ...earlier] };
}

type Request = Omit<Params<BrokerProtocol, 'tasks.create'>, 'projectId'> & Pick<Task, 'mode'>;

async function start(conversation: Conversation, prompt: Prompt, request: Request, signal: AbortSignal): Promise<Task> {
  const { id, project, choices, editor } = conversation;
  if (modeEdits(request.mode)) await prepareToEdit(conversation, signal);
  signal.throwIfAborted();
  const isFirst = conversation.tasks.length === 0;
  const settings = { projectId: project.id, conversation: id, approval: choices.approval, profile: choices.profile };
  const task = await conversation.sendOwnWords((broker) =>
    broker.call('tasks.create', { ...settings, ...inputsOf(conversation, prompt, null), ...request }),
  );
  conversation.picked.hasNewSettings = false;
  if (isFirst) editor.send({ sessionUpdate: 'session_info_update', title: task.title, updatedAt: task.updatedAt });
  return task;
}

async function rollBack(conversation: Conversation, task: Task, signal: AbortSignal): Promise<void> {
  const broker = await conversation.broker();
  const taskId = task.id;
  const writes = task.applied !== null || task.inPlace;
  const { files, conflicts } = writes
    ? await broker.call('tasks.previewRollback', { taskId })
    : { files: [], conflicts: [] };
  if (conflicts.length > 0) {
    const detail = 'Nothing was written. Settle those files, then try again.';
    throw new ForgeError('PATCH_CONFLICT', `Your later edits conflict with a rollback in ${conflicts.join(', ')}.`, {
      detail,
    });
  }
  const title = writes ? `Undo ${inlineCode(task.title)} in your files?` : `Discard ${inlineCode(task.title)}?`;
  const yes = { name: writes ? 'Roll back' : 'Discard', kind: 'allow_once' } as const;
  const shown = await showFiles(broker, task, files, (file) => file);
  if (!(await confirm(conversation, { title, kind: 'edit', ...shown, yes, no: 'Keep it' }, signal))) return;
  await conversation.catchUp(await broker.call('tasks.rollback', { taskId, seen: task.sequence }));
}

async function carryOut(
  conversation: Conversation,
  prompt: Prompt,
  intent: SlashIntent,
  task: Task | null,
  signal: AbortSignal,
): Promise<Task | void> {
  const { editor, project } = conversation;
  const broker = await conversation.broker();
  if (intent.do === 'refuse') return editor.say(refusals[intent.why]);
  if (intent.do === 'start') {
    const { mode, goal, criteria, untilMet, review } = intent;
    const referencesFrom = mode === 'analyze' ? task?.id : undefined;
    return start(conversation, prompt, { mode, goal, criteria, untilMet, review, referencesFrom }, signal);
  }
  if (intent.do === 'runChecks')
    return conversation.sendOwnWords(() => broker.call('checks.run', { projectId: project.id }));
  if (!task) return editor.say(refusals.needsTask);
  const taskId = task.id;
  switch (intent.do) {
    case 'send': {
      const { text, criteria, untilMet } = intent;
      if (modeEdits(task.mode)) await prepareToEdit(conversation, signal);
      const message = { taskId, text, criteria, untilMet, ...inputsOf(conversation, prompt, task) };
      return conversation.sendOwnWords(() => broker.call('tasks.send', message));
    }
    case 'reviewChange': {
      const review = { patch: await patchAsUpload(broker, task) };
      return start(conversation, prompt, { mode: 'review', goal: intent.goal, review, referencesFrom: taskId }, signal);
    }
    // The plan may have been edited in the window, so it is shown before it is approved.
    case 'approve':
      return task;
    case 'resume':
      return broker.call('tasks.resume', { taskId });
    case 'recheck':
      return broker.call('tasks.recheck', { taskId });
    case 'rollback':
      return rollBack(conversation, task, signal);
    case 'compact':
      editor.say(compactions[(await broker.call('composer.compact', { taskId })).outcome]);
      return void (await conversation.catchUp(task));
    case 'showContext':
      return editor.show(describeContext(await readContext(broker, { taskId })), { keepLines: true });
  }
}

async function takeCommand(conversation: Conversation, prompt: Prompt, signal: AbortSignal): Promise<Task | void> {
  const { tasks, choices, picked } = conversation;
  const slash = parseSlash(prompt.text);
  const task = slash ? subjectOf(tasks, slash) : recipientOf(tasks, choices.mode, picked);
  if (slash) {
    const isUnderWay = task && (isRunning(task.status) || (task.waitingFor && task.waitingFor.kind !== 'limit'));
    if (slash.command === 'run' && !slash.argument && isUnderWay) return task;
    return carryOut(conversation, prompt, intentOf(slash, task), task, signal);
  }
  const { text, attachments, references } = prompt;
  // An answer takes no files. With any, the text goes as a message, which answers as a whole.
  if (task?.waitingFor?.kind === 'answers' && attachments.length + references.length === 0)
    return (await takeAnswer(conversation, task, task.waitingFor, text)) ?? undefined;
  const intent: SlashIntent = task ? { do: 'send', text } : { do: 'start', mode: choices.mode, goal: text };
  const taken = await carryOut(conversation, prompt, intent, task ?? presentTask(tasks), signal);
  picked.hasSwitched = false;
  return taken;
}

export async function takePrompt(conversation: Conversation, prompt: Prompt, signal: AbortSignal): Promise<Outcome> {
  if (prompt.text.toLowerCase() !== '/apply') {
    const task = await takeCommand(conversation, prompt, signal);
    return task ? { task } : null;
  }
  const task = conversation.tasks.findLast(({ actions }) => actions.includes('apply'));
  if (task) return { task, offersChange: true };
  conversation.editor.say('No change waits to be applied.');
  return null;
}
