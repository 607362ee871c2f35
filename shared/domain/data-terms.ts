export const dataParts = ['database', 'tasks', 'worktrees', 'indexes', 'caches', 'audit', 'backups', 'other'] as const;
export type DataPart = (typeof dataParts)[number];

export const archiveKinds = ['export', 'diagnostics'] as const;
export type ArchiveKind = (typeof archiveKinds)[number];

/** Why retention keeps a task that is old enough to go. */
export const keepingReasons = ['unfinished', 'unapplied', 'uncommitted', 'linked'] as const;
export type KeepingReason = (typeof keepingReasons)[number];

/** What must be typed before everything is deleted. */
export const ERASE_WORD = 'DELETE';
