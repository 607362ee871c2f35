import Type from 'typebox';
import { MAX_QUERY_LENGTH } from '../domain/search';
import { agentRoles } from '../domain/vocabulary';
import { defineTool, type Effect, ProjectPath } from './define';

const readOnly = { roles: agentRoles, idempotent: true };
const readsProject = (): Effect[] => [{ kind: 'read', path: '.' }];

export const readingTools = {
  list_directory: defineTool({
    ...readOnly,
    home: 'indexer',
    description: 'List the files and folders in a folder, by default the project root. Ignored files are left out.',
    parameters: { path: Type.Optional(Type.String({ description: 'Relative to the project root.' })) },
    effects: ({ path }) => [{ kind: 'read', path: path || '.' }],
  }),
  read_file: defineTool({
    ...readOnly,
    home: 'exec',
    description:
      'Read a text file. Each line comes after its number and a tab, which are not part of the file. ' +
      'A long file is cut short, and the result says where to go on. A file of secrets, such as .env, needs the ' +
      "user's approval, and gives only its names.",
    parameters: {
      path: ProjectPath,
      startLine: Type.Optional(Type.Integer({ minimum: 1, description: 'Counted from 1.' })),
      endLine: Type.Optional(Type.Integer({ minimum: 1, description: 'Included.' })),
    },
    effects: ({ path }) => [{ kind: 'read', path }],
  }),
  search_text: defineTool({
    ...readOnly,
    home: 'indexer',
    description:
      'Find lines in the project that hold some text, as path:line:text. Literal and case-sensitive by default.',
    parameters: {
      query: Type.String({ minLength: 1 }),
      regex: Type.Optional(Type.Boolean({ description: 'Read the query as a regular expression, in ripgrep syntax.' })),
      ignoreCase: Type.Optional(Type.Boolean()),
      glob: Type.Optional(Type.String({ description: 'Only paths that match, such as "*.py" or "src/**".' })),
      contextLines: Type.Optional(
        Type.Integer({ minimum: 0, description: 'Lines to show around each match, up to 10, as path-line-text.' }),
      ),
    },
    effects: readsProject,
    subject: ({ query }) => query,
  }),
  search_symbols: defineTool({
    ...readOnly,
    home: 'indexer',
    description:
      "Find where a class, function, type or constant is defined, by its name or part of it. Given a file's path, " +
      'it lists what that file defines.',
    parameters: { query: Type.String({ minLength: 1, maxLength: MAX_QUERY_LENGTH }) },
    effects: readsProject,
    subject: ({ query }) => query,
  }),
  find_references: defineTool({
    ...readOnly,
    home: 'indexer',
    description: 'Find the lines that hold a name as a whole word. It goes by name, so namesakes are included.',
    parameters: { symbol: Type.String({ minLength: 1 }) },
    effects: readsProject,
    subject: ({ symbol }) => symbol,
  }),
  get_project_summary: defineTool({
    ...readOnly,
    home: 'indexer',
    description: "The project's languages, build tools, checks and top-level files.",
    parameters: {},
    effects: readsProject,
    subject: () => '',
  }),
  get_git_status: defineTool({
    ...readOnly,
    home: 'exec',
    description: "The changed files: the user's uncommitted ones until a plan is approved, this task's own after that.",
    parameters: {},
    effects: readsProject,
    subject: () => '',
  }),
  get_git_diff: defineTool({
    ...readOnly,
    home: 'exec',
    description: 'The diff of the files that get_git_status lists, or of one path among them.',
    parameters: {
      path: Type.Optional(Type.String()),
      commit: Type.Optional(Type.String({ description: 'A hash from get_git_log: its diff instead.' })),
    },
    effects: ({ path }) => [{ kind: 'read', path: path || '.' }],
  }),
  get_git_log: defineTool({
    ...readOnly,
    home: 'exec',
    description: 'The latest commits, of the project or of one path.',
    parameters: { path: Type.Optional(Type.String()) },
    effects: ({ path }) => [{ kind: 'read', path: path || '.' }],
  }),
  get_command_output: defineTool({
    ...readOnly,
    home: 'exec',
    description: 'Read more of the output of an earlier command or check, by the id in its result.',
    parameters: {
      id: Type.String({ minLength: 1 }),
      startLine: Type.Optional(Type.Integer({ minimum: 1, description: 'Counted from 1.' })),
    },
    effects: () => [],
    subject: ({ id }) => id,
  }),
};
