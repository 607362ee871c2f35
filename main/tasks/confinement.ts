import type { ProjectAccess } from '@shared/domain/access';
import type { Caller } from '@shared/domain/caller';
import { needsNetwork } from '@shared/domain/command-kinds';
import { type Command, formatCommand } from '@shared/domain/command-line';
import { pathPatterns } from '@shared/domain/path-rules';
import type { Permit } from '@shared/domain/permit';
import type { Check } from '@shared/domain/project';
import { explainProblem } from '@shared/domain/sandbox-problems';
import { ForgeError } from '@shared/errors';
import { type Probe, probeContainers, probeSandbox } from '@shared/node/sandbox-probe';
import type { Confinement } from '@shared/workers/exec';
import { closedPaths } from '../evaluation/closed-paths';
import { classifyCommand } from '../gate/commands/classify';
import { isNetworkClosed } from '../settings';
import { allowlistOf, reachableDomains } from '../tenants/network';
import { isolationOf, requireUnconfined } from '../tenants/reach';
import type { TaskContext } from './context';

type Occasion = TaskContext & { caller: Caller };

const WRITE_LIFT = 'write:';

export async function probeFor(
  { sandbox, containerImage }: ProjectAccess,
  { commandEnv }: Caller,
): Promise<Probe | { mechanism: null; problem: null }> {
  if (sandbox === 'full-access') return { mechanism: null, problem: null };
  return sandbox === 'container' ? probeContainers(containerImage, commandEnv.PATH) : probeSandbox(commandEnv.PATH);
}

/** The engine's checks cannot ask for a lift, so each gets those that it was given for the task or the project. */
export function standingLifts({ rules }: ProjectAccess, permits: Permit[], check: Check): string[] {
  const names = [check.kind, formatCommand(check)];
  return [...rules, ...permits]
    .filter((permit) => permit.action === 'lift' && !permit.cwd && names.includes(permit.for ?? ''))
    .map(({ subject }) => subject);
}

/** Approving an install opens the network for it. A check is not approved by its words, so they open nothing. */
export function impliedLifts(command: Command): string[] {
  return needsNetwork(classifyCommand(command).kind) ? ['network'] : [];
}

/** The gate has checked the grant of those that are `asked` for. They must be set, and the `optional` ones need not be. */
export function grantedValues(
  { caller, ledger }: Occasion,
  asked: string[],
  optional: string[],
): Record<string, string> {
  const missing = asked.find((name) => !Object.hasOwn({ ...caller.commandEnv, ...caller.variables }, name));
  if (missing !== undefined) {
    throw new ForgeError('INVALID_INPUT', `${missing} is granted, but not set where the user runs ForgePilot.`, {
      detail: 'Go on without it, or ask the user to set it and resume the task.',
    });
  }
  const granted = Object.entries(caller.variables).filter(([name]) => asked.includes(name) || optional.includes(name));
  for (const [, value] of granted) ledger.redactor.remember(value);
  return Object.fromEntries(granted);
}

/** For a command that has been allowed. Null where it runs unconfined. */
export async function confinementOf(
  occasion: Occasion,
  access: ProjectAccess,
  command: Command,
  { lifts, frozenFiles }: { lifts: string[]; frozenFiles: string[] },
): Promise<Confinement | null> {
  const { caller, store, policies, audit, dataFolder, ref } = occasion;
  const liftedWrites = lifts.filter((lift) => lift.startsWith(WRITE_LIFT)).map((lift) => lift.slice(WRITE_LIFT.length));
  if (access.sandbox === 'container' || liftedWrites.length > 0) requireUnconfined(occasion, caller);
  const { mechanism, problem } = await probeFor(access, caller);
  if (!mechanism) requireUnconfined(occasion, caller);
  if (problem && access.sandbox === 'container') {
    const { message, detail } = explainProblem(problem);
    throw new ForgeError('PROCESS_START_FAILED', message, { detail, recoverable: true });
  }
  if (!mechanism) return null;

  const offline = await isNetworkClosed(store, caller, access);
  const open = !offline && lifts.includes('network');
  const allowed = offline ? [] : reachableDomains(access.allowedDomains, await allowlistOf(occasion, caller));
  if (open || allowed.length > 0) {
    const reason = open ? 'all domains that are not denied' : allowed.join(', ');
    const entry = { runId: ref.id, action: 'sandbox.network', resource: formatCommand(command), reason };
    await audit.record(caller.identity, { ...entry, decision: 'allow' });
  }
  const policy = await policies.resolve(caller);
  return {
    mechanism,
    readOnly: access.sandbox === 'read-only',
    dataFolder,
    network: { open, offline, allowed, denied: [...access.deniedDomains, ...(policy.denyDomains ?? [])] },
    paths: pathPatterns(access, policy),
    grantedFiles: access.grantedFiles,
    frozenFiles,
    closed: closedPaths.get(ref.id),
    liftedWrites,
    isolation: isolationOf(occasion, caller),
  };
}
