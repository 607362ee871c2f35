// How the tools of servers are put to a model.
import { hash } from 'node:crypto';
import { clipEnd } from '@shared/domain/clip';
import type { McpTool } from '@shared/domain/mcp';
import { findTool, type ToolOffer } from '@shared/tools';
import { defineTool } from '@shared/tools/define';
import Type from 'typebox';

export const LOOK_UP = 'find_mcp_tools';
/** Past either, a model chooses badly and every request pays for it, so the tools are looked up instead. */
const MAX_OFFERED_TOOLS = 30;
const MAX_OFFERED_LENGTH = 24_000;
const MAX_FOUND = 8;
const MAX_INDEX_LENGTH = 4000;
/** In characters, but for `found`. At most about 1,800 tokens, which a window of 8,192 can spare. */
const compactLimits = { index: 600, found: 3, tool: 2000, description: 300 };
/** OpenAI's limit, which is the lowest. */
const MAX_NAME_LENGTH = 64;

export interface NamedTool {
  /** What the model calls it. */
  name: string;
  server: string;
  tool: McpTool;
}

export const lookUpTool = defineTool({
  description: 'Find tools of the connected MCP servers. Those that it returns are offered to you from then on.',
  parameters: { query: Type.String({ minLength: 1, description: "A tool's name, or words for what it should do." }) },
  roles: ['coder'],
  home: 'broker',
  idempotent: true,
  effects: () => [],
  subject: ({ query }) => query,
});

/** `<server>_<tool>`, in characters that every provider takes. All that would share a name get a digest after it. */
export function withNames<Item extends Omit<NamedTool, 'name'>>(items: Item[]): (Item & NamedTool)[] {
  const plainOf = ({ server, tool }: Item): string => `${server}_${tool.name}`.replace(/[^\w-]/g, '_');
  const groups = Map.groupBy(items, plainOf);
  return items.map((item) => {
    const plain = plainOf(item);
    const isOurs = findTool(plain) !== undefined || plain === LOOK_UP || plain.startsWith('submit_');
    if (!isOurs && groups.get(plain)?.length === 1 && plain.length <= MAX_NAME_LENGTH) return { ...item, name: plain };
    const digest = hash('sha256', JSON.stringify([item.server, item.tool.name])).slice(0, 8);
    return { ...item, name: `${`${isOurs ? 'mcp_' : ''}${plain}`.slice(0, MAX_NAME_LENGTH - 9)}_${digest}` };
  });
}

export function fieldsOf({ parameters }: McpTool): Record<string, unknown> {
  return (parameters.properties ?? {}) as Record<string, unknown>;
}

function offerOf({ name, server, tool }: NamedTool): ToolOffer {
  const { reason } = lookUpTool.parameters.properties;
  return {
    name,
    description: `[MCP server ${server}] ${tool.description}`.trim(),
    parameters: { ...tool.parameters, properties: { reason, ...fieldsOf(tool) } },
  };
}

const wordsOf = (text: string): string[] =>
  text
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{N}]{2,}/gu) ?? [];

/** The best first. A word counts for more in a name than in a description, and for less the more tools have it. */
export function lookUp(tools: NamedTool[], query: string): NamedTool[] {
  const scored = tools.map((item) => ({
    item,
    name: `${item.server} ${item.tool.name}`.toLowerCase(),
    description: item.tool.description.toLowerCase(),
    score: query.split(/[\s,]+/).some((word) => word === item.name || word === item.tool.name) ? 100 : 0,
  }));
  for (const word of new Set(wordsOf(query).slice(0, 20))) {
    const having = scored.filter(({ name, description }) => name.includes(word) || description.includes(word));
    for (const one of having) one.score += (one.name.includes(word) ? 3 : 1) / Math.sqrt(having.length);
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score)
    .slice(0, MAX_FOUND)
    .map(({ item }) => item);
}

function fits(offers: ToolOffer[]): boolean {
  return offers.length <= MAX_OFFERED_TOOLS && JSON.stringify(offers).length <= MAX_OFFERED_LENGTH;
}

export const areTooMany = (tools: NamedTool[]): boolean =>
  tools.length > MAX_OFFERED_TOOLS || !fits(tools.map(offerOf));

function lookUpOffer(tools: NamedTool[], description: string, indexLength: number): ToolOffer {
  const servers = [...Map.groupBy(tools, ({ server }) => server)];
  const index = servers.map(([server, own]) => {
    const names = own.map(({ tool }) => tool.name).join(', ');
    return `${server} (${own.length}): ${clipEnd(names, Math.floor(indexLength / servers.length))}`;
  });
  return { name: LOOK_UP, description: [description, ...index].join('\n'), parameters: lookUpTool.parameters };
}

/** `queries` are the model's look-ups so far, the newest first. What older ones found gives way. */
export function offersOf(tools: NamedTool[], queries: string[]): ToolOffer[] {
  if (!areTooMany(tools)) return tools.map(offerOf);
  const found: NamedTool[] = [];
  for (const item of new Set(queries.flatMap((query) => lookUp(tools, query))))
    if (found.length === 0 || fits([...found, item].map(offerOf))) found.push(item);

  return [
    lookUpOffer(tools, lookUpTool.description, MAX_INDEX_LENGTH),
    ...tools.filter((item) => found.includes(item)).map(offerOf),
  ];
}

/** The optional arguments go only where the tool is too large with them. */
function smallOfferOf(item: NamedTool): ToolOffer {
  const { name, description } = offerOf(item);
  const { parameters } = item.tool;
  const whole = { name, description: clipEnd(description, compactLimits.description), parameters };
  if (JSON.stringify(whole).length <= compactLimits.tool) return whole;
  const required = (parameters.required ?? []) as string[];
  const properties = Object.fromEntries(
    Object.entries(fieldsOf(item.tool)).filter(([field]) => required.includes(field)),
  );
  return { ...whole, parameters: { ...parameters, properties } };
}

/** For a model that is weak or short of room: the look-up, however few the tools are, and the best that it has found. */
export function compactOffersOf(tools: NamedTool[], queries: string[]): ToolOffer[] {
  const found = [...new Set(queries.flatMap((query) => lookUp(tools, query)))]
    .map(smallOfferOf)
    .filter((offer) => JSON.stringify(offer).length <= compactLimits.tool)
    .slice(0, compactLimits.found);
  const description = `Find tools of the MCP servers below. You can then call the first ${compactLimits.found} that it returns.`;
  return [lookUpOffer(tools, description, compactLimits.index), ...found].map((offer) => ({
    ...offer,
    forCompact: true,
  }));
}
