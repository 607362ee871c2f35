export const storage = {
  worktrees: {
    title: 'Worktrees',
    total: '{size} on disk',
    measure: 'Measure again',
    clean: 'Remove free ones and orphans ({size})',
    empty: 'No worktrees',
    emptyHint: 'Each task works in a copy of its project. Finished copies are kept, so the next task starts sooner.',
    lastUsed: 'Last used {age}',
    stranded: 'No task has {path}. Take what you need, then delete it.',
    states: { inUse: 'In use', unapplied: 'Unapplied work', free: 'Free', orphan: 'Orphan' },
  },
  inPlace: {
    label: 'Work in place, without a worktree',
    hint: 'For projects that only build in their own folder. New tasks would edit your own files.',
    title: 'Let tasks edit your own files?',
    warning:
      'Edits reach your own files before you have reviewed them. Each file is saved first, so a rollback can put it back. What you edit while the model runs a command counts as its change, and ignored files that a command writes are not saved.',
    confirm: 'Work in place',
    keep: 'Keep the change',
    interrupted:
      'It has changed no files, and can go on from where it stopped. | Its change to {count} file is in your own folder already. | Its changes to {count} files are in your own folder already.',
    restoreEffect: 'The task’s edits to it are taken out of your own file, and yours stay. This cannot be undone.',
  },
  setup: {
    label: 'Set-up command',
    hint: 'Runs in each new worktree, without a shell: once you approve a plan, before a fix, and when you run the checks. For example: npm run generate',
    notTrusted: 'It will not run until you trust this project to run commands.',
    save: 'Save command',
  },
};
