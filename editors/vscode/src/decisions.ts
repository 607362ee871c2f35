import { l10n, window } from 'vscode';
import { rulesFor } from '@shared/domain/approvals';
import type { Task } from '@shared/domain/task';
import type { Call } from './core/command-line';
import { plain } from './core/plain-text';
import type { Documents } from './documents';
import { type Choice, offer } from './notices';
import type { Project } from './project';
import { askQuestions, askText } from './questions';
import { describeErrorData, describeEvidence, describeStatus } from './words';

/** The command that the user has chosen; undefined if they leave the task as it is. */
type Decision = Call | undefined;

export interface Situation {
  project: Project;
  documents: Documents;
  /** `text` is the command line's account of what the task waits for. */
  task: Task & { text: string };
}

const act = ({ id }: Task, command: string, ...words: string[]): Call => ({ command, operands: [id, ...words] });

/** The broker refuses it if the task has moved on since the user was shown it. */
function asSeen(task: Task, command: string, ...options: string[]): Call {
  return { ...act(task, command), options: [`--seen=${task.sequence}`, ...options] };
}

async function whileShowing(
  { documents, task }: Situation,
  name: string,
  ask: () => Promise<Decision>,
): Promise<Decision> {
  const close = await documents.showText(`${name} ${task.id.slice(0, 8)}`, `${task.title}\n\n${task.text}\n`);
  return ask().finally(close);
}

function rejection(task: Task): Choice<Decision> {
  return [
    l10n.t('Reject…'),
    async () => {
      const message = await askText(l10n.t('What should it do instead? You may leave this empty.'), { optional: true });
      return message === undefined ? undefined : asSeen(task, 'reject', ...(message ? [`--message=${message}`] : []));
    },
  ];
}

function askAboutChange(situation: Situation): Promise<Decision> {
  const { task } = situation;
  const revise = async (): Promise<Decision> => {
    const text = await askText(l10n.t('What should change?'));
    return text === undefined ? undefined : act(task, 'send', text);
  };
  return offer<Decision>(
    `${l10n.t('Apply "{0}" to your files?', task.title)} ${describeEvidence(task)}`,
    [
      task.actions.includes('apply') && [l10n.t('Apply'), () => asSeen(task, 'apply')],
      [l10n.t('Details'), () => whileShowing(situation, l10n.t('Result'), () => askAboutChange(situation))],
      task.actions.includes('send') && [l10n.t('Revise…'), revise],
      task.actions.includes('rollback') && [l10n.t('Discard'), () => confirmDiscard(situation)],
    ],
    task.verdict === 'failed' ? 'Warning' : 'Information',
  );
}

async function confirmDiscard(situation: Situation): Promise<Decision> {
  const { task } = situation;
  const question = l10n.t('Discard the change of "{0}"?', task.title);
  const isSure = await window.showWarningMessage(plain(question), { modal: true }, l10n.t('Discard'));
  return isSure ? rollback(task) : askAboutChange(situation);
}

/** A notification can outlast an apply elsewhere, after which its Discard would take the change out of the files. */
export function rollback(task: Task): Call {
  return asSeen(task, 'rollback', '--yes');
}

export function offerUpdate(task: Task, conflict: string): Promise<Decision> {
  const redo: Choice<Call> = [l10n.t('Redo It on My Files'), () => act(task, 'update')];
  return offer(`${conflict} ${l10n.t('Nothing was written.')}`, [task.actions.includes('update') && redo], 'Warning');
}

export async function decide(situation: Situation): Promise<Decision> {
  const { project, documents, task } = situation;
  const { waitingFor, title } = task;
  const resume: Choice<Call> | false = task.actions.includes('resume') && [l10n.t('Resume'), () => act(task, 'resume')];
  switch (waitingFor?.kind) {
    case 'answers': {
      const answers = await askQuestions(waitingFor.questions);
      return answers && act(task, 'answer', ...answers);
    }
    case 'plan':
      return whileShowing(situation, l10n.t('Plan'), () =>
        offer<Decision>(l10n.t('Approve the plan for "{0}"?', title), [
          task.actions.includes('approve') && [l10n.t('Approve'), () => asSeen(task, 'approve')],
          rejection(task),
        ]),
      );
    case 'tool':
      return whileShowing(situation, l10n.t('Request'), () =>
        offer<Decision>(
          l10n.t('"{0}" asks for permission: {1}', title, `${waitingFor.tool} ${waitingFor.subject}`),
          [
            [l10n.t('Allow Once'), () => asSeen(task, 'approve')],
            rulesFor(waitingFor).length > 0 && [
              l10n.t('Allow for This Task'),
              () => asSeen(task, 'approve', '--scope=task'),
            ],
            rejection(task),
          ],
          'Warning',
        ),
      );
    case 'patch':
      if (task.changes.length > 0) await documents.showDiff(project, task);
      return askAboutChange(situation);
    case 'limit':
      return offer(`${title}: ${task.text}`, [resume], 'Warning');
    case undefined:
      if (task.error) return offer(`${title}: ${describeErrorData(task.error)}`, [resume], 'Error');
      return offer(`${title}: ${describeStatus(task.status)}`, [resume]);
  }
}
