export const trust = {
  trust: {
    title: 'How far do you trust {name}?',
    description: 'Choose what tasks may do in this folder. You can change it at any time.',
    neededToEdit: 'This task edits files, and the project is read-only. Allow more to go on; what you typed is kept.',
    level: 'Trust level',
    current: 'Trust: {level}',
    change: 'Change trust',
    report: {
      dangerous: 'Looks dangerous',
      scripts: 'Scripts',
      configuration: 'MCP, tasks and hooks',
      sensitiveFiles: 'Environment and secret files',
      problems: 'Not read',
      truncated: 'The project has more than is listed here.',
      caveat: 'None of this was run. A script can hide what it does.',
    },
    dangers: {
      downloadAndRun: 'Downloads code and runs it',
      privilege: "Asks for an administrator's rights",
      credentials: 'Names your keys or credentials',
      encoded: 'Runs encoded text, which hides what it does',
      system: 'Reaches into the system or your shell',
      runsOnOpen: 'Runs by itself when an editor opens the folder',
      installHook: 'Runs by itself when packages are installed',
      forcePush: "Overwrites a remote's history",
      recursiveDelete: 'Deletes whole folders',
    },
    kinds: {
      mcp: 'MCP servers',
      tasks: 'Tasks',
      hooks: 'Hooks',
      git: 'Programs that git would start',
      build: 'Runs during a build or an install',
    },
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
        hint: 'Also run checks and approved commands. They run in a sandbox where this machine has one, and otherwise with all your rights.',
        confirm: 'Allow edits and commands',
      },
    },
  },
};
