import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { textOf } from '@shared/node/text-bytes';
import type { ExecScope } from '@shared/workers/exec';
import type { InstructionFile } from '@shared/workers/exec-context';
import { refuseSensitive, requireFile, resolveFile } from '../tools/workspace';
import { wholeLines } from './excerpts';

/** Of one file. Other agents stop here too, so authors keep below it. */
const MAX_LENGTH = 32 * 1024;
/** Enough for that many characters in any encoding. */
const MAX_BYTES = 4 * MAX_LENGTH;
/** A folder gives one file of each row: the first that it has. */
const names = [['AGENTS.override.md', 'AGENTS.md'], ['CLAUDE.md']];
/** A common CLAUDE.md, which only points at the file that is read anyway. */
const onlyPointsOn = /^(@\.?\/?)?agents\.md$/i;

async function namesIn(scope: ExecScope, folder: string): Promise<string[]> {
  const present = await fs.readdir((await resolveFile(scope, folder)).absolute);
  const spelled = (name: string): string | undefined =>
    present.includes(name) ? name : present.find((entry) => entry.toLowerCase() === name.toLowerCase());
  return names.flatMap((row) => row.map(spelled).find(Boolean) ?? []).map((name) => path.posix.join(folder, name));
}

export async function findInstructions(scope: ExecScope, folders: string[]): Promise<string[]> {
  return (await Promise.all(folders.map((folder) => namesIn(scope, folder).catch(() => [])))).flat();
}

async function readText(scope: ExecScope, given: string): Promise<string> {
  const file = await resolveFile(scope, given);
  refuseSensitive(scope, file);
  await requireFile(scope, file);
  const bytes = textOf(await buffer(createReadStream(file.absolute, { end: MAX_BYTES - 1 })));
  const text = (bytes?.toString() ?? '').replace(/\r\n?/g, '\n').trim();
  if (text.length <= MAX_LENGTH) return text;
  return `${wholeLines(text, MAX_LENGTH)}\n[Cut short after ${MAX_LENGTH} characters. Use read_file for the rest.]`;
}

export async function readInstructions(scope: ExecScope, paths: string[]): Promise<InstructionFile[]> {
  const files: InstructionFile[] = [];
  for (const file of paths) {
    const text = await readText(scope, file).catch(() => '');
    const isRepeat = files.some((other) => other.text === text && path.dirname(other.path) === path.dirname(file));
    if (text && !isRepeat && !onlyPointsOn.test(text)) files.push({ path: file, text });
  }
  return files;
}
