import { createReadStream } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ToolArgs } from '@shared/tools';
import { type ExecScope, outputArtifact } from '@shared/workers/exec';
import { plainOutput } from '../commands/output';
import { isBinary, SNIFFED_BYTES, statOf } from '../files/entry';
import { readNumberedLines } from './numbered-lines';
import { refusal, refuseSensitive, requireFile, resolveFile } from './workspace';

/** Up to this size, reading on to count the lines takes a few milliseconds. */
const MAX_COUNTED_BYTES = 4 * 1024 * 1024;

export async function readFile(args: ToolArgs<'read_file'>, scope: ExecScope): Promise<string> {
  const file = await resolveFile(scope, args.path);
  refuseSensitive(file);
  const { size } = await requireFile(scope, file);
  const start = await buffer(createReadStream(file.absolute, { end: SNIFFED_BYTES }));
  if (isBinary(start)) {
    const message = `"${file.relative}" (${size} bytes) is binary, or text in UTF-16 or UTF-32.`;
    throw refusal(message, 'Only UTF-8 text can be read and edited. Go on without it, or ask the user to convert it.');
  }
  // A stray CR among other line ends does not end a line, so that the numbers agree with those of a search.
  const lineEnd = start.includes('\r') && !start.includes('\n') ? '\r' : '\n';
  const { startLine, endLine } = args;
  const countsLines = size <= MAX_COUNTED_BYTES;
  const page = await readNumberedLines(file.absolute, { startLine, endLine, lineEnd, countsLines });
  const note = '[\uFFFD may stand for bytes that are not UTF-8. A file with such bytes cannot be edited.]';
  return page.includes('\uFFFD') ? `${page}\n${note}` : page;
}

export async function getCommandOutput(args: ToolArgs<'get_command_output'>, scope: ExecScope): Promise<string> {
  const file = path.join(scope.folders.artifacts, outputArtifact(args.id));
  if (/^[\w-]{1,100}$/.test(args.id) && (await statOf(file))) {
    return readNumberedLines(file, { startLine: args.startLine, clean: plainOutput });
  }
  throw refusal(`No command of this task has the id "${args.id}".`, "Copy the id from the command's result.");
}
