import type { FileChange, GitFile } from '@shared/domain/git';

export const groups = ['conflicted', 'staged', 'unstaged'] as const;
export type Group = (typeof groups)[number];

export interface FileRow {
  /** By place and not by path, so that the focus stays in the list when its file moves to another group. */
  key: string;
  group: Group;
  path: string;
  from?: string;
  change: FileChange;
}

export function groupFiles(files: GitFile[]): Record<Group, FileRow[]> {
  const grouped: Record<Group, FileRow[]> = { conflicted: [], staged: [], unstaged: [] };
  function add(group: Group, { path, from }: GitFile, change: FileChange): void {
    grouped[group].push({
      key: group + grouped[group].length,
      group,
      path,
      from: change === 'renamed' ? from : undefined,
      change,
    });
  }
  for (const file of files) {
    if (file.staged) add('staged', file, file.staged);
    if (file.unstaged) add(file.unstaged === 'conflicted' ? 'conflicted' : 'unstaged', file, file.unstaged);
  }
  return grouped;
}
