import fs from 'node:fs/promises';
import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import type { GitRef, GitWorktree } from '@shared/domain/git';
import { unlessMissing } from '../files/entry';
import type { Repository } from '../repository/repository';
import { MAX_SUBJECT_LENGTH, timeOf } from './log';

const folders = { branch: 'refs/heads/', remote: 'refs/remotes/', tag: 'refs/tags/' } as const;

/** One row for each ref, with one value for each of `atoms`. */
export async function queryRefs({ git }: Repository, atoms: string[], selection: string[]): Promise<string[][]> {
  const format = atoms.map((atom) => `%(${atom})%00`).join('');
  const output = await git.text(['for-each-ref', `--format=${format}`, ...selection]);
  return output
    ? `${output}\n`
        .split('\0\n')
        .slice(0, -1)
        .map((row) => row.split('\0'))
    : [];
}

export async function listRefs(repository: Repository): Promise<GitRef[]> {
  const atoms = [
    'refname',
    'symref',
    'objectname',
    '*objectname',
    'subject',
    'creatordate:unix',
    'HEAD',
    'upstream:short',
    'upstream:track',
    'worktreepath',
  ];
  const rows = await queryRefs(repository, atoms, ['--sort=-creatordate', ...Object.values(folders)]);
  return Object.entries(folders).flatMap(([kind, folder]) =>
    rows
      .filter(([ref, pointsTo]) => ref?.startsWith(folder) && !pointsTo)
      .map(([ref = '', , object = '', peeled, subject = '', seconds, mark, upstream, track = '', worktree]) => ({
        kind: kind as GitRef['kind'],
        name: ref.slice(folder.length),
        commit: peeled || object,
        subject: clipEnd(subject, MAX_SUBJECT_LENGTH),
        time: timeOf(seconds),
        current: mark === '*',
        upstream: upstream || null,
        ahead: Number(/ahead (\d+)/.exec(track)?.[1] ?? 0),
        behind: Number(/behind (\d+)/.exec(track)?.[1] ?? 0),
        worktree: worktree || null,
      })),
  );
}

export async function listWorktrees({ git, top }: Repository, ownFolder: string): Promise<GitWorktree[]> {
  const own = path.join((await unlessMissing(fs.realpath(ownFolder))) ?? ownFolder, path.sep);
  const blocks = (await git.text(['worktree', 'list', '--porcelain'])).trim().split(/\n\n(?=worktree )/);
  return blocks.flatMap((block) => {
    const field = (name: string): string | null => new RegExp(`^${name}(?: |$)(.*)`, 'm').exec(block)?.[1] ?? null;
    if (field('bare') !== null) return [];
    const folder = path.resolve(field('worktree') ?? '');
    const commit = field('HEAD');
    return {
      path: folder,
      branch: field('branch')?.slice(folders.branch.length) ?? null,
      commit: commit && /[^0]/.test(commit) ? commit : null,
      owner: folder === top ? 'project' : folder.startsWith(own) ? 'forgepilot' : 'user',
      task: null,
      locked: field('locked') !== null,
      missing: field('prunable') !== null,
    };
  });
}
