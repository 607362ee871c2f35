export const limits = {
  settings: {
    description: 'Changes are saved as you make them, and apply to every project.',
    saved: 'Saved',
    appearance: 'Appearance',
    limits: 'Limits',
    search: 'Search',
    bundled: 'Bundled',
    themes: { system: 'System', light: 'Light', dark: 'Dark' },
    theme: { label: 'Theme', hint: 'Light, dark, or as your system has it.' },
    language: { label: 'Language', hint: 'The language of this window.' },
    maxRounds: {
      label: 'Rounds of tool calls',
      hint: 'A task pauses when its planner, coder or reviewer needs more. Resuming allows as many again.',
    },
    maxRepairs: { label: 'Repair attempts', hint: 'How often failed checks go back to the model.' },
    maxRunningTasks: { label: 'Tasks at once', hint: 'Further tasks wait in a queue.' },
    commandTimeoutSeconds: {
      label: 'Command timeout, in seconds',
      hint: 'A check or command that runs longer is ended.',
    },
    worktreeCapMb: {
      label: 'Disk space for worktrees, in MB',
      hint: 'Above it, free ones are removed, the oldest first. Unapplied work never is. 0 keeps none.',
    },
    ripgrepPath: {
      label: 'Path to ripgrep',
      hint: 'Another rg for searching code. Leave it empty for the bundled one.',
    },
  },
  limits: {
    raise: 'Raise the limit',
    rounds: {
      title: 'Paused at the limit of rounds ({value})',
      hint: 'Nothing is lost. Resume to allow as many again, or raise the limit in Settings.',
    },
    repeatedCalls: {
      title: 'Paused after {value} identical calls in a row',
      hint: 'The model seems stuck. Send it a hint, or resume to let it try again.',
    },
    invalidReplies: {
      title: 'Paused after {value} replies that moved nothing on',
      hint: 'Send a hint or resume. If it keeps happening, choose a model that calls tools reliably.',
    },
  },
};
