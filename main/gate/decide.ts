import { riskOfKind } from '@shared/domain/command-kinds';
import { isSamePermit, type Permit } from '@shared/domain/permit';
import { type RiskLevel, riskLevels } from '@shared/domain/vocabulary';
import { type Action, actionsOf } from './action';
import type { Decision, Permissions, Question, ResolvedEffect } from './facts';
import { isProtectedFile, mayEditProtectedFile } from './protected-files';
import { findRefusal } from './refusals';
import { isAtAllowedDomain } from './web';

type Outcome = { allow: string } | { ask: Question['why']; risk?: RiskLevel };

const holds = (permits: Permit[], { permit }: Action): boolean => permits.some((held) => isSamePermit(held, permit));
const onlyReads = ({ kind, commandKind }: Action): boolean => kind === 'read' || commandKind === 'read';

function ownRisk({ kind, commandKind, mcp }: Action): RiskLevel {
  if (mcp?.destructive || mcp?.network) return 'high';
  if (commandKind) return riskOfKind[commandKind];
  return kind === 'read' || kind === 'check' ? 'low' : 'medium';
}

/** For an action that is not refused, the first row that holds decides. */
const rows: [holds: (action: Action) => boolean, outcome: Outcome][] = [
  [({ kind }) => kind === 'variable', { allow: 'granted variable' }],
  [(action) => holds(action.permits, action), { allow: 'approved' }],
  [(action) => action.approval !== 'strict' && holds(action.access.rules, action), { allow: 'project rule' }],

  [
    ({ mcp, approval }) => approval !== 'strict' && mcp?.approval === 'never' && mcp.trustedDigest === mcp.digest,
    { allow: 'MCP tool that never asks' },
  ],
  [({ mcp }) => mcp?.hasChanged === true, { ask: 'mcpToolChanged' }],
  [({ kind }) => kind === 'mcp', { ask: 'mcpTool' }],

  [
    ({ onWeb, access, approval }) => !!onWeb && approval !== 'strict' && isAtAllowedDomain(onWeb, access),
    { allow: 'allowed domain' },
  ],
  [({ kind }) => kind === 'fetch', { ask: 'webFetch', risk: 'high' }],
  [({ kind }) => kind === 'search', { ask: 'webSearch', risk: 'high' }],

  [
    ({ kind, paths, isSensitive }) => kind === 'read' && paths.some(isSensitive),
    { ask: 'sensitiveFile', risk: 'high' },
  ],
  [({ kind }) => kind === 'read', { allow: 'read' }],
  [({ kind }) => kind === 'lift', { ask: 'liftRestriction', risk: 'high' }],
  [({ kind }) => kind === 'scripts', { ask: 'changedScript', risk: 'high' }],
  [({ kind }) => kind === 'delete', { ask: 'deletion', risk: 'high' }],
  [({ kind, paths }) => kind === 'write' && paths.some(isProtectedFile), { ask: 'protectedFile', risk: 'high' }],
  [({ commandKind, paths }) => mayEditProtectedFile(commandKind, paths), { ask: 'protectedFile', risk: 'high' }],
  [(action) => ownRisk(action) === 'high', { ask: 'highRiskCommand' }],
  [({ namesOutsidePath }) => namesOutsidePath, { ask: 'outsideWorkspace', risk: 'medium' }],
  [({ approval }) => approval === 'strict', { ask: 'strictMode' }],

  [({ isPlanned }) => isPlanned, { allow: 'planned' }],
  [({ canShowHiddenFiles = false }) => canShowHiddenFiles, { ask: 'unplannedCommand', risk: 'medium' }],
  [onlyReads, { allow: 'read-only command' }],
  [({ approval, commandKind }) => approval === 'auto' && commandKind !== 'unknown', { allow: 'auto mode' }],
  [({ kind }) => kind === 'write', { ask: 'unplannedFile' }],
];

function outcomeOf(action: Action): Outcome {
  return rows.find(([applies]) => applies(action))?.[1] ?? { ask: 'unplannedCommand' };
}

/** The gate. It reads nothing but its arguments, and the strictest verdict among a call's effects wins. */
export function decide(effects: ResolvedEffect[], permissions: Permissions): Decision {
  const actions = actionsOf(effects, permissions);
  const refusal = actions.map(findRefusal).find(Boolean);
  if (refusal) return { verdict: 'deny', ...refusal };

  const outcomes = actions.map((action) => ({ action, ...outcomeOf(action) }));
  const questions = outcomes.flatMap((outcome) =>
    'ask' in outcome ? { why: outcome.ask, risk: outcome.risk ?? ownRisk(outcome.action), ...outcome.action } : [],
  );
  const [gravest] = questions.toSorted((one, other) => riskLevels.indexOf(other.risk) - riskLevels.indexOf(one.risk));
  if (!gravest) {
    const reasons = new Set(outcomes.flatMap((outcome) => ('allow' in outcome ? outcome.allow : [])));
    return { verdict: 'allow', because: [...reasons].join(', ') || 'no effect' };
  }
  const { why, risk, commandKind } = gravest;
  return { verdict: 'ask', why, risk, commandKind, permits: questions.map(({ permit }) => permit) };
}
