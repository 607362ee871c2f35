export const checks = {
  checks: {
    title: 'Checks',
    setup: 'Project set-up',
    staleHint: 'The files have changed since this ran, so it says nothing about them now.',
    none: 'No checks',
    noneHint: 'None were found in this project. You can name check commands when you start a task.',
  },
  verdicts: {
    passed: { label: 'All checks passed' },
    failed: {
      label: 'Checks failed',
      warning: 'At least one check fails on this change. You can apply it all the same, and roll it back later.',
    },
    notRun: {
      label: 'Checks not run',
      warning: 'Not every check has run on the present files, so this change is untested. You can roll it back later.',
    },
    unchecked: {
      label: 'No checks to run',
      warning: 'This task has no checks, so nothing has tested the change. You can roll it back later.',
    },
  },
};
