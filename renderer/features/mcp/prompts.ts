import { readMcpServers } from '@shared/api/mcp-paging';
import type { McpPrompt } from '@shared/domain/mcp';
import type { Broker } from '../connection/fetched';
import type { Named } from './servers';

export interface PromptCommand {
  /** `/server:prompt`. */
  label: string;
  named: Named;
  item: McpPrompt;
}

/** The prompts that the project's servers listed when they were last started. It starts none. */
export async function readPromptCommands(broker: Broker, projectId: string): Promise<PromptCommand[]> {
  const servers = (await readMcpServers(broker, projectId)).filter(({ enabled, about }) => enabled && about?.prompts);
  const lists = servers.map(async ({ name }) => {
    const named = { name, projectId };
    const { prompts } = await broker.call('mcp.library', named);
    return prompts.map((item) => ({ label: `/${name}:${item.name}`, named, item }));
  });
  return (await Promise.all(lists)).flat();
}
