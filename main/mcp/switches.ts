import type { McpTool } from '@shared/domain/mcp';
import type { McpApprovalLevel } from '@shared/domain/mcp-terms';

interface Levels {
  enabled?: boolean;
  approval?: McpApprovalLevel;
}

/** What the user has set for one server, for one project or, with null, for all. */
export interface Switches extends Levels {
  projectId: string | null;
  networkTools?: boolean;
  /** `trustedDigest` is the tool's, from when it or the whole server was set never to ask. */
  tools: (Levels & { name: string; trustedDigest?: string })[];
}

export interface SwitchChanges extends Levels {
  tool?: string;
  networkTools?: boolean;
  reset?: boolean;
}

/** The project's come first, and decide. */
function layersOf(switches: Switches[], projectId: string | undefined): Switches[] {
  return [projectId, null].flatMap((wanted) => switches.find((layer) => layer.projectId === wanted) ?? []);
}

export function serverSwitches(
  switches: Switches[],
  projectId: string | undefined,
): Required<Levels> & { networkTools: boolean } {
  const [first, second] = layersOf(switches, projectId);
  return {
    enabled: first?.enabled ?? second?.enabled ?? true,
    approval: first?.approval ?? second?.approval ?? 'first',
    networkTools: first?.networkTools ?? second?.networkTools ?? true,
  };
}

export function toolSwitches(
  switches: Switches[],
  projectId: string | undefined,
  { name, destructive }: Pick<McpTool, 'name' | 'destructive'>,
): Required<Levels> & { trustedDigest?: string } {
  const layers = layersOf(switches, projectId).map(({ approval, tools }) => {
    const own = tools.find((tool) => tool.name === name);
    return { ...own, approval: own?.approval ?? approval };
  });
  const { approval = 'first', trustedDigest } = layers.find((layer) => layer.approval) ?? {};
  const enabled = layers.find((layer) => layer.enabled !== undefined)?.enabled ?? !destructive;
  return { enabled, approval, ...(approval === 'never' && { trustedDigest }) };
}

function changeTool(layer: Switches, { name, digest }: McpTool, { enabled, approval, reset }: SwitchChanges): Switches {
  const { trustedDigest, ...former } = layer.tools.find((tool) => tool.name === name) ?? { name };
  const changed = {
    ...(reset ? { name } : former),
    ...(enabled !== undefined && { enabled }),
    ...(approval && { approval }),
    trustedDigest: approval === 'never' ? digest : trustedDigest,
  };
  return { ...layer, tools: [...layer.tools.filter((tool) => tool.name !== name), changed] };
}

function changeServer(former: Switches, listed: McpTool[], changes: SwitchChanges): Switches {
  const { enabled, approval, networkTools, reset } = changes;
  const layer: Switches = {
    ...(reset ? { projectId: former.projectId, tools: [] } : former),
    ...(enabled !== undefined && { enabled }),
    ...(approval && { approval }),
    ...(networkTools !== undefined && { networkTools }),
  };
  if (approval !== 'never') return layer;
  const trusted = listed.map(({ name, digest }) => {
    const own = layer.tools.find((tool) => tool.name === name);
    return own?.approval ? own : { ...own, name, trustedDigest: digest };
  });
  const unlisted = layer.tools.filter(({ name }) => !listed.some((tool) => tool.name === name));
  return { ...layer, tools: [...unlisted, ...trusted] };
}

/** `listed` are the server's tools as the user could last see them. Only those are ever let run unasked. */
export function withChanges(
  switches: Switches[],
  projectId: string | null,
  listed: McpTool[],
  changes: SwitchChanges,
): Switches[] {
  const former = switches.find((layer) => layer.projectId === projectId) ?? { projectId, tools: [] };
  const tool = listed.find(({ name }) => name === changes.tool);
  const layer = tool ? changeTool(former, tool, changes) : changeServer(former, listed, changes);
  const isEmpty = Object.keys(layer).length === 2 && layer.tools.length === 0;
  return [...switches.filter((other) => other !== former), ...(isEmpty ? [] : [layer])];
}
