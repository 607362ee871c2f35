import type { FileChange, GitFile, GitStatus, MessageDraft } from '@shared/domain/git';
import type { ActionKind, CommitList, GitOutcome, GitPreview, KeptWork, NameList } from '@shared/domain/git-actions';
import { isLoss, losesAnything } from '@shared/domain/git-losses';
import {
  bold,
  count,
  cyan,
  dim,
  green,
  indent,
  lines,
  localTime,
  oneLine,
  paragraphs,
  red,
  table,
  yellow,
} from '../terminal/text';
import { asArgument } from './next-steps';

const headlines: Record<ActionKind, (preview: GitPreview) => string> = {
  push: ({ name, target }) => `Push ${name} to ${target}`,
  forcePush: ({ name, target }) => `Replace ${target} with ${name}`,
  reset: ({ name, target }) => `Reset ${name} and its files to ${target}`,
  rebase: ({ name, target }) => `Rebase ${name} onto ${target}`,
  clean: () => 'Delete untracked files',
  discard: () => 'Discard unstaged changes',
  deleteBranch: ({ name }) => `Delete the branch ${name}`,
  deleteTag: ({ name }) => `Delete the tag ${name}`,
  setRemote: ({ name, target }) => `Point the remote ${name} at ${target}`,
  removeRemote: ({ name }) => `Remove the remote ${name}`,
  abort: ({ target }) => `Abort the ${target}`,
  restore: ({ name }) => (name ? `Restore it as ${name}` : 'Restore the kept files'),
  forget: () => 'Let go of the kept copy, for good',
};

const listTitles: Record<CommitList['kind'] | NameList['kind'], string> = {
  dropped: 'Commits that would be lost',
  rewritten: 'Commits that are replaced by copies',
  published: 'Of these, pushed already, so that the next push must be forced',
  sent: 'Commits that are sent, and cannot be called back',
  gained: 'Commits that it gains',
  overwritten: 'Files whose uncommitted changes would be lost',
  deleted: 'Files that would be deleted',
  spared: 'Left alone, as sensitive, too large or another repository',
  inDropped: 'Files that the lost commits change',
  inSent: 'Files that the sent commits change',
  sensitive: 'Sensitive files in the sent commits',
  restored: 'Files that are written',
  orphaned: 'Branches that lose their upstream',
};

const letters: Record<FileChange, string> = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
  untracked: '?',
  conflicted: 'U',
};
export const short = (id: string): string => id.slice(0, 7);

function describeList({ kind, total }: CommitList | NameList, rows: string[]): string {
  const more = total > rows.length && dim(`and ${total - rows.length} more`);
  return lines((isLoss(kind) ? red : bold)(`${listTitles[kind]} (${total}):`), indent(lines(...rows, more)));
}

export const headline = (kind: ActionKind, preview: GitPreview): string => oneLine(headlines[kind](preview));

export function describePreview(kind: ActionKind, preview: GitPreview): string {
  const { commits, names, sendsTo, formerUrl, keeps } = preview;
  return paragraphs(
    lines(
      bold(`${headline(kind, preview)}.`),
      ...sendsTo.map(({ url }) => `It goes to ${oneLine(url)}, as last fetched.`),
      formerUrl !== null && red(`Its present address would be lost: ${oneLine(formerUrl)}`),
    ),
    ...commits.map((list) =>
      describeList(
        list,
        list.commits.map(({ id, subject, author }) => `${cyan(short(id))} ${subject} ${dim(author)}`),
      ),
    ),
    ...names.map((list) => describeList(list, list.names.map(oneLine))),
    lines(
      !losesAnything(preview) && 'No commit or file would be lost.',
      keeps && 'A copy is kept first. "forgepilot git kept" lists it.',
    ),
  );
}

const describeKeptThing = ({ kind, name }: KeptWork): string =>
  ({
    files: 'files',
    staged: 'staged files',
    branch: `branch ${name}`,
    remote: `remote branch ${name}`,
    tag: `tag ${name}`,
  })[kind];

export function describeOutcome(done: string, { kept, stopped }: GitOutcome): string {
  return lines(
    stopped
      ? yellow(
          'It stopped at a conflict. Resolve and stage the files, then run "forgepilot git continue", or "forgepilot git abort".',
        )
      : done,
    ...kept.map((one) => `To get the ${describeKeptThing(one)} back: forgepilot git restore ${asArgument(one.id)}`),
  );
}

export function describeKept(kept: KeptWork[]): string {
  if (kept.length === 0) return 'Nothing is kept. What a reset, clean, rebase or deletion takes away appears here.';
  return table(
    kept.map((one) => [cyan(one.id), localTime(one.time), describeKeptThing(one), dim(oneLine(one.subject))]),
  );
}

function describeBranch({ state, branch, commit, upstream, upstreamGone, ahead, behind }: GitStatus): string {
  if (branch === null) return `On no branch, at ${short(commit ?? '')}.`;
  const standing = upstreamGone
    ? `${upstream} is gone`
    : upstream && `${ahead} ahead of and ${behind} behind ${upstream}`;
  return `On ${[bold(branch), state === 'unborn' ? 'which has no commit yet' : standing].filter(Boolean).join(', ')}.`;
}

export function describeGitStatus(status: GitStatus): string {
  if (status.state === 'none') return 'The project is not in a git repository.';
  const { operation, files, counts } = status;
  const row = ({ path, from, staged, unstaged }: GitFile): string =>
    `${green(staged ? letters[staged] : ' ')}${red(unstaged ? letters[unstaged] : ' ')} ${oneLine(from ? `${from} → ${path}` : path)}`;
  return paragraphs(
    lines(
      describeBranch(status),
      operation && yellow(`A ${operation} is under way.`),
      counts.stagedOutside > 0 && yellow(`Staged outside the project: ${count(counts.stagedOutside, 'file')}.`),
    ),
    files.map(row).join('\n') || 'No uncommitted changes.',
  );
}

export function describeDraftSource({ source, model, withheld, problem }: MessageDraft): string {
  const sources = {
    task: 'Drafted from the applied task.',
    files: "Drafted from the files' names.",
    model: `Drafted by ${model}.`,
  };
  return lines(
    sources[source],
    withheld > 0 && `It was not shown ${count(withheld, 'sensitive or hidden file')}.`,
    problem && yellow(`The model wrote none: ${problem.message}`),
  );
}
