// Carries out what was typed. Each function returns false where the text should go back into the composer.
import type { BrokerProtocol } from '@shared/api';
import { readContext } from '@shared/api/context-paging';
import { listAllTasks } from '@shared/api/paging';
import { clipEnd } from '@shared/domain/clip';
import { MAX_REFERENCE_LENGTH, type Reference } from '@shared/domain/reference-terms';
import { intentOf, parseSlash, type SlashIntent } from '@shared/domain/slash-commands';
import type { Task } from '@shared/domain/task';
import { modeEdits } from '@shared/domain/vocabulary';
import type { Params } from '@shared/rpc/peer';
import { describePreview, previewOf } from '../commands/rollback';
import { patchAsUpload } from '../drive/patch';
import { localTime, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeStatus } from '../views/task';
import { describeContext } from '../views/task-context';
import { describeHelp, describeRefusal, type OwnCommand, ownCommands } from './command-words';
import { rollBack, showDiff } from './decisions';
import { chooseModel, chooseTrust, ensureModel, ensureTrust } from './set-up';
import type { Workspace } from './workspace';

type Request = Omit<Params<BrokerProtocol, 'tasks.create'>, 'projectId'>;

const MAX_LISTED_TITLE_LENGTH = 40;

function refuse({ screen }: Workspace, why: string): false {
  screen.transcript.answer(yellow(why));
  return false;
}

async function start(workspace: Workspace, request: Request): Promise<boolean> {
  if (!(await ensureModel(workspace))) return false;
  if (modeEdits(request.mode ?? 'execute') && !(await ensureTrust(workspace))) return false;
  const { broker, task, project } = workspace;
  // An answer goes along, as it is what "do that" means.
  const references: Reference[] =
    task?.mode === 'analyze' && task.summary
      ? [{ kind: 'output', title: t`The earlier answer`, text: clipEnd(task.summary, MAX_REFERENCE_LENGTH) }]
      : [];
  const inherited = { approval: task?.approval, profile: task?.profile ?? undefined, references, strictMentions: true };
  await workspace.follow(await broker.call('tasks.create', { projectId: project.id, ...inherited, ...request }));
  return true;
}

async function carryOutInTask(workspace: Workspace, task: Task, intent: SlashIntent): Promise<boolean> {
  const { broker, screen } = workspace;
  const taskId = task.id;
  let moved: Task | null | 'again' = null;
  switch (intent.do) {
    case 'send': {
      const { text, criteria, untilMet } = intent;
      moved = await broker.call('tasks.send', { taskId, text, criteria, untilMet, strictMentions: true });
      break;
    }
    case 'reviewChange': {
      const patch = await patchAsUpload(broker, task);
      return start(workspace, { mode: 'review', goal: intent.goal, referencesFrom: taskId, review: { patch } });
    }
    case 'approve':
      // The plan may be longer than the screen, or have arrived while the command was being typed.
      workspace.askAgain();
      break;
    case 'resume':
    case 'recheck':
      moved = await broker.call(`tasks.${intent.do}`, { taskId });
      break;
    case 'rollback': {
      const preview = await previewOf(broker, task);
      if (task.applied !== null || task.inPlace) screen.transcript.answer(describePreview(preview));
      if (preview.conflicts.length === 0) moved = await rollBack(workspace, task);
      break;
    }
    case 'compact': {
      const { outcome } = await broker.call('composer.compact', { taskId });
      if (outcome === 'queued')
        screen.transcript.answer(t`The earlier steps will be summarised before the next request.`);
      if (outcome === 'nothingToCompact') screen.transcript.answer(t`There is too little to summarise yet.`);
      break;
    }
    default:
      screen.transcript.answer(describeContext(await readContext(broker, { taskId }), { narrow: true }));
  }
  if (moved && moved !== 'again') await workspace.follow(moved);
  return true;
}

async function carryOut(workspace: Workspace, intent: SlashIntent): Promise<boolean> {
  const { broker, task, project } = workspace;
  if (intent.do === 'refuse') return refuse(workspace, describeRefusal(intent.why));
  if (intent.do === 'start') {
    const { mode, goal, criteria, untilMet, review } = intent;
    const referencesFrom = mode === 'analyze' ? task?.id : undefined;
    return start(workspace, { mode, goal, criteria, untilMet, review, referencesFrom });
  }
  if (intent.do === 'runChecks') {
    await workspace.follow(await broker.call('checks.run', { projectId: project.id }));
    return true;
  }
  return task ? carryOutInTask(workspace, task, intent) : refuse(workspace, describeRefusal('needsTask'));
}

async function pickTask(workspace: Workspace): Promise<void> {
  const { broker, screen, project } = workspace;
  const choices = (await listAllTasks(broker, project.id)).map((value) => ({
    value,
    label: clipEnd(value.title, MAX_LISTED_TITLE_LENGTH),
    hint: `${localTime(value.updatedAt).slice(5, 16)}  ${describeStatus(value.status)}`,
  }));
  if (choices.length === 0) return screen.transcript.answer(t`This project has no tasks yet.`);
  const picked = await screen.choose(t`Pick up a task`, choices);
  if (picked) await workspace.follow(picked, { afresh: true });
}

const ownActions: Record<OwnCommand, (workspace: Workspace) => unknown> = {
  async diff(workspace) {
    const task = workspace.task && (await workspace.broker.call('tasks.refresh', { taskId: workspace.task.id }));
    if (!task?.changes.length) return refuse(workspace, t`Nothing has changed.`);
    const moved = await showDiff(workspace, task);
    return moved && moved !== 'again' && workspace.follow(moved);
  },
  tasks: pickTask,
  new: (workspace) => workspace.follow(null, { afresh: true }),
  async cancel(workspace) {
    if (!workspace.task) return refuse(workspace, describeRefusal('needsTask'));
    return workspace.follow(await workspace.broker.call('tasks.cancel', { taskId: workspace.task.id }));
  },
  model: chooseModel,
  trust: chooseTrust,
  help: ({ screen }) => screen.transcript.answer(describeHelp()),
  quit: (workspace) => workspace.quit(),
};

export async function submit(workspace: Workspace, text: string): Promise<boolean> {
  const { task } = workspace;
  const slash = parseSlash(text);
  if (slash) return carryOut(workspace, intentOf(slash, task));
  const [, name, argument] = /^\/([a-z]+)(?:\s+([^]+))?$/i.exec(text) ?? [];
  const own = ownCommands.find((known) => known === name?.toLowerCase());
  if (own && argument) return refuse(workspace, describeRefusal('takesNoText'));
  if (own) {
    await ownActions[own](workspace);
    return true;
  }
  // With more words it may be a request that begins with a folder, such as "/tmp fills up".
  if (name && !argument) return refuse(workspace, t`There is no command /${name}. /help lists them.`);
  return carryOut(
    workspace,
    task?.actions.includes('send') ? { do: 'send', text } : { do: 'start', mode: 'execute', goal: text },
  );
}
