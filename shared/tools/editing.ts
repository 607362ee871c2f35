import Type from 'typebox';
import { defineTool, type Effect, ProjectPath } from './define';
import { type FilePatch, parsePatch } from './patch';

const editsFiles = { roles: ['coder'], home: 'exec', idempotent: false } as const;

/** As the tool for each operation alone has them. */
function effectsOf({ from, to }: FilePatch): Effect[] {
  if (from !== null && to === null) return [{ kind: 'delete', path: from, onEntry: true }];
  const paths = [...new Set([from, to])].filter((path) => path !== null);
  return paths.map((path) => ({ kind: 'write', path, ...(paths.length > 1 && { onEntry: true }) }));
}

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
  apply_patch: defineTool({
    ...editsFiles,
    description:
      'Apply a unified diff to one or more files: all of it, or nothing. Start each file with "--- a/PATH" and ' +
      '"+++ b/PATH" (/dev/null to create or delete), and each hunk with "@@". Line numbers are ignored, so give ' +
      'each hunk enough unchanged lines to match in one place only.',
    parameters: { patch: Type.String({ minLength: 1 }) },
    effects: ({ patch }) => parsePatch(patch).flatMap(effectsOf),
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
