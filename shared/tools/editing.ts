import Type from 'typebox';
import { defineTool, ProjectPath } from './define';

const editsFiles = { roles: ['coder'], home: 'exec', idempotent: false } as const;

export const editingTools = {
  create_file: defineTool({
    ...editsFiles,
    description: 'Create a file, and any missing folders. It fails if the file exists: use edit_file for that.',
    parameters: { path: ProjectPath, content: Type.String() },
    effects: ({ path }) => [{ kind: 'write', path }],
  }),
  edit_file: defineTool({
    ...editsFiles,
    description:
      'Replace text in a file. Copy oldText exactly from the file, without line numbers, and with enough ' +
      'around it to match in one place only.',
    parameters: {
      path: ProjectPath,
      oldText: Type.String({ minLength: 1 }),
      newText: Type.String({ description: 'Written literally.' }),
      replaceAll: Type.Optional(Type.Boolean({ description: 'Replace every match.' })),
    },
    effects: ({ path }) => [{ kind: 'write', path }],
  }),
  delete_file: defineTool({
    ...editsFiles,
    description: 'Delete one file.',
    parameters: { path: ProjectPath },
    effects: ({ path }) => [{ kind: 'delete', path, onEntry: true }],
  }),
  rename_file: defineTool({
    ...editsFiles,
    description: 'Move one file to a path that is free.',
    parameters: { from: ProjectPath, to: ProjectPath },
    effects: ({ from, to }) => [
      { kind: 'write', path: from, onEntry: true },
      { kind: 'write', path: to, onEntry: true },
    ],
    subject: ({ from, to }) => `${from} → ${to}`,
  }),
  restore_file: defineTool({
    ...editsFiles,
    description: 'Undo all changes of this task to one file.',
    parameters: { path: ProjectPath },
    effects: ({ path }) => [{ kind: 'write', path, onEntry: true }],
  }),
};
