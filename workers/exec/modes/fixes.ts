import { isUtf8 } from 'node:buffer';
import { shownPaths } from '@shared/domain/shown-paths';
import { ForgeError } from '@shared/errors';
import { type FilePatch, parsePatch } from '@shared/tools/patch';
import type { ExecScope } from '@shared/workers/exec';
import type { CheckedFix } from '@shared/workers/exec-modes';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { openRepository, type Repository } from '../repository/repository';
import { createdText, patchText } from '../tools/patch-text';
import { refusal, resolveEntry } from '../tools/workspace';
import { readFromTree } from './reviewed';

/** A longer fix is a task of its own. A review travels with its task, so this also keeps tasks small. */
const MAX_FIX_LENGTH = 8000;
const CONTEXT_LINES = 3;

async function rewrite(
  scope: ExecScope,
  repository: Repository,
  tree: string,
  { from, to, hunks }: FilePatch,
): Promise<string> {
  if (to === null || (from !== null && from !== to)) throw refusal('It deletes or renames a file.', '');
  const { relative } = await resolveEntry(scope, to);
  if (!shownPaths(scope.shown?.paths)(relative)) throw refusal(`"${relative}" is sensitive or hidden from tasks.`, '');
  const bytes = await readFromTree(repository, tree, relative);
  if (from === null && bytes) throw refusal(`It creates "${relative}", which is there already.`, '');
  if (from !== null && !(bytes && isUtf8(bytes))) throw refusal(`There is no UTF-8 file "${relative}".`, '');
  const before = bytes?.toString() ?? '';
  const after = bytes ? patchText(relative, before, hunks).content : createdText(hunks);
  if (after === before) throw refusal('It changes nothing.', '');
  const options = { context: CONTEXT_LINES, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    bytes ? `a/${relative}` : '/dev/null',
    `b/${relative}`,
    before,
    after,
    undefined,
    undefined,
    options,
  );
}

export async function checkFixes(
  scope: ExecScope,
  tree: string,
  fixes: { path: string; patch: string }[],
): Promise<CheckedFix[]> {
  const repository = await openRepository(scope);
  async function check({ path, patch }: (typeof fixes)[number]): Promise<string> {
    if (patch.length > MAX_FIX_LENGTH) throw refusal(`It is longer than ${MAX_FIX_LENGTH} characters.`, '');
    // Models often give the hunk alone, since the finding has named the file.
    const namesFile = /^(\+\+\+ |\*\*\* \w+ File:)/m.test(patch);
    const files = parsePatch(namesFile ? patch : `--- a/${path}\n+++ b/${path}\n${patch.replace(/^```.*\n?/gm, '')}`);
    if (new Set(files.map(({ to }) => to)).size < files.length) throw refusal('It names a file twice.', '');
    return (await Promise.all(files.map((file) => rewrite(scope, repository, tree, file)))).join('');
  }
  const checked: CheckedFix[] = [];
  for (const fix of fixes) {
    try {
      checked.push({ patch: await check(fix) });
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      checked.push({ patchProblem: error.message.split('\n', 1)[0] ?? '' });
    }
  }
  return checked;
}
