import { type CommandKind, needsNetwork, riskOfKind } from '@shared/domain/command-kinds';
import { type Command, formatCommand } from '@shared/domain/command-line';
import { pathPatterns, pathRules } from '@shared/domain/path-rules';
import type { Permit } from '@shared/domain/permit';
import type { Ability } from '@shared/domain/vocabulary';
import type { McpEffect, WebEffect } from '@shared/tools/define';
import { classifyCommand } from './commands/classify';
import { findStarts } from './commands/matching';
import { canShowHiddenFiles, pathOperands } from './commands/operands';
import type { Permissions, ResolvedEffect } from './facts';
import { fileMatcher } from './grant';
import { webPermit } from './web';

/** One effect in the terms that the gate's tables use, beside the permissions that it is judged by. */
export interface Action extends Permissions, ReturnType<typeof pathRules> {
  kind: ResolvedEffect['kind'];
  ability: Ability;
  /** The consent that would cover exactly this. */
  permit: Permit;
  /** The project's paths that it names. */
  paths: string[];
  namesOutsidePath: boolean;
  /** It reads more than it names, in a project that keeps some paths from the model. */
  canShowHiddenFiles?: boolean;
  opensNetwork: boolean;
  commandKind?: CommandKind;
  layers: Command[];
  /** The plan, the task's checks or, for a command, a saved rule names it. */
  isPlanned: boolean;
  /** `hasChanged`: the user has consented to another definition of this tool. */
  mcp?: McpEffect & { hasChanged: boolean };
  onWeb?: WebEffect;
}

type Traits = Pick<Action, 'ability' | 'permit'> & Partial<Action>;

/** With other kinds, one more argument can mean anything, or more files to rewrite. */
const takesMoreArguments: CommandKind[] = ['check', 'build'];

const isNeverRun = (kind: CommandKind): boolean => riskOfKind[kind] === 'critical';
/** Whoever starts a task names its checks, so that name must not turn an install or a push into one. */
const needsOperator = (kind: CommandKind): boolean => riskOfKind[kind] === 'high' && kind !== 'hiddenCommand';

function commandTraits(command: Extract<ResolvedEffect, { kind: 'command' }>, permissions: Permissions): Traits {
  const { grant, checks, access } = permissions;
  const { cwd, args } = command;
  const { kind, layers } = classifyCommand(command);
  const operands = pathOperands(command, { kind, layers });
  // The same words run other code in another folder.
  const atTop = cwd === '.';
  const checkLines = atTop ? checks.map(formatCommand) : [];
  const ruleLines = access.rules.filter((rule) => rule.action === 'command' && (rule.cwd ?? '.') === cwd);
  const known = [...checkLines, ...(atTop ? (grant?.commands ?? []) : []), ...ruleLines.map(({ subject }) => subject)];
  const starts = findStarts(known, command).filter(
    (start) =>
      start.args.length === args.length || (takesMoreArguments.includes(kind) && classifyCommand(start).kind === kind),
  );
  const agreedArguments = Math.max(0, ...starts.map((start) => start.args.length));
  const isCheck = starts.some((start) => checkLines.includes(formatCommand(start)));
  const isExactCheck = checkLines.includes(formatCommand(command));
  const countsAsCheck = isExactCheck && (!isNeverRun(kind) || kind === 'shellString');
  return {
    ability: (isCheck && !needsOperator(kind)) || kind === 'read' ? 'check' : 'command',
    permit: { action: 'command', subject: formatCommand(command), ...(!atTop && { cwd }) },
    paths: operands.flatMap(({ path }) => path ?? []),
    namesOutsidePath: operands.some(({ path, index }) => path === null && index >= agreedArguments),
    canShowHiddenFiles: kind === 'read' && canShowHiddenFiles(layers, pathPatterns(access, permissions.policy)),
    // The user chose the checks, so none asks, and one may use a shell.
    commandKind: countsAsCheck ? 'check' : kind,
    opensNetwork: !isExactCheck && needsNetwork(kind),
    layers,
    isPlanned: starts.length > 0,
  };
}

/** Consent to a lifted restriction names what runs without it, so that it covers no other command. */
function liftPermit(restriction: string, call: ResolvedEffect[]): Permit {
  const command = call.find((effect) => effect.kind === 'command');
  const check = call.find((effect) => effect.kind === 'check');
  return {
    action: 'lift',
    subject: restriction,
    for: command ? formatCommand(command) : check?.check,
    ...(command && command.cwd !== '.' && { cwd: command.cwd }),
  };
}

function mcpTraits(effect: McpEffect, { permits, access }: Permissions): Traits {
  const { name, digest, callId, approval, trustedDigest } = effect;
  const agreed = [...permits, ...access.rules]
    .filter(({ action, subject }) => action === 'mcp' && subject.startsWith(`${name}@`))
    .map(({ subject }) => subject.slice(name.length + 1))
    .concat(trustedDigest ?? []);
  return {
    // A server is not confined, so a call is as much as a command.
    ability: 'command',
    permit: { action: 'mcp', subject: `${name}@${digest}`, ...(approval === 'always' && { for: callId }) },
    mcp: { ...effect, hasChanged: agreed.length > 0 && !agreed.includes(digest) },
  };
}

function traitsOf(effect: ResolvedEffect, call: ResolvedEffect[], permissions: Permissions): Traits {
  switch (effect.kind) {
    case 'command':
      return commandTraits(effect, permissions);
    case 'check': {
      const checks = permissions.checks.filter(({ kind }) => kind === effect.check);
      const each = checks.map((check) =>
        commandTraits({ ...check, kind: 'command', cwd: '.', operands: [] }, permissions),
      );
      return {
        ability: each.some(({ ability }) => ability === 'command') ? 'command' : 'check',
        permit: { action: 'check', subject: effect.check },
        commandKind: each.find(({ commandKind }) => commandKind !== 'check')?.commandKind,
        layers: each.flatMap(({ layers = [] }) => layers),
        isPlanned: true,
      };
    }
    case 'mcp':
      return mcpTraits(effect, permissions);
    case 'fetch':
    case 'search':
      // It needs no plan and no trust, as a read does. The role that it needs is among its own refusals.
      return { ability: 'read', permit: webPermit(effect, permissions), onWeb: effect };
    case 'scripts':
      return { ability: 'check', permit: { action: 'scripts', subject: effect.digest } };
    case 'lift':
      return {
        ability: 'command',
        permit: liftPermit(effect.restriction, call),
        opensNetwork: effect.restriction === 'network',
      };
    case 'variable':
      return { ability: 'check', permit: { action: 'read', subject: effect.name } };
    default:
      return {
        ability: effect.kind === 'read' ? 'read' : 'edit',
        permit: { action: effect.kind, subject: effect.path },
        paths: [effect.path],
        isPlanned: permissions.grant !== null && fileMatcher(permissions.grant)(effect.path),
      };
  }
}

export function actionsOf(effects: ResolvedEffect[], permissions: Permissions): Action[] {
  const common = { ...permissions, ...pathRules(pathPatterns(permissions.access, permissions.policy)) };
  const usual = { paths: [], namesOutsidePath: false, opensNetwork: false, layers: [], isPlanned: false };
  return effects.map((effect) => ({
    ...common,
    ...usual,
    kind: effect.kind,
    ...traitsOf(effect, effects, permissions),
  }));
}
