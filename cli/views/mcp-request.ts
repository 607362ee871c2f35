import { showInvisible } from '@shared/domain/approvals';
import type { McpRequest, McpSandbox } from '@shared/domain/mcp';
import { ANY_DOMAIN, type McpPlace } from '@shared/domain/mcp-terms';
import { dim, lines, yellow } from '../terminal/text';
import { t } from '../terminal/words';

const places: Record<Exclude<McpPlace, 'address'>, string> = {
  worktree: "in the task's worktree",
  checkout: "in the project's folder",
  ownFolder: 'in a folder of its own',
};

export function describePlace(place: McpPlace, sandbox: McpSandbox | null | undefined): string {
  if (place === 'address') return t`The arguments are sent to this address.`;
  const runs = t`The server runs ${t(places[place])}`;
  if (!sandbox || sandbox.level === 'full-access') return t`${runs}, outside the sandbox: it can do all that you can.`;
  const files =
    sandbox.level === 'read-only' || place === 'checkout' ? t`can change nothing there` : t`can write only there`;
  const domains = sandbox.domains.includes(ANY_DOMAIN)
    ? t`every domain that is not denied`
    : sandbox.domains.join(', ');
  return t`${runs}, in the sandbox (${sandbox.level}): it ${files}, and reaches ${domains || t`no network`}.`;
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
    `${dim(t`server:`)} ${server} ${dim('·')} ${showInvisible(launch)}`,
    description && `${dim(t`the server says:`)} ${showInvisible(description)}`,
    (sandbox ? dim : yellow)(describePlace(place, sandbox)),
    destructive && yellow(t`The tool looks as if it changes or deletes things.`),
    network && yellow(t`The tool uses the network.`),
  );
}
