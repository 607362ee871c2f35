// A formatter changes a file behind the model's back, and the model may have chosen its next edits already.
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { clipEnd } from '@shared/domain/clip';
import type { ExecScope } from '@shared/workers/exec';
import { structuredPatch } from 'diff';
import { statOf } from '../files/entry';
import { type TaskRecord, taskRecord } from '../files/task-folder';
import type { Edited } from '../tools/edited-text';
import { resolveFile } from '../tools/workspace';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_SHOWN_LENGTH = 6000;
/** Past this many changed lines, comparing takes long and tells the model nothing. */
const MAX_EDIT_DISTANCE = 400;

/** The file as the model believes it to be, for as long as the real one has the digest `actual`. */
interface Belief {
  text: string;
  actual: string;
}

const digestOf = (text: string): string => hash('sha256', text);
const beliefOf = (file: string): TaskRecord<Belief> => taskRecord(`unformatted-${digestOf(file).slice(0, 16)}.json`);

/** Null for what is gone, no text, or too large to follow. */
export async function readEdited(scope: ExecScope, file: string): Promise<string | null> {
  const absolute = (await resolveFile(scope, file).catch(() => null))?.absolute;
  const stats = absolute ? await statOf(absolute) : null;
  if (!absolute || !stats?.isFile() || stats.size > MAX_FILE_BYTES) return null;
  const bytes = await readFile(absolute);
  return isUtf8(bytes) ? bytes.toString() : null;
}

export async function rememberRewrite(scope: ExecScope, file: string, before: string, after: string): Promise<void> {
  const earlier = await beliefOf(file).read(scope);
  const text = earlier?.actual === digestOf(before) ? earlier.text : before;
  await beliefOf(file).write(scope, { text, actual: digestOf(after) });
}

export function describeRewrite(file: string, before: string, after: string | null): string {
  const options = { context: 2, maxEditLength: MAX_EDIT_DISTANCE };
  const hunks = after === null ? undefined : structuredPatch(file, file, before, after, '', '', options)?.hunks;
  if (!hunks) return `A hook has rewritten ${file}. Read it before you edit it again.`;
  const diff = hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]).join('\n');
  return `A hook has changed ${file}, as follows. Base further edits on that.\n${clipEnd(diff, MAX_SHOWN_LENGTH)}`;
}

/** An edit that misses only because of a hook is made on the text from before the hook, which then runs again. */
export async function editDespiteHooks(
  scope: ExecScope,
  file: string,
  present: string,
  edit: (text: string) => Edited,
): Promise<Edited> {
  const record = beliefOf(file);
  const belief = await record.read(scope);
  if (belief?.actual !== digestOf(present)) return edit(present);
  const attempt = (text: string): Edited | null => {
    try {
      return edit(text);
    } catch {
      return null;
    }
  };
  const believed = attempt(belief.text);
  const edited = believed ? (attempt(present) ?? believed) : edit(present);
  if (believed) await record.write(scope, { text: believed.content, actual: digestOf(edited.content) });
  else await record.remove(scope);
  return edited;
}
