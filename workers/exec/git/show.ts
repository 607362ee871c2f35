import { clipEnd } from '@shared/domain/clip';
import type { CommitDetails, FileChange, GitCommit } from '@shared/domain/git';
import type { GitScope } from '@shared/workers/exec-git';
import type { Repository } from '../repository/repository';
import { openCheckout } from './checkout';
import { describeCommit, MAX_SUBJECT_LENGTH } from './log';
import { PagedLists } from './pages';

type CommitFile = CommitDetails['files'][number];

/** Together they stay within one message, even in Chinese. */
const MAX_BODY_LENGTH = 8000;
const fileLists = new PagedLists<CommitFile>(32 * 1024);
const changes: Record<string, FileChange> = { A: 'added', D: 'deleted', R: 'renamed' };

async function listFiles({ git, prefix }: Repository, { id, parents: [parent] }: GitCommit): Promise<CommitFile[]> {
  const flags = [
    '-r',
    '-z',
    '--root',
    '--no-commit-id',
    '--raw',
    '--numstat',
    '--find-renames',
    `--relative=${prefix}`,
  ];
  const fields = (await git.list(['diff-tree', ...flags, ...(parent ? [parent] : []), id, '--'])).values();
  const next = (): string => fields.next().value ?? '';
  const files: CommitFile[] = [];
  let counted = 0;
  // Every file's raw line comes first, and then, in the same order, every file's line counts.
  for (const field of fields) {
    if (field.startsWith(':')) {
      const change = changes[field.split(' ')[4]?.[0] ?? ''] ?? 'modified';
      const from = change === 'renamed' ? next() : undefined;
      files.push({ path: next(), from, change, additions: null, deletions: null });
      continue;
    }
    const file = files[counted++];
    const [additions, deletions] = field.split('\t');
    if (file?.from !== undefined) for (let name = 0; name < 2; name++) next();
    if (file && additions !== '-') Object.assign(file, { additions: Number(additions), deletions: Number(deletions) });
  }
  return files;
}

export async function showCommit(scope: GitScope, revision: string, cursor?: string): Promise<CommitDetails> {
  const repository = await openCheckout(scope);
  const commit = await describeCommit(repository, revision);
  const [[committer = '', body = ''], { items: files, next }] = await Promise.all([
    repository.git.list(['log', '-z', '--max-count=1', '--no-notes', '--format=%cN%x00%b', commit.id, '--']),
    fileLists.page(commit.id + scope.projectPath, cursor, () => listFiles(repository, commit)),
  ]);
  return {
    ...commit,
    body: clipEnd(body.trim(), MAX_BODY_LENGTH),
    committer: committer === commit.author ? null : clipEnd(committer, MAX_SUBJECT_LENGTH),
    files,
    next,
  };
}
