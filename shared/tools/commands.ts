import Type from 'typebox';
import { oneOf } from '../domain/schema';
import { checkKinds } from '../domain/vocabulary';
import { defineTool, type Effect } from './define';

const runsCommands = { roles: ['coder'], home: 'broker', idempotent: false } as const;

const lift = Type.Optional(
  Type.String({
    pattern: '^(network|write:/.+)$',
    maxLength: 4096,
    description: 'Only after a SANDBOX_DENIED result: the restriction that it names. The user is asked.',
  }),
);

const lifting = (restriction?: string): Effect[] => (restriction ? [{ kind: 'lift', restriction }] : []);

export const commandTools = {
  run_command: defineTool({
    ...runsCommands,
    description:
      'Run one program and wait for it to exit. There is no shell, so no pipes, redirects, globs or variables, ' +
      'and no terminal or input. It runs in a sandbox, which has no network except for installs. ' +
      'A command that the plan does not name waits for the user to approve it.',
    parameters: {
      program: Type.String({ minLength: 1, description: 'The program alone, such as "npm".' }),
      args: Type.Array(Type.String(), { description: 'One string for each argument, such as ["run", "build"].' }),
      cwd: Type.Optional(Type.String({ description: 'A folder relative to the project root.' })),
      timeoutSeconds: Type.Optional(Type.Number({ exclusiveMinimum: 0 })),
      envKeys: Type.Optional(
        Type.Array(Type.String({ minLength: 1, maxLength: 500 }), {
          maxItems: 50,
          description: 'Secret variables that it needs, of those that the user has granted.',
        }),
      ),
      background: Type.Optional(
        Type.Boolean({ description: 'For a server or watcher: returns once it has started, and leaves it running.' }),
      ),
      port: Type.Optional(
        Type.Integer({
          minimum: 1024,
          maximum: 65_535,
          description: 'Where a background server listens. Later commands reach only this port of it, on localhost.',
        }),
      ),
      lift,
    },
    effects: ({ program, args, cwd, envKeys = [], lift }) => [
      { kind: 'command', program, args, cwd: cwd || '.' },
      ...envKeys.map((name): Effect => ({ kind: 'variable', name })),
      ...lifting(lift),
    ],
  }),
  run_check: defineTool({
    ...runsCommands,
    description: "Run the project's checks of one kind now. All checks run anyway when you finish.",
    parameters: { kind: oneOf(checkKinds), lift },
    effects: ({ kind, lift }) => [{ kind: 'check', check: kind }, ...lifting(lift)],
  }),
  stop_process: defineTool({
    ...runsCommands,
    description: 'Stop a background job, by the id in the result that started it.',
    parameters: { id: Type.String({ minLength: 1 }) },
    effects: () => [],
    subject: ({ id }) => id,
  }),
};
