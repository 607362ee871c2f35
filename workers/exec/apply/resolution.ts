import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { Resolution } from '@shared/domain/changes';
import { ForgeError } from '@shared/errors';
import type { Entry } from '../files/entry';
import { restoreLineEnds, withLf } from '../files/line-ends';
import { isText, mergeMode } from './merge';
import { readPlace } from './place';
import type { Step } from './step';

const BYTE_ORDER_MARK = '\uFEFF';
const NEW_FILE_MODE = 0o644;

/** The user's side of a conflict. It is `blocked` where no one file is: by a folder, or by files at both ends of a rename. */
export type Opponent = { path: string; entry: Entry | null } | 'blocked';

export async function findOpponent(root: string, { from, to }: Step): Promise<Opponent> {
  const [present, occupant] = [await readPlace(root, from), from === to ? null : await readPlace(root, to)];
  if (present === 'blocked' || occupant === 'blocked' || (present && occupant)) return 'blocked';
  return present ? { path: from, entry: present } : { path: to, entry: occupant };
}

export function hashOf(opponent: Opponent): string {
  if (opponent === 'blocked') return opponent;
  const { path, entry } = opponent;
  return createHash('sha256')
    .update(`${path}\0${entry?.kind}\0`)
    .update(entry?.bytes ?? '')
    .digest('hex');
}

export function isEditable(entry: Entry): boolean {
  return isText(entry) && isUtf8(entry.bytes);
}

export function plainText(text: string): string {
  return withLf(text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text);
}

/** Editors normalise line ends and drop the mark, and neither is what the user meant to change. */
function inStyleOf(model: Entry | null, text: string, file: string): Entry {
  if (model && !isEditable(model)) {
    throw new ForgeError('INVALID_INPUT', `${file} is not UTF-8 text, so it cannot be resolved by editing.`, {
      detail: "Take the task's version, or leave the file out.",
    });
  }
  const original = model?.bytes.toString() ?? '';
  const mark = original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const content = mark + restoreLineEnds(original.slice(mark.length), plainText(text), '\n');
  return { kind: 'file', bytes: Buffer.from(content), mode: model?.mode ?? NEW_FILE_MODE };
}

/** The step that the user decided on, if their file is still the one that they looked at. Null if it changes nothing. */
export async function resolve(
  root: string,
  step: Step,
  { currentHash, text }: Resolution,
): Promise<Step | null | 'conflict'> {
  const opponent = await findOpponent(root, step);
  if (opponent === 'blocked' || hashOf(opponent) !== currentHash) return 'conflict';
  const { path: from, entry: present } = opponent;
  const { to, before, after: proposed } = step;
  const chosen = text === undefined ? proposed : inStyleOf(present ?? proposed, text, to);
  if (!chosen) return present && { from, to: from, before: present, after: null };
  const mode = present && proposed ? mergeMode(present, before ?? proposed, proposed) : chosen.mode;
  return { from, to, before: present, after: { ...chosen, mode } };
}
