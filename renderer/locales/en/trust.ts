export const trust = {
  trust: {
    title: 'How far do you trust {name}?',
    description: 'Choose what tasks may do in this folder. You can change it at any time.',
    neededToEdit: 'This task edits files, and the project is read-only. Allow more to go on; what you typed is kept.',
    level: 'Trust level',
    current: 'Trust: {level}',
    change: 'Change trust',
    levels: {
      'read-only': {
        label: 'Read-only',
        hint: 'Analyse, plan and review. Nothing is changed and nothing is run.',
        confirm: 'Keep read-only',
      },
      write: {
        label: 'Edit files',
        hint: 'Also edit in a separate worktree, and apply when you say so. No commands or checks run.',
        confirm: 'Allow edits',
      },
      commands: {
        label: 'Edit and run commands',
        hint: 'Also run checks and approved commands. They run as you, without a sandbox, so choose this only for code you trust.',
        confirm: 'Allow edits and commands',
      },
    },
  },
};
