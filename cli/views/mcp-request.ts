import { showInvisible } from '@shared/domain/approvals';
import type { McpRequest, McpSandbox } from '@shared/domain/mcp';
import { ANY_DOMAIN, type McpPlace } from '@shared/domain/mcp-terms';
import { dim, lines, yellow } from '../terminal/text';

const places: Record<Exclude<McpPlace, 'address'>, string> = {
  worktree: "in the task's worktree",
  checkout: "in the project's folder",
  ownFolder: 'in a folder of its own',
};

export function describePlace(place: McpPlace, sandbox: McpSandbox | null | undefined): string {
  if (place === 'address') return 'The arguments are sent to this address.';
  const runs = `The server runs ${places[place]}`;
  if (!sandbox || sandbox.level === 'full-access') return `${runs}, outside the sandbox: it can do all that you can.`;
  const files =
    sandbox.level === 'read-only' || place === 'checkout' ? 'can change nothing there' : 'can write only there';
  const domains = sandbox.domains.includes(ANY_DOMAIN) ? 'every domain that is not denied' : sandbox.domains.join(', ');
  return `${runs}, in the sandbox (${sandbox.level}): it ${files}, and reaches ${domains || 'no network'}.`;
}

export function describeMcpRequest({
  server,
  description,
  launch,
  place,
  sandbox,
  destructive,
  network,
}: McpRequest): string {
  return lines(
    `${dim('server:')} ${server} ${dim('·')} ${showInvisible(launch)}`,
    description && `${dim('the server says:')} ${showInvisible(description)}`,
    (sandbox ? dim : yellow)(describePlace(place, sandbox)),
    destructive && yellow('The tool looks as if it changes or deletes things.'),
    network && yellow('The tool uses the network.'),
  );
}
