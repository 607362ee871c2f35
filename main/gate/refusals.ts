import { riskOfKind } from '@shared/domain/command-kinds';
import { patternMatcher } from '@shared/domain/path-rules';
import { describeInability } from '@shared/domain/policy';
import type { ErrorCode } from '@shared/errors';
import type { Action } from './action';
import { MAX_COMMAND_LENGTH } from './commands/classify';
import { findForbidding } from './commands/matching';
import type { Refusal } from './facts';
import { isPrivateKey } from './protected-files';
import { findWebRefusal } from './web';

type Row = [code: ErrorCode, cause: (action: Action) => string | false | undefined, detail?: string];

const GO_ON = 'Do not look for another way to do it. Go on without it, and say what you could not do.';

const changes = ({ ability }: Action): boolean => ability === 'edit';
const runs = ({ ability }: Action): boolean => ability === 'check' || ability === 'command';
const isRefusedKind = ({ commandKind }: Action): boolean => !!commandKind && riskOfKind[commandKind] === 'critical';

/** Names the first of the action's paths for which the test holds. */
function anyPath({ paths }: Action, test: (path: string) => boolean, words: string): string | undefined {
  const path = paths.find(test);
  return path && `${path} ${words}`;
}

/** Folders above a readable one can be listed and searched, and workers leave out what may not be seen there. */
function isOnTheWay({ kind, access }: Action, path: string): boolean {
  if (kind !== 'read') return false;
  return path === '.' || access.readablePaths.some((pattern) => pattern.replace(/^\//, '').startsWith(`${path}/`));
}

/** No approval, rule or mode gets past these. */
const rows: Row[] = [
  [
    'TOOL_NOT_ALLOWED',
    ({ policy, userRole, ability }) =>
      !policy.roles[userRole].allow.includes(ability) && describeInability(userRole, ability),
  ],
  ['MCP_TOOL_DENIED', ({ mcp }) => mcp && !mcp.enabled && `The user has not switched ${mcp.name} on.`],
  [
    'MCP_TOOL_DENIED',
    ({ mcp, offline }) =>
      mcp?.network &&
      (offline || !mcp.networkAllowed) &&
      `${mcp.name} uses the network, and ${offline ? 'ForgePilot is in offline mode' : 'the user forbids such tools'}.`,
  ],
  [
    'SENSITIVE_FILE_ACCESS_DENIED',
    (action) => changes(action) && anyPath(action, action.isSensitive, 'may hold secrets, so no task changes it.'),
  ],
  [
    'SENSITIVE_FILE_ACCESS_DENIED',
    (action) =>
      (action.kind === 'read' || action.commandKind === 'read') &&
      anyPath(action, isPrivateKey, 'may be a private key, which no task reads.'),
  ],
  [
    'SENSITIVE_FILE_ACCESS_DENIED',
    (action) =>
      action.commandKind === 'read' &&
      anyPath(action, action.isSensitive, 'may hold secrets, which this command would print.'),
    'If you need the names in it, use read_file, and the user is asked.',
  ],
  [
    'TOOL_NOT_ALLOWED',
    (action) =>
      anyPath(
        action,
        patternMatcher([...action.access.forbiddenPaths, ...action.policy.denyPaths]),
        'is forbidden to tasks.',
      ),
  ],
  [
    'TOOL_NOT_ALLOWED',
    (action) =>
      (action.kind === 'read' || action.commandKind === 'read') &&
      anyPath(
        action,
        (path) => !action.isReadable(path) && !isOnTheWay(action, path),
        'is not among the readable paths.',
      ),
  ],
  [
    'PLAN_NOT_APPROVED',
    ({ ability, grant }) => ability !== 'read' && !grant && 'Nothing is changed or run before a plan is approved.',
    'Submit a plan.',
  ],
  [
    'PROJECT_NOT_TRUSTED',
    (action) => changes(action) && action.trust === 'read-only' && 'The user has not trusted this project for edits.',
  ],
  [
    'PROJECT_NOT_TRUSTED',
    (action) => runs(action) && action.trust !== 'commands' && 'The user has not trusted this project for commands.',
  ],
  [
    'TOOL_NOT_ALLOWED',
    (action) =>
      changes(action) && anyPath(action, (path) => !action.isWritable(path), 'is not among the writable paths.'),
  ],
  [
    'TOOL_NOT_ALLOWED',
    (action) =>
      changes(action) &&
      anyPath(action, patternMatcher(action.grant?.forbiddenFiles ?? []), 'must not change: the user forbade it.'),
  ],
  [
    'COMMAND_NOT_ALLOWED',
    ({ commandKind }) => commandKind === 'shellString' && 'Commands run without a shell.',
    'Give the program alone, and each argument as its own string. Make one call for each command.',
  ],
  [
    'COMMAND_NOT_ALLOWED',
    ({ commandKind }) => commandKind === 'tooLong' && `The command is longer than ${MAX_COMMAND_LENGTH} characters.`,
    'Put the long part in a file.',
  ],
  [
    'COMMAND_NOT_ALLOWED',
    (action) => isRefusedKind(action) && `A task never runs this kind of command (${action.commandKind}).`,
  ],
  [
    'COMMAND_NOT_ALLOWED',
    ({ policy, grant, layers }) => {
      const line = findForbidding([...policy.denyShell, ...(grant?.forbiddenCommands ?? [])], layers);
      return line && `"${line}" is forbidden by ${policy.denyShell.includes(line) ? 'the policy' : 'the user'}.`;
    },
  ],
  [
    'COMMAND_NOT_ALLOWED',
    ({ offline, opensNetwork }) =>
      offline && opensNetwork && 'It needs the network, which offline mode or a setting has closed.',
  ],
  [
    'COMMAND_NOT_ALLOWED',
    ({ kind, permit, access }) =>
      kind === 'variable' &&
      !access.grantedVariables.includes(permit.subject) &&
      `The user has not granted the variable ${permit.subject} to this project.`,
  ],
];

export function findRefusal(action: Action): Refusal | undefined {
  for (const [code, cause, detail = GO_ON] of rows) {
    const message = cause(action);
    if (message) return { code, message, detail };
  }
  return action.onWeb && findWebRefusal(action.onWeb, action);
}
