// Turns what the user points at into text, once, when the message is sent. It is then kept like an attachment.
import { findMentions, type Mention, tidyPath } from '@shared/domain/mentions';
import { labelOf, MAX_REFERENCE_LENGTH, MAX_REFERENCES, type Reference } from '@shared/domain/reference-terms';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { requireReadable } from '../context/sources';
import type { Content } from '../modes/attachments';
import { taskScope } from '../search/scope';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { type CallerContext, withoutStop } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { learnSecrets } from '../tasks/secrets';
import { shownScope } from '../tasks/shown';
import { runInWorker } from '../tools/in-worker';
import { readTerminal } from './terminal';

/** A pasted log can be full of `@`. Later ones stay text. */
const MAX_TRIED_MENTIONS = 40;
const MAX_DEFINITIONS = 3;
const SYMBOLS_LOOKED_AT = 20;
/** Leaves room for the line that says where the file goes on. */
const MAX_EXCERPT_LENGTH = MAX_REFERENCE_LENGTH - 1000;

/** Whose files are meant. */
export interface Source {
  context: CallerContext;
  record: TaskRecord;
}

interface Quote {
  text: string;
  files: string[];
}

type Lines = { line: number; endLine: number };

function missing(message: string): ForgeError {
  return new ForgeError('INVALID_INPUT', message, {
    detail: 'Paths count from the root of the project. To keep it as plain text, put it in backticks.',
  });
}

async function quoteFile(
  { context, record }: Source,
  given: string,
  ranges: Lines[],
  maxLength: number,
): Promise<Quote> {
  await requireReadable(context, record, given);
  const wanted = { scope: await shownScope(context, record), path: given, ranges, maxLength };
  const { path, text } = await onceMoreIfWorkerDies(() => context.exec.call('readExcerpt', wanted));
  return { text: `${path}:\n${text}`, files: [path] };
}

async function quoteSymbol(source: Source, name: string): Promise<Quote> {
  const { context, record } = source;
  const scope = await taskScope(context, context.caller, record.row, 'task');
  const found = await onceMoreIfWorkerDies(() =>
    context.supervisor.indexer().call('findSymbols', { scope, query: name, limit: SYMBOLS_LOOKED_AT }),
  );
  const definitions = found
    .filter(({ kind }) => kind !== 'heading' && kind !== 'key')
    .filter((each) => each.name === name || name.replace('::', '.') === `${each.parent}.${each.name}`)
    .slice(0, MAX_DEFINITIONS);
  if (definitions.length === 0) throw missing(`The project defines no symbol "${name}".`);
  const share = Math.floor(MAX_EXCERPT_LENGTH / definitions.length);
  const quotes = await Promise.all(
    definitions.map(({ path, line, endLine }) => quoteFile(source, path, [{ line, endLine }], share)),
  );
  return { text: quotes.map(({ text }) => text).join('\n\n'), files: quotes.flatMap(({ files }) => files) };
}

async function askTool(
  { context, record }: Source,
  name: 'list_directory' | 'get_git_diff',
  path: string,
): Promise<Quote> {
  await requireReadable(context, record, path);
  const text = await onceMoreIfWorkerDies(() => runInWorker(withoutStop(context), record, name, { path }));
  return { text, files: [] };
}

/** A task's change is given as it is on record, because only its own worker may look at its files while it runs. */
async function quoteChanges(source: Source): Promise<Quote> {
  const { context, record } = source;
  const { row, patch } = record;
  if (!row.worktree) return askTool(source, 'get_git_diff', '.');
  const lag = isRunning(row.status) ? ['[The task is at work, so its latest edits may be missing.]'] : [];
  if (!patch) return { text: lag.join(), files: [] };
  const { baseTree, tree } = patch;
  const wanted = {
    scope: await shownScope(context, record),
    baseTree,
    tree,
    partLength: MAX_EXCERPT_LENGTH,
    maxParts: 1,
    part: 0,
  };
  const { text } = await onceMoreIfWorkerDies(() => context.exec.call('describePart', wanted));
  return { text: [...lag, text].join('\n'), files: [] };
}

async function quote(source: Source, reference: Reference): Promise<Quote> {
  switch (reference.kind) {
    case 'file': {
      const { path, line, endLine = line } = reference;
      return quoteFile(source, path, line && endLine ? [{ line, endLine }] : [], MAX_EXCERPT_LENGTH);
    }
    case 'folder':
      return askTool(source, 'list_directory', tidyPath(reference.path));
    case 'symbol':
      return quoteSymbol(source, reference.name);
    case 'changes':
      return quoteChanges(source);
    case 'terminal':
      return { text: await readTerminal(source.context, source.record.row, reference.name), files: [] };
    case 'selection':
      await requireReadable(source.context, source.record, reference.path);
      return { text: reference.text, files: [reference.path] };
    case 'output':
      return { text: reference.text, files: [] };
  }
}

/** After masking, because no mask would know a part of a secret. Of a terminal, the end matters. */
function bounded(text: string, keepsEnd: boolean): string {
  if (text.length <= MAX_REFERENCE_LENGTH) return text;
  if (keepsEnd) return `[Earlier output is left out.]\n${text.slice(-MAX_REFERENCE_LENGTH).toWellFormed()}`;
  return `${text.slice(0, MAX_REFERENCE_LENGTH).toWellFormed()}\n[The rest is left out.]`;
}

async function read(source: Source, reference: Reference): Promise<Content> {
  const { redactor } = source.context.ledger;
  const { text, files } = await quote(source, reference);
  const { kind } = reference;
  const kept = bounded(redactor.redact(text.replaceAll('\r\n', '\n')), kind === 'terminal');
  return {
    kind: 'text',
    name: redactor.redact(labelOf(reference)),
    mediaType: 'text/plain',
    reference: { kind, files },
    data: Buffer.from(kept.trim() ? kept : '[It is empty.]'),
  };
}

/** A word that only looks like a secret's or a hidden file's name, such as `@secrets`, is no reason to refuse a message. */
async function exists({ context, record }: Source, reference: Reference): Promise<boolean> {
  if (!('path' in reference)) return true;
  const wanted = { scope: await shownScope(context, record), path: reference.path };
  return (await onceMoreIfWorkerDies(() => context.exec.call('kindOfEntry', wanted))) === reference.kind;
}

/** Gives the cause where it names a file that cannot be quoted, such as an image. The name alone may be what is meant. */
async function readMention(source: Source, { readings, isCertain }: Mention): Promise<Content | string | null> {
  for (const [index, reading] of readings.entries()) {
    const mustFit = isCertain && index === readings.length - 1;
    if (!(await exists(source, reading))) {
      if (mustFit) throw missing(`There is no ${reading.kind} "${labelOf(reading)}".`);
      continue;
    }
    try {
      return await read(source, reading);
    } catch (error) {
      if (mustFit || !hasCode(error, 'INVALID_INPUT')) throw error;
      if ('path' in reading) return toErrorData(error).message;
    }
  }
  return null;
}

export interface Wording {
  text: string;
  references?: Reference[];
  strictMentions?: boolean;
}

export interface ReadReferences {
  contents: Content[];
  /** Why mentions have stayed text, for the user. */
  unread: string[];
}

/**
 * Each passes the gate as a task's read does. A given one that is refused refuses the message. A mention does so only on
 * request, because a script's text, such as Kotlin's `@file:JvmName`, need not mean one. `room` is what the task still takes.
 */
export async function readReferences(
  source: Source,
  { text, references = [], strictMentions }: Wording,
  room = MAX_REFERENCES,
): Promise<ReadReferences> {
  const mentions = [...new Map(findMentions(text).map((each) => [JSON.stringify(each.readings), each])).values()];
  if (mentions.length + references.length === 0) return { contents: [], unread: [] };
  await learnSecrets(source.context, source.record);
  const contents = new Map<string, Content>();
  const unread: string[] = [];
  const keyOf = ({ name, data }: Content): string => `${name}\n${data.toString()}`;
  for (const reference of references) {
    const content = await read(source, reference);
    contents.set(keyOf(content), content);
  }
  for (const mention of mentions.slice(0, MAX_TRIED_MENTIONS)) {
    const stays = `"${text.slice(mention.start, mention.end)}" stays text.`;
    const content = await readMention(source, mention).catch((error: unknown) => {
      if (strictMentions) throw error;
      return toErrorData(error).message;
    });
    if (typeof content === 'string') unread.push(`${stays} ${content}`);
    if (!content || typeof content === 'string' || contents.has(keyOf(content))) continue;
    if (!strictMentions && contents.size >= Math.min(room, MAX_REFERENCES)) {
      unread.push(`${stays} There is no room for it, or for any later mention.`);
      break;
    }
    if (contents.set(keyOf(content), content).size <= MAX_REFERENCES) continue;
    throw new ForgeError('INVALID_INPUT', `A message takes at most ${MAX_REFERENCES} references.`, {
      detail: 'Name a folder instead, or put pasted text in backticks.',
    });
  }
  return { contents: [...contents.values()], unread };
}
