// What the sandbox lets a local server do, where the user has given it a level.
import { defaultAccess } from '@shared/domain/access';
import type { McpSandbox } from '@shared/domain/mcp';
import { ANY_DOMAIN, type McpSandboxLevel } from '@shared/domain/mcp-terms';
import { pathPatterns } from '@shared/domain/path-rules';
import { explainProblem } from '@shared/domain/sandbox-problems';
import { ForgeError } from '@shared/errors';
import { probeSandbox } from '@shared/node/sandbox-probe';
import type { McpConfinement } from '@shared/workers/exec-mcp';
import { pluginsFolder } from '../plugins/saved';
import { checkedDomain } from '../projects/access';
import type { Services } from '../services';
import { isolationOf } from '../tenants/reach';
import type { Placement } from './placement';
import { folderOf } from './saved';
import { serverSwitches } from './switches';

/** As it is stored: nothing for a server that is not confined. */
export function checkedSandbox({ level, domains }: McpSandbox): McpSandbox | undefined {
  if (level === 'full-access') return undefined;
  return {
    level,
    domains: [...new Set(domains.map((given) => (given === ANY_DOMAIN ? given : checkedDomain(given))))],
  };
}

/** The user's checkout is only ever read, whatever the server may do in a worktree. */
export function levelOf({ server, checkout }: Placement): McpSandboxLevel {
  if (!server.sandbox) return 'full-access';
  return checkout ? 'read-only' : server.sandbox.level;
}

/** Nothing for one that runs unconfined. One that has a level never does. */
export async function confinementFor(
  { store, policies, dataFolder, tenants }: Services,
  placement: Placement,
  allowsNetwork: boolean,
): Promise<McpConfinement | undefined> {
  const { caller, server, projectId: id, checkout, task } = placement;
  const { tenant } = caller.identity;
  if (!server.sandbox) return undefined;
  const { mechanism, problem } = await probeSandbox(caller.commandEnv.PATH);
  if (!mechanism || !('bash' in mechanism)) {
    const { message } = explainProblem(problem ?? { kind: 'unsupported', cause: '' });
    throw new ForgeError('MCP_SERVER_UNAVAILABLE', `The MCP server "${server.name}" needs a sandbox. ${message}`, {
      detail: 'Run "forgepilot doctor", or let the server run unconfined.',
      recoverable: true,
    });
  }
  const project = id ? await store.transact(tenant, ({ projects }) => projects.first({ id })) : null;
  const access = project?.access ?? defaultAccess;
  const policy = await policies.resolve(caller);
  const offline = !allowsNetwork || !serverSwitches(server.switches, id).networkTools;
  const domains = offline ? [] : server.sandbox.domains;
  return {
    mechanism,
    readOnly: levelOf(placement) === 'read-only',
    dataFolder,
    network: {
      open: domains.includes(ANY_DOMAIN),
      offline,
      allowed: domains.filter((domain) => domain !== ANY_DOMAIN),
      denied: [...access.deniedDomains, ...(policy.denyDomains ?? [])],
    },
    paths: pathPatterns(access, policy),
    // A grant is for the project's commands.
    grantedFiles: [],
    frozenFiles: task?.frozenFiles ?? [],
    liftedWrites: [],
    isolation: isolationOf({ tenants, dataFolder }, caller),
    scope: task?.scope,
    inCheckout: checkout !== undefined,
    serverFolder: folderOf(dataFolder, tenant, server),
    readable: server.plugin ? [pluginsFolder(dataFolder, tenant)] : [],
  };
}

/** For the audit log. */
export function describeConfinement(sandbox: McpConfinement | undefined): string {
  if (!sandbox) return 'unconfined';
  const { open, allowed } = sandbox.network;
  const network = open ? 'all domains that are not denied' : allowed.join(', ') || 'no network';
  return `${sandbox.readOnly ? 'read-only' : 'workspace-write'} under ${sandbox.mechanism.name} (${network})`;
}
