import Type from 'typebox';
import { oneOf } from '../domain/schema';
import { checkKinds } from '../domain/vocabulary';
import { defineTool } from './define';

const runsCommands = { roles: ['coder'], home: 'broker', idempotent: false } as const;

export const commandTools = {
  run_command: defineTool({
    ...runsCommands,
    description:
      'Run one program and wait for it to exit. There is no shell, so no pipes, redirects, globs or variables, ' +
      'and no terminal or input. A command that the plan does not name waits for the user to approve it.',
    parameters: {
      program: Type.String({ minLength: 1, description: 'The program alone, such as "npm".' }),
      args: Type.Array(Type.String(), { description: 'One string for each argument, such as ["run", "build"].' }),
      cwd: Type.Optional(Type.String({ description: 'A folder relative to the project root.' })),
      timeoutSeconds: Type.Optional(Type.Number({ exclusiveMinimum: 0 })),
    },
    effects: ({ program, args, cwd }) => [{ kind: 'command', program, args, cwd: cwd || '.' }],
  }),
  run_check: defineTool({
    ...runsCommands,
    description: "Run the project's checks of one kind now. All checks run anyway when you finish.",
    parameters: { kind: oneOf(checkKinds) },
    effects: ({ kind }) => [{ kind: 'check', check: kind }],
  }),
};
