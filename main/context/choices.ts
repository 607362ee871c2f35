// What the user decides about a task's context. It is stored at once, and joins a conversation before its next request.
import {
  type ContextChoices,
  type ContextItem,
  type ItemChoice,
  MAX_ITEM_SUMMARY_LENGTH,
  noChoices,
} from '@shared/domain/context';
import type { Part } from '@shared/domain/conversation';
import { ForgeError } from '@shared/errors';
import type { ItemLookUp } from '@shared/workers/agent-context';
import type { CallerContext } from '../tasks/context';
import { learnSecrets } from '../tasks/secrets';
import { maskPart } from '../tasks/task-change';
import { askAbout, type Conversation, findConversation } from './inspection';
import { readPick } from './sources';
import { summarise } from './summary';

/** All of them travel in one entry of the conversation. */
const MAX_CHOICES_BYTES = 48 * 1024;
const MAX_ADDED_FILES = 20;
/** Of an item that is summarised. It is what one request to the summariser carries. */
const MAX_MATERIAL_LENGTH = 60_000;
/** A summary gets a fifth of the item's length, and no less than this. */
const MIN_SUMMARY_LENGTH = 200;

export interface ItemPlace {
  thread?: string;
  id: string;
}

async function requireConversation(context: CallerContext, thread?: string): Promise<Conversation> {
  const conversation = await findConversation(context, thread);
  if (conversation) return conversation;
  throw new ForgeError('INVALID_TASK_STATE', 'The task has not asked a model yet.', {
    detail: 'Try again once it has begun.',
    recoverable: true,
  });
}

function lookUp(
  context: CallerContext,
  { thread, outlook }: Conversation,
  id: string,
  offset = 0,
): Promise<ItemLookUp> {
  return askAbout(context, thread, outlook.entries, (agent) => agent.call('readItem', { ...outlook, id, offset }));
}

export async function findItem(
  context: CallerContext,
  { thread, id }: ItemPlace,
  offset = 0,
): Promise<ItemLookUp & { found: NonNullable<ItemLookUp['found']> }> {
  const { found, ...rest } = await lookUp(context, await requireConversation(context, thread), id, offset);
  if (found) return { found, ...rest };
  throw new ForgeError('INVALID_INPUT', `The context has no item "${id}".`, {
    detail: '"forgepilot task-context" lists them. A compaction takes old results out of it.',
  });
}

/** `inherited` are those of the conversation, which a follow-up has before it has any of its own. */
async function save(
  context: CallerContext,
  inherited: ContextChoices,
  change: (choices: ContextChoices) => Partial<ContextChoices>,
  added?: Part,
): Promise<void> {
  const { id: taskId, tenant } = context.ref;
  await context.store.transact(tenant, async ({ contextChoices, contextFiles }) => {
    const before = (await contextChoices.first({ taskId })) ?? inherited;
    const revision = Math.max(Date.now(), before.revision + 1);
    const choices = { ...before, ...change(before), revision, taskId };
    if (Buffer.byteLength(JSON.stringify(choices)) > MAX_CHOICES_BYTES) {
      throw new ForgeError(
        'QUOTA_EXCEEDED',
        `A task's choices of context hold at most ${MAX_CHOICES_BYTES / 1024} KB.`,
        {
          detail: 'Reset an item that has a summary.',
        },
      );
    }
    await contextChoices.delete({ taskId });
    await contextChoices.insert(choices);
    if (!added) return;
    await contextFiles.delete({ taskId, path: added.id });
    if ((await contextFiles.count({ taskId })) >= MAX_ADDED_FILES)
      throw new ForgeError('QUOTA_EXCEEDED', `A task takes at most ${MAX_ADDED_FILES} added files.`, {
        detail: 'Name the file in a message, and the model will read it.',
      });
    await contextFiles.insert({ taskId, path: added.id, revision, part: added });
  });
}

function withChoice(id: string, choice: ItemChoice | null): (choices: ContextChoices) => Partial<ContextChoices> {
  return ({ items }) => ({
    items: [...items.filter((item) => item.id !== id), ...(choice ? [{ id, ...choice }] : [])],
  });
}

function requireRoom({ title, wholeTokens }: ContextItem, room: number): void {
  if (wholeTokens <= room) return;
  const message = `"${title}" takes about ${wholeTokens} tokens, and there is room to pin ${Math.max(room, 0)}.`;
  throw new ForgeError('MODEL_CONTEXT_OVERFLOW', message, {
    detail: 'Unpin something else, raise the cap, or use a model with a larger window.',
  });
}

async function writeSummary(context: CallerContext, place: ItemPlace): Promise<string> {
  let text = '';
  for (let next: number | null = 0; next !== null && text.length < MAX_MATERIAL_LENGTH;) {
    const { found } = await findItem(context, place, next);
    [text, next] = [text + found.text, found.next];
  }
  const maxLength = Math.min(Math.max(Math.floor(text.length / 5), MIN_SUMMARY_LENGTH), MAX_ITEM_SUMMARY_LENGTH);
  return summarise(context, { what: 'this part of what a coding agent has been shown', text, maxLength });
}

export async function choose(
  context: CallerContext,
  { choice, text, ...place }: ItemPlace & { choice: 'pin' | 'remove' | 'summarise' | 'reset'; text?: string },
): Promise<ContextItem> {
  const { found, choices, roomForPins } = await findItem(context, place);
  if (found.item.fixed) {
    throw new ForgeError('INVALID_INPUT', `"${found.item.title}" is always sent as it is.`, {
      detail: "The user's words, the task's facts and the model's own replies cannot be changed.",
    });
  }
  let decided: ItemChoice | null = null;
  if (choice === 'pin') requireRoom(found.item, roomForPins);
  if (choice === 'pin' || choice === 'remove') decided = { choice: choice === 'pin' ? 'pinned' : 'removed' };
  if (choice === 'summarise') {
    await learnSecrets(context, await context.ledger.read(context.ref));
    const own = text?.trim() && context.ledger.redactor.redact(text.trim());
    decided = { choice: 'summarised', summary: own || (await writeSummary(context, place)) };
  }
  await save(context, choices, withChoice(place.id, decided));
  // A running task may have compacted it away meanwhile.
  const after = await lookUp(context, await requireConversation(context, place.thread), place.id);
  return (after.found ?? found).item;
}

export async function addFile(context: CallerContext, path: string, thread?: string): Promise<ContextItem> {
  const conversation = await requireConversation(context, thread);
  const record = await context.ledger.read(context.ref);
  await learnSecrets(context, record);
  const read = await readPick(context, record, { path, source: 'reference', reason: 'The user added it', ranges: [] });
  const part = maskPart(read, context.ledger.redactor);
  const { pending } = conversation.outlook;
  const added = [...pending.added, { revision: Number.MAX_SAFE_INTEGER, part }];
  const tried = { ...conversation.outlook, pending: { ...pending, added } };
  const { found, choices, roomForPins } = await lookUp(context, { ...conversation, outlook: tried }, part.id);
  if (found) requireRoom(found.item, roomForPins);
  await save(context, choices, withChoice(part.id, { choice: 'pinned' }), part);
  return (await findItem(context, { thread, id: part.id })).found.item;
}

export async function setCap(context: CallerContext, cap: number | null): Promise<void> {
  const conversation = await findConversation(context);
  await save(context, conversation ? (await lookUp(context, conversation, '')).choices : noChoices, () => ({ cap }));
}
