import { createReadStream } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { resolveWorkspacePath, type WorkspacePath } from '@shared/node/workspace-path';
import type { ToolArgs } from '@shared/tools';
import { type ExecScope, outputArtifact } from '@shared/workers/exec';
import { plainOutput } from '../commands/output';
import { isBinary, SNIFFED_BYTES, statOf } from '../files/entry';
import { reviewedTrees, withCopyFromTree } from '../modes/reviewed';
import { readNumberedLines } from './numbered-lines';
import { outlineSensitiveFile } from './sensitive-outline';
import { isSensitive, refusal, refuseSensitive, requireFile, resolveFile } from './workspace';

/** Up to this size, reading on to count the lines takes a few milliseconds. */
const MAX_COUNTED_BYTES = 4 * 1024 * 1024;

async function readSensitiveFile(scope: ExecScope, named: WorkspacePath): Promise<string> {
  // Most are ignored by git, and so are not in the worktree.
  const file = (await statOf(named.absolute)) ? named : await resolveWorkspacePath(scope.projectPath, named.relative);
  await requireFile(scope, file);
  return outlineSensitiveFile(file);
}

export async function readFile(args: ToolArgs<'read_file'>, scope: ExecScope): Promise<string> {
  const file = await resolveFile(scope, args.path);
  if (scope.shown && isSensitive(scope, file)) return readSensitiveFile(scope, file);
  refuseSensitive(scope, file);
  const reviewed = await reviewedTrees(scope);
  if (!reviewed || reviewed.isDetached) return readPage(args, scope, file, (await requireFile(scope, file)).size);
  return withCopyFromTree(scope, reviewed.tree, file.relative, (absolute, size) =>
    readPage(args, scope, { ...file, absolute }, size),
  );
}

async function readPage(
  args: ToolArgs<'read_file'>,
  scope: ExecScope,
  file: WorkspacePath,
  size: number,
): Promise<string> {
  const start = await buffer(createReadStream(file.absolute, { end: SNIFFED_BYTES }));
  if (isBinary(start)) {
    const message = `"${file.relative}" (${size} bytes) is binary, or text in UTF-16 or UTF-32.`;
    throw refusal(message, 'Only UTF-8 text can be read and edited. Go on without it, or ask the user to convert it.');
  }
  // A stray CR among other line ends does not end a line, so that the numbers agree with those of a search.
  const lineEnd = start.includes('\r') && !start.includes('\n') ? '\r' : '\n';
  const { startLine, endLine } = args;
  const countsLines = size <= MAX_COUNTED_BYTES;
  const maxBytes = scope.shown?.maxReadBytes;
  const page = await readNumberedLines(file.absolute, { startLine, endLine, lineEnd, countsLines, maxBytes });
  const note = '[\uFFFD may stand for bytes that are not UTF-8. A file with such bytes cannot be edited.]';
  return page.includes('\uFFFD') ? `${page}\n${note}` : page;
}

export async function getCommandOutput(args: ToolArgs<'get_command_output'>, scope: ExecScope): Promise<string> {
  const file = path.join(scope.folders.artifacts, outputArtifact(args.id));
  if (/^[\w-]{1,100}$/.test(args.id) && (await statOf(file))) {
    return readNumberedLines(file, {
      startLine: args.startLine,
      clean: plainOutput,
      maxBytes: scope.shown?.maxReadBytes,
    });
  }
  throw refusal(`No command of this task has the id "${args.id}".`, "Copy the id from the command's result.");
}
