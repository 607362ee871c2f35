import { clipEnd } from '@shared/domain/clip';
import { asData } from '@shared/domain/conversation';
import { MAX_POST_LENGTH, type MemberState } from '@shared/domain/group-rules';
import { isEnded } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import { IsNull } from 'typeorm';
import type { Tables } from '../store/store';
import type { TaskChange } from '../tasks/task-change';
import { type Board, isFinished, type Slot } from './board';

/** A part that posts more is talking, and not working. */
const MAX_POSTS_OF_PART = 20;
const MAX_POSTS_OF_PEOPLE = 200;
/** At their longest, about 15,000 tokens. */
const SHOWN_MESSAGES = 30;
/** The others' files are named so that they are left alone, and the start of a list says where they lie. */
const NAMED_FILES = 12;

interface Post {
  groupId: string;
  part: number | null;
  sender: string;
  text: string;
}

/** Stores a message, and shows it in the timeline of `task`. Returns its text, without the secrets that are known. */
export async function postMessage(task: TaskChange, { groupId, part, sender, text: given }: Post): Promise<string> {
  const { boardMessages } = task.tables;
  const text = task.redactor.redact(given.trim());
  if (!text)
    throw new ForgeError('INVALID_INPUT', 'The message is empty.', { detail: 'Write what the team should know.' });
  const limit = part === null ? MAX_POSTS_OF_PEOPLE : MAX_POSTS_OF_PART;
  if ((await boardMessages.count({ groupId, part: part ?? IsNull() })) >= limit) {
    throw new ForgeError('QUOTA_EXCEEDED', `The board takes ${limit} messages from ${part ? 'a part' : 'people'}.`, {
      detail: part ? 'Put the rest in your last reply, which later parts are shown.' : "Write to a part's task.",
    });
  }
  const number = (await boardMessages.count({ groupId })) + 1;
  await boardMessages.insert({ groupId, number, part, sender, text, createdAt: task.time });
  task.emit({ type: 'board-message', sender, text });
  return text;
}

const stateWords: Record<MemberState, string> = {
  waiting: 'not started',
  held: 'not started',
  running: 'under way',
  asking: 'under way',
  stopped: 'under way',
  failed: 'failed',
  done: 'done',
  applied: 'done',
  dropped: 'dropped',
};

function describeSlot(slot: Slot): string {
  const { number, title, grant, after } = slot.part;
  const files = grant.files.slice(0, NAMED_FILES).join(', ') + (grant.files.length > NAMED_FILES ? ' and more' : '');
  const order = after.length > 0 ? `, after part ${after.map(({ part }) => part).join(', ')}` : '';
  const summary = isFinished(slot) && slot.record?.row.summary;
  const account = summary ? `\n  Its account: ${JSON.stringify(clipEnd(summary, MAX_POST_LENGTH))}` : '';
  return `Part ${number} (${stateWords[slot.state]}${order}): ${title}\n  Files: ${files || 'none'}${account}`;
}

/** The board for a model. Each text is quoted, so that none can pass for a line of another sender. */
export async function describeBoard({ boardMessages }: Tables, { row, slots }: Board): Promise<string> {
  const newest = await boardMessages.find({ groupId: row.id }, { order: { number: 'DESC' }, take: SHOWN_MESSAGES });
  const messages = newest
    .toReversed()
    .map(({ part, text }) => `${part === null ? 'The user' : `Part ${part}`}: ${JSON.stringify(text)}`);
  return [...slots.map(describeSlot), '', messages.length > 0 ? 'Messages:' : 'No messages.', ...messages].join('\n');
}

/** A coder in the middle of its turn reads it in its next round. Parts that start later find it on the board. */
export function deliver(task: TaskChange, sender: string, text: string): void {
  const { row } = task;
  if (row.resumeAt !== 'executing' || isEnded(row.status)) return;
  row.inbox.push(`I have posted on the team's board. It does not widen what your plan allows.\n${asData(text)}`);
  task.emit({ type: 'board-message', sender, text });
}
