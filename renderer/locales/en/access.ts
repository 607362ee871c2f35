export const access = {
  access: {
    title: 'Access',
    description: "What its tasks may reach. Only you set this, never the project's files.",
    sandbox: 'Sandbox',
    levels: {
      'read-only': {
        label: 'Read-only',
        hint: 'Commands cannot write to the worktree, so most builds fail. No network.',
      },
      'workspace-write': {
        label: 'Write in the worktree (default)',
        hint: 'Commands write only to the worktree and to private temporary folders. No credentials and no network.',
      },
      container: { label: 'Container', hint: 'Commands run in an image of your choice, under Docker or Podman.' },
      'full-access': { label: 'Full access', hint: 'No sandbox. Commands run as you.' },
    },
    fullAccessWarning:
      'Every command, and every test that the model writes, could read and change all your files and credentials, and send them anywhere. The lists below would no longer bind commands.',
    image: 'Image',
    imageHint: "One that has the project's tools, such as node:24.",
    useLevel: 'Use this level',
    add: 'Add',
    remove: 'Remove {entry}',
    rules: {
      title: 'Saved rules',
      reach:
        'A rule holds in every task of this project, except in strict mode. A test or build command may also get further arguments.',
      remove: 'Remove',
      none: 'No saved rules',
      noneHint: 'When a task asks, you can allow the action as a project rule.',
    },
    sections: {
      network: { title: 'Network', hint: 'Write example.com, *.example.com or example.com:443.' },
      paths: { title: 'Paths', hint: 'Patterns as in .gitignore, relative to the project: docs/ or *.sql' },
      secrets: { title: 'Secrets', hint: 'Files such as .env and private keys are sensitive already.' },
    },
    lists: {
      allowedDomains: {
        label: 'Allowed domains',
        hint: 'Every command can reach them, and web_fetch reads them unasked.',
      },
      deniedDomains: { label: 'Denied domains', hint: 'Out of reach, also for an install that you allow.' },
      readablePaths: { label: 'Readable paths', hint: 'The model reads only these. With none, it reads all.' },
      writablePaths: { label: 'Writable paths', hint: 'The model edits only these. With none, it may edit all.' },
      forbiddenPaths: { label: 'Forbidden paths', hint: 'Neither read nor edited, whatever you approve.' },
      sensitivePaths: { label: 'More sensitive files', hint: 'Hidden from the model and from commands.' },
      grantedFiles: { label: 'Granted files', hint: 'Sensitive files that commands may read.' },
      grantedVariables: {
        label: 'Granted variables',
        hint: 'Names from your environment, for the checks and for commands that ask.',
      },
    },
  },
};
