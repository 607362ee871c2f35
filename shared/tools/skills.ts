import Type from 'typebox';
import { agentRoles } from '../domain/vocabulary';
import { defineTool } from './define';

export const skillTools = {
  load_skill: defineTool({
    roles: agentRoles,
    home: 'broker',
    idempotent: true,
    description: 'Read a skill that is listed, or that the request names.',
    parameters: {
      name: Type.String({ minLength: 1, maxLength: 200 }),
      path: Type.Optional(Type.String({ description: "One of the skill's files, to read instead." })),
      startLine: Type.Optional(Type.Integer({ minimum: 1 })),
    },
    // Most skills lie outside the project, so the worker holds each file to its skill and to the path rules.
    effects: () => [{ kind: 'read', path: '.' }],
    subject: ({ name, path }) => (path ? `${name}: ${path}` : name),
  }),
};
