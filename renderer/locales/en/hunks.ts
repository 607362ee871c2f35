export const hunks = {
  choices: {
    acceptHunk: 'Accept',
    rejectHunk: 'Reject',
    acceptFile: 'Accept file',
    rejectFile: 'Reject file',
    states: {
      toApply: { accepted: 'Accepted', partly: 'Partly accepted', rejected: 'Rejected' },
      applied: { accepted: 'Applied', partly: 'Partly applied', rejected: 'Not applied' },
    },
  },
  hunk: {
    name: 'Hunk {number} of {total}',
    leftOut: { toApply: 'Left out', applied: 'Not applied' },
    rewrite: 'Rewrite…',
  },
  file: {
    modified: 'Modified',
    editedByHand: 'Edited by hand',
    step: 'Plan step {number}: {title}',
    restore: 'Restore this file…',
    restoreTitle: 'Restore this file?',
    restoreEffect:
      'Every edit to it in the task’s worktree is undone, and it leaves the change. Your own folder is not touched, and a checkpoint is saved first.',
    restoreConfirm: 'Restore file',
    testFlags: {
      deleted: { label: 'Test deleted', warning: 'A test seems to be deleted here, so passing checks prove less.' },
      skipped: { label: 'Test skipped', warning: 'A test seems to be skipped here, so passing checks prove less.' },
      weakened: { label: 'Test weakened', warning: 'A test seems to assert less here, so passing checks prove less.' },
    },
  },
  comment: {
    onLine: 'Comment on line {line}',
    onLineHint: 'Ask about this line, or say what should change…',
    rewrite: 'Rewrite this hunk',
    rewriteHint: 'What should be different?',
    send: 'Send to the model',
    cancel: 'Cancel',
  },
  notes: {
    summary: 'Summary',
    finding: 'Review of line {line}',
    headings: { sideEffects: 'Side effects', openProblems: 'Open problems', manualChecks: 'Check by hand' },
    counts: {
      sideEffects: '{count} side effect | {count} side effects',
      openProblems: '{count} open problem | {count} open problems',
      manualChecks: '{count} to check by hand',
    },
  },
  whitespace: {
    ignore: 'Ignore whitespace',
    ignored: 'Whitespace changes are not marked.',
    stillApplied: 'Whitespace changes are unmarked, but applied all the same.',
  },
  reviewKeys: {
    title: 'Keyboard shortcuts',
    hint: 'They work while the focus is in the change column.',
    close: 'Close',
    commands: {
      nextHunk: 'Next hunk',
      previousHunk: 'Previous hunk',
      nextFile: 'Next file',
      previousFile: 'Previous file',
      acceptHunk: 'Accept the hunk',
      rejectHunk: 'Reject the hunk',
      acceptFile: 'Accept the whole file',
      rejectFile: 'Reject the whole file',
      comment: 'Comment on the cursor’s line',
      rewrite: 'Ask for the hunk to be rewritten',
      whitespace: 'Ignore or show whitespace',
      help: 'Show these keys',
    },
  },
};
