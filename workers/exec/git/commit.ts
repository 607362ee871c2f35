import { clipEnd } from '@shared/domain/clip';
import type { GitFile, MadeCommit } from '@shared/domain/git';
import { shownPaths } from '@shared/domain/shown-paths';
import type { CommitRequest, GitWriteScope, StagedFacts } from '@shared/workers/exec-git';
import { findSkipped, requireIdentity } from '../branches/git-settings';
import type { Repository } from '../repository/repository';
import { nameSome } from '../wording';
import { findCommit, fromProject, openCheckout, openForWriting, readHead, refusal } from './checkout';
import { describeCommit, listCommits } from './log';
import { fitPage } from './pages';
import { scanStatus, stagedOutside, type StatusEntry } from './status';
import { runAsUser } from './user-git';

const SUBJECTS_TO_LEARN_FROM = 20;
/** About 4,000 tokens, which a small model's window holds. */
const MAX_DIFF_LENGTH = 16_000;
const MAX_QUOTED_FILES = 40;

function nothingStaged(): Error {
  return refusal('nothingStaged', 'Nothing is staged.', 'Stage the files that belong in the commit.');
}

export function refuseConflicts(repository: Repository, entries: StatusEntry[]): void {
  const names = entries
    .filter(({ unstaged }) => unstaged === 'conflicted')
    .map(({ path }) => fromProject(repository, path));
  if (names.length > 0)
    throw refusal(
      'conflicts',
      `There are unresolved conflicts in ${nameSome(names)}.`,
      'Edit each file, then stage it.',
    );
}

export async function commit(
  scope: GitWriteScope,
  { message, runsHooks, signsOff }: CommitRequest,
): Promise<MadeCommit> {
  const repository = await openForWriting(scope);
  const [{ operation }, { entries }, outside, configured] = await Promise.all([
    readHead(repository),
    scanStatus(repository, repository.prefix, 'no'),
    stagedOutside(repository),
    findSkipped(repository),
    requireIdentity(repository),
  ]);
  refuseConflicts(repository, entries);
  // A merge is committed whole, even one that changes nothing.
  if (operation !== 'merge') {
    if (outside.length > 0) {
      const cause = `The commit would take in files that are staged outside the project: ${nameSome(outside)}.`;
      throw refusal('stagedOutside', cause, `Unstage them with git, or open ${repository.top} as the project.`);
    }
    if (!entries.some(({ staged }) => staged)) throw nothingStaged();
  }
  const args = ['commit', '--quiet', '--file=-', '--cleanup=whitespace', ...(signsOff ? ['--signoff'] : [])];
  await runAsUser(scope, repository, args, { input: `${message}\n`, skipsHooks: !runsHooks });
  const skipped = configured.filter((step) => !scope.programs || (step === 'hooks' && !runsHooks));
  return { commit: await describeCommit(repository, 'HEAD'), skipped };
}

/** Each file gets a share, so that a lockfile cannot push the source out. */
async function quoteDiff({ git, prefix }: Repository, files: GitFile[]): Promise<string> {
  if (files.length === 0) return '';
  const flags = [
    '--cached',
    '--patch',
    '--unified=2',
    '--find-renames',
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
    '--submodule=short',
  ];
  const paths = files
    .flatMap(({ path, from }) => (from === undefined ? [path] : [from, path]))
    .map((file) => prefix + file);
  // A path also matches what was below it, where a file has replaced a folder.
  const below = paths.map((file) => `:(exclude,glob)${file.replace(/[\\*?[]/g, '\\$&')}/**`);
  const patch = await git
    .withSettings({ 'core.bigFileThreshold': '1m' })
    .withVariables({ GIT_LITERAL_PATHSPECS: '0' })
    .text(['diff', ...flags, `--relative=${prefix}`, '--', ...paths.map((file) => `:(literal)${file}`), ...below]);
  const parts = patch.split(/\n(?=diff --git )/);
  let share = MAX_DIFF_LENGTH;
  while (parts.reduce((sum, { length }) => sum + Math.min(length, share), 0) > MAX_DIFF_LENGTH)
    share = Math.floor(share * 0.9);
  // At a line's end, because half of a secret could no longer be masked.
  return parts
    .map((part) => (part.length <= share ? part : `${part.slice(0, part.lastIndexOf('\n', share) + 1)}…`))
    .join('\n');
}

export async function gatherStagedFacts(scope: GitWriteScope): Promise<StagedFacts> {
  const repository = await openCheckout(scope);
  const [{ entries }, head] = await Promise.all([
    scanStatus(repository, repository.prefix, 'no'),
    findCommit(repository, 'HEAD'),
  ]);
  const files = entries
    .filter(({ staged }) => staged)
    .map(({ path, from, staged }) => ({
      path: fromProject(repository, path),
      from: from && fromProject(repository, from),
      staged,
      unstaged: null,
    }));
  if (files.length === 0) throw nothingStaged();
  const isShown = shownPaths(scope.patterns);
  const shown = files.filter(({ path, from = path }) => isShown(path) && isShown(from));
  const quoted = shown.slice(0, MAX_QUOTED_FILES);
  const recent = head
    ? await listCommits(repository, [`--max-count=${SUBJECTS_TO_LEARN_FROM}`, '--no-merges', head, '--'])
    : [];
  return {
    files: fitPage(files, MAX_DIFF_LENGTH),
    total: files.length,
    diff: await quoteDiff(repository, quoted),
    quoted: quoted.map(({ path }) => path),
    withheld: files.length - shown.length,
    recentSubjects: recent.map(({ subject }) => clipEnd(subject, 100)),
    lastCommitTime: recent[0]?.time ?? null,
  };
}
