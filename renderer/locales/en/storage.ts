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
  setup: {
    label: 'Set-up command',
    hint: 'Runs in each new worktree once you approve the plan, without a shell. For example: npm run generate',
    notTrusted: 'It will not run until you trust this project to run commands.',
    save: 'Save command',
  },
};
