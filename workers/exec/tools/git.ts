import fs from 'node:fs/promises';
import path from 'node:path';
import { shownPaths } from '@shared/domain/shown-paths';
import type { ToolArgs } from '@shared/tools';
import type { ExecScope } from '@shared/workers/exec';
import { makePrivateFolder, withScratchFolder } from '../files/task-folder';
import { reviewedTrees } from '../modes/reviewed';
import { diffTrees, type FileDiff } from '../repository/diff';
import { describeDiffs, hideDiffs } from '../repository/patches';
import { findHead, openRepository } from '../repository/repository';
import { captureChange } from '../worktree/snapshot';
import { changeOfCommit } from './past-commit';
import { resolveEntry } from './workspace';

/** Enough to see what is going on, in about 2,000 tokens each. */
const MAX_LISTED_FILES = 200;
const MAX_COMMITS = 20;
/** How far back to look where some commits are hidden. */
const MAX_SEARCHED_COMMITS = 100;
const MAX_SUBJECT_LENGTH = 200;

const NO_REPOSITORY = 'Git does not track this project, so it has no history and no uncommitted changes.';

/** Null where there is nothing to compare with. */
async function currentDiffs(scope: ExecScope): Promise<FileDiff[] | null> {
  const repository = await openRepository(scope);
  if (scope.worktree) return diffTrees(repository, await captureChange(scope, repository));
  const reviewed = await reviewedTrees(scope);
  if (reviewed) return diffTrees(repository, reviewed);
  if (repository.isPrivate) return null;
  // Merely looking adds nothing to the user's repository: new objects go to a store that is thrown away.
  return withScratchFolder(scope, async (objects) => {
    const alternates = path.join(await makePrivateFolder(objects, 'info'), 'alternates');
    await fs.writeFile(alternates, `${path.join(repository.commonDir, 'objects')}\n`);
    const borrowed = { ...repository, git: repository.git.withVariables({ GIT_OBJECT_DIRECTORY: objects }) };
    return diffTrees(borrowed, await captureChange(scope, borrowed));
  });
}

export async function getGitStatus(_args: ToolArgs<'get_git_status'>, scope: ExecScope): Promise<string> {
  const all = await currentDiffs(scope);
  if (!all) return NO_REPOSITORY;
  const { diffs, notes } = hideDiffs(scope, all);
  const lines = diffs
    .slice(0, MAX_LISTED_FILES)
    .map(({ change }) => `${change.operation} ${change.from ? `${change.from} -> ` : ''}${change.path}`);
  if (diffs.length > lines.length) lines.push(`[and ${diffs.length - lines.length} more]`);
  return [...lines, ...notes].join('\n') || 'No changes.';
}

export async function getGitDiff(args: ToolArgs<'get_git_diff'>, scope: ExecScope): Promise<string> {
  const { relative } = await resolveEntry(scope, args.path || '.');
  const past = args.commit ? await changeOfCommit(await openRepository(scope), args.commit) : null;
  const diffs = past?.diffs ?? (await currentDiffs(scope));
  if (!diffs) return NO_REPOSITORY;
  const isAsked = (file?: string): boolean => relative === '.' || `${file ?? ''}/`.startsWith(`${relative}/`);
  const asked = diffs.filter(({ change }) => isAsked(change.path) || isAsked(change.from));
  const notes = past?.notes ?? [];
  return [...notes, ...(asked.length > 0 || notes.length === 0 ? [describeDiffs(scope, asked)] : [])].join('\n');
}

export async function getGitLog(args: ToolArgs<'get_git_log'>, scope: ExecScope): Promise<string> {
  const { relative } = await resolveEntry(scope, args.path || '.');
  const repository = await openRepository(scope);
  if (repository.isPrivate) return NO_REPOSITORY;
  const head = await findHead(repository);
  if (!head) return 'No commits.';
  const within = repository.prefix + (relative === '.' ? '' : relative);
  const { readable = [], forbidden = [], sensitive = [] } = scope.shown?.paths ?? {};
  const hides = readable.length + forbidden.length + sensitive.length > 0;
  const extent = hides
    ? [`--max-count=${MAX_SEARCHED_COMMITS}`, '--name-only', '--no-renames']
    : [`--max-count=${MAX_COMMITS}`];
  // The slash tells a commit from the paths after it, none of which can begin with one.
  const format = `--format=/%h %as %an: %<(${MAX_SUBJECT_LENGTH},trunc)%s`;
  const { stdout } = await repository.git.run([
    'log',
    '-z',
    ...extent,
    format,
    head.commit,
    ...(within ? ['--', within] : []),
  ]);
  const isShown = shownPaths(scope.shown?.paths);
  const commits = stdout
    .toString()
    .split(/(?:^|\0)\//)
    .slice(1)
    .flatMap((entry) => {
      const [line = '', ...files] = entry.split(/\0\n?/).filter(Boolean);
      return files.length === 0 || files.some((file) => isShown(file.slice(repository.prefix.length)))
        ? line.trimEnd()
        : [];
    });
  return commits.slice(0, MAX_COMMITS).join('\n') || 'No commits.';
}
