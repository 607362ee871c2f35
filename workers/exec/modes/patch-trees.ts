import fs from 'node:fs/promises';
import path from 'node:path';
import { decodeText } from '@shared/domain/attachment-rules';
import { shownPaths } from '@shared/domain/shown-paths';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { parsePatch, type StructuredPatch } from 'diff';
import { withScratchFolder } from '../files/task-folder';
import { captureUserWork } from '../repository/capture';
import { emptyTree, findHead, type Repository } from '../repository/repository';
import { nulTerminated } from '../repository/trees';
import { refusal } from '../tools/workspace';

/** For all files of a patch that does not apply, whose unknown lines are stored as empty ones. */
const MAX_DETACHED_LINES = 2_000_000;

const notADiff = (cause: string): Error =>
  refusal(`The patch ${cause}`, 'Give a unified diff, as "git diff" or "diff -u" writes it.');

/** Undoes what shells and editors do to a patch. Its bytes are otherwise kept, whatever their encoding. */
function tidied(bytes: Buffer): Buffer {
  const hasMark = /^(efbbbf|fffe|feff)/.test(bytes.toString('hex', 0, 3));
  const text = (hasMark ? Buffer.from(decodeText(bytes)) : bytes).toString('latin1');
  // Where only some lines end in CRLF, the CR is part of a file's content.
  const lines = /(?<!\r)\n/.test(text) ? text : text.replaceAll('\r\n', '\n');
  return Buffer.from(lines.endsWith('\n') ? lines : `${lines}\n`, 'latin1');
}

/** The tree that the patch makes of another, or null if it does not apply. Only a throwaway index is written. */
function applied(
  scope: ExecScope,
  repository: Repository,
  tree: string,
  patch: Buffer,
  flags: string[],
): Promise<string | null> {
  return withScratchFolder(scope, async (scratch) => {
    const git = repository.git.withVariables({ GIT_INDEX_FILE: path.join(scratch, 'index') });
    await git.run(['read-tree', tree]);
    const options = { input: patch, accepts: (exitCode: number) => exitCode > 0 };
    if ((await git.run(['apply', '--cached', '--whitespace=nowarn', ...flags], options)).exitCode !== 0) return null;
    return git.text(['write-tree', '--missing-ok']);
  });
}

/** Under its other name, a file that is hidden from tasks would be shown to the reviewer. */
async function refuseUnhiding(
  scope: ExecScope,
  { git, prefix }: Repository,
  patch: Buffer,
  flags: string[],
): Promise<void> {
  const isShown = shownPaths(scope.shown?.paths);
  async function namesAfter(...direction: string[]): Promise<string[]> {
    const options = { input: patch, accepts: (exitCode: number) => exitCode > 0 };
    const { stdout } = await git.run(['apply', '--numstat', '-z', ...flags, ...direction], options);
    const names = [...stdout.toString().matchAll(/[\d-]+\t[\d-]+\t([^\0]+)\0/g)].map(([, name = '']) => name);
    return names.map((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : name));
  }
  const [targets, sources] = await Promise.all([namesAfter(), namesAfter('--reverse')]);
  // In reverse, git also lists the files last to first.
  for (const [index, source] of sources.reverse().entries()) {
    const target = targets[index] ?? source;
    if (source === target || isShown(source) === isShown(target)) continue;
    throw refusal(
      `The patch copies or renames "${source}" to "${target}", and one of them is sensitive or hidden from tasks.`,
      'Take that file out of the patch.',
    );
  }
}

function readFiles(patch: Buffer): StructuredPatch[] {
  try {
    return parsePatch(patch.toString()).filter(({ hunks }) => hunks.length > 0);
  } catch (error) {
    throw notADiff(`is damaged: ${(error as Error).message}`);
  }
}

/** Null for the side of a file that is absent. */
function nameOf(file: StructuredPatch, side: 'old' | 'new'): string | null {
  const given = (name?: string): string[] => (name && name !== '/dev/null' ? [name] : []);
  const [name] = given(file[`${side}FileName`]);
  if (!name) return null;
  const isPrefixed = [...given(file.oldFileName), ...given(file.newFileName)].every((each) => /^[ab]\//.test(each));
  const relative = path.posix.normalize(isPrefixed ? name.slice(2) : name).replace(/^(\.\.\/|\/)+/, '');
  if (/(^|\/)\.git(\/|$)|[\0\\]|^\.*$|\/$/i.test(relative))
    throw notADiff(`names "${name}", which no project file can be.`);
  return relative;
}

/** Each file has the patch's own lines where its hunks say, so that line numbers hold. */
async function detachedTree(
  scope: ExecScope,
  repository: Repository,
  files: StructuredPatch[],
  side: 'old' | 'new',
): Promise<string> {
  const contents = new Map<string, string[]>();
  let lineCount = 0;
  for (const file of files) {
    const name = nameOf(file, side);
    if (name === null) continue;
    const lines = contents.get(name) ?? [];
    contents.set(name, lines);
    for (const hunk of file.hunks) {
      const gap = Math.max(0, hunk[`${side}Start`] - 1 - lines.length);
      if (!((lineCount += gap) <= MAX_DETACHED_LINES)) throw notADiff(`reaches past ${MAX_DETACHED_LINES} lines.`);
      for (let filled = 0; filled < gap; filled++) lines.push('\n');
      const otherSide = side === 'old' ? /^[+\\]/ : /^[-\\]/;
      for (const line of hunk.lines) if (!otherSide.test(line)) lines.push(`${line.slice(1)}\n`);
    }
  }
  if (contents.size === 0) return emptyTree(repository);
  return withScratchFolder(scope, async (scratch) => {
    const git = repository.git.withVariables({ GIT_INDEX_FILE: path.join(scratch, 'index') });
    const copies = [...contents.values()].map((lines, index) => ({ copy: path.join(scratch, String(index)), lines }));
    for (const { copy, lines } of copies) await fs.writeFile(copy, lines.join(''));
    const input = copies.map(({ copy }) => `${copy}\n`).join('');
    const ids = (await git.text(['hash-object', '-w', '--no-filters', '--stdin-paths'], { input })).split('\n');
    const entries = [...contents.keys()].map((name, index) => `100644 ${ids[index]}\t${repository.prefix}${name}`);
    await git.run(['update-index', '--verbose', '-z', '--index-info'], { input: nulTerminated(entries) });
    return git.text(['write-tree']);
  });
}

/** Whole files where the patch is still to be applied, or has been. Otherwise, only what the patch itself holds. */
export async function treesOfPatch(
  scope: ExecScope,
  repository: Repository,
  bytes: Buffer,
): Promise<TreePair & { isDetached: boolean }> {
  const patch = tidied(bytes);
  if (!/^(@@ -\d|diff --git )/m.test(patch.toString('latin1'))) throw notADiff('holds no change.');
  const { prefix } = repository;
  const [head, work] = await Promise.all([findHead(repository), captureUserWork(scope, repository, prefix)]);
  const attempts = [
    ...[...new Set([work.tree, head?.tree ?? work.tree])].map((from) => ({ from, flags: [] })),
    { from: work.tree, flags: ['--reverse'] },
  ];
  // A patch counts its paths from the top of the repository or, like ours, from the project.
  const isFromTop = prefix === '' || patch.includes(` b/${prefix}`) || patch.includes(` a/${prefix}`);
  const placing = isFromTop ? [] : [`--directory=${prefix}`];
  await refuseUnhiding(scope, repository, patch, placing);
  for (const { from, flags } of attempts) {
    const to = await applied(scope, repository, from, patch, [...flags, ...placing]);
    if (to !== null)
      return { ...(flags.length > 0 ? { baseTree: to, tree: from } : { baseTree: from, tree: to }), isDetached: false };
  }
  const files = readFiles(patch);
  if (files.length === 0) throw notADiff('does not apply to this project, and holds no lines to review.');
  const place = isFromTop ? { ...repository, prefix: '' } : repository;
  const [baseTree, tree] = [
    await detachedTree(scope, place, files, 'old'),
    await detachedTree(scope, place, files, 'new'),
  ];
  if (baseTree === tree) throw notADiff('names no file that it changes.');
  return { baseTree, tree, isDetached: true };
}
