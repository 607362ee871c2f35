import { showInvisible } from '@shared/domain/approvals';
import type { McpRequest } from '@shared/domain/mcp';
import type { McpPlace } from '@shared/domain/mcp-terms';
import { dim, lines, yellow } from '../terminal/text';

const places: Record<McpPlace, string> = {
  worktree: "The server runs in the task's worktree, outside the sandbox: it can do all that you can.",
  ownFolder: 'The server runs in a folder of its own, outside the sandbox: it can do all that you can.',
  address: 'The arguments are sent to this address.',
};

export function describeMcpRequest({ server, description, launch, place, destructive, network }: McpRequest): string {
  return lines(
    `${dim('server:')} ${server} ${dim('·')} ${showInvisible(launch)}`,
    description && `${dim('the server says:')} ${showInvisible(description)}`,
    yellow(places[place]),
    destructive && yellow('The tool looks as if it changes or deletes things.'),
    network && yellow('The tool uses the network.'),
  );
}
