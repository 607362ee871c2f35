import Type, { type Static } from 'typebox';
import { Permit } from './permit';
import { exactly, oneOf } from './schema';
import { sandboxLevels } from './vocabulary';

const list = Type.Array(Type.String({ minLength: 1, maxLength: 500 }), { maxItems: 200 });

/** What a project's tasks may reach. Only the user sets it: a repository's file counts once they import it. */
export const ProjectAccess = exactly({
  sandbox: oneOf(sandboxLevels),
  /** For the level `container`. */
  containerImage: Type.String({ maxLength: 500 }),
  /** With `off`, neither a listed domain nor an approval opens the network. Absent, it is `ask`. */
  network: Type.Optional(oneOf(['ask', 'off'])),
  /** Reachable by every command. A denied domain stays out of reach, also for an approved install. */
  allowedDomains: list,
  deniedDomains: list,
  /** Patterns, as in `path-rules.ts`. An empty list of readable or writable paths means all. */
  readablePaths: list,
  writablePaths: list,
  forbiddenPaths: list,
  /** In addition to the built-in ones. */
  sensitivePaths: list,
  /** Sensitive files that commands may read. */
  grantedFiles: list,
  /** The names of variables that a command gets when it asks for them, and that checks always get. */
  grantedVariables: list,
  rules: Type.Array(Permit, { maxItems: 500 }),
});
export type ProjectAccess = Static<typeof ProjectAccess>;

export const defaultAccess: ProjectAccess = {
  sandbox: 'workspace-write',
  containerImage: '',
  allowedDomains: [],
  deniedDomains: [],
  readablePaths: [],
  writablePaths: [],
  forbiddenPaths: [],
  sensitivePaths: [],
  grantedFiles: [],
  grantedVariables: [],
  rules: [],
};

const MAX_PORT = 65_535;

/** A part of what the sandbox's proxy accepts. It refuses a whole configuration for one wrong entry. */
export function isDomainRule(entry: string): boolean {
  const match = /^(?:localhost|(?:\*\.)?[\w-]+(?:\.[\w-]+)+)(?::([1-9]\d*))?$/i.exec(entry);
  return match !== null && Number(match[1] ?? 1) <= MAX_PORT;
}
