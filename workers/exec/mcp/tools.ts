// A server's tools, read one by one, so that a broken one hides no other.
import { hash } from 'node:crypto';
import { clipEnd } from '@shared/domain/clip';
import { isTooDeep, MAX_JSON_DEPTH } from '@shared/domain/json-depth';
import { isJsonObject, type JsonObject } from '@shared/domain/json-values';
import type { McpTool } from '@shared/domain/mcp';

export const MAX_TOOLS = 500;
const MAX_PAGES = 100;
const MAX_NAME_LENGTH = 128;
const MAX_DESCRIPTION_LENGTH = 2000;
const MAX_SCHEMA_LENGTH = 24_000;
const MAX_SCHEMA_DEPTH = 40;

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));
const destructiveWords = wordSet(`delete remove rm rmdir unlink drop destroy truncate purge wipe erase kill terminate
  reset revoke overwrite write move exec execute eval evaluate run shell bash push merge deploy publish uninstall
  pay transfer`);
const networkWords = wordSet('fetch http https url web download upload browse browser navigate crawl scrape curl');

const isText = (value: unknown): value is string => typeof value === 'string';

/** Only the keywords that a model is shown, and each only where it has the type that JSON Schema gives it. */
function tidy(schema: unknown, depth = 0): JsonObject {
  if (!isJsonObject(schema) || depth > MAX_SCHEMA_DEPTH) return {};
  const inner = (value: unknown): JsonObject => tidy(value, depth + 1);
  const kept = Object.entries(schema).flatMap(([keyword, value]): [string, unknown][] => {
    if (['properties', '$defs', 'definitions'].includes(keyword) && isJsonObject(value))
      return [[keyword, Object.fromEntries(Object.entries(value).map(([name, field]) => [name, inner(field)]))]];
    if (['anyOf', 'oneOf', 'allOf'].includes(keyword) && Array.isArray(value)) return [[keyword, value.map(inner)]];
    if (keyword === 'items') return [[keyword, inner(value)]];
    const fits =
      (['type', 'description'].includes(keyword) && isText(value)) ||
      (keyword === '$ref' && isText(value) && /^#($|\/(\$defs|definitions|properties)\/)/.test(value)) ||
      (['type', 'required'].includes(keyword) && Array.isArray(value) && value.every(isText)) ||
      (keyword === 'enum' && Array.isArray(value) && value.length > 0) ||
      (['minimum', 'maximum', 'maxItems'].includes(keyword) && typeof value === 'number') ||
      ['const', 'default'].includes(keyword);
    return fits ? [[keyword, value]] : [];
  });
  return Object.fromEntries(kept);
}

/** Some servers write their fields in another order at each start. */
function inOrder(_name: string, value: unknown): unknown {
  return isJsonObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
    : value;
}

export function describeTool(given: JsonObject & { name: string }, launchDigest: string): McpTool {
  const { name, description, inputSchema, annotations } = given;
  const hints = isJsonObject(annotations) ? annotations : {};
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const parameters = { ...tidy(inputSchema), type: 'object' };
  const problem =
    JSON.stringify(parameters).length > MAX_SCHEMA_LENGTH
      ? `Its schema is longer than ${MAX_SCHEMA_LENGTH} characters.`
      : isJsonObject(given.execution) && given.execution.taskSupport === 'required'
        ? 'It runs only as an MCP task, which ForgePilot does not support.'
        : null;
  return {
    name,
    description: isText(description) ? clipEnd(description.trim(), MAX_DESCRIPTION_LENGTH).toWellFormed() : '',
    parameters: problem ? { type: 'object' } : parameters,
    digest: hash('sha256', JSON.stringify([launchDigest, name, description, inputSchema, hints], inOrder)).slice(0, 20),
    destructive: hints.destructiveHint === true || words.some((word) => destructiveWords.has(word)),
    network: hints.openWorldHint === true || words.some((word) => networkWords.has(word)),
    problem,
  };
}

/** By name. `note` hears what was left out. */
export async function readAllTools(
  readPage: (cursor: string | undefined) => Promise<JsonObject>,
  note: (text: string) => void,
): Promise<Map<string, JsonObject & { name: string }>> {
  const tools = new Map<string, JsonObject & { name: string }>();
  const cursors = new Set<string>();
  for (let cursor: string | undefined; ;) {
    const page = await readPage(cursor);
    for (const tool of Array.isArray(page.tools) ? (page.tools as unknown[]) : []) {
      if (!isJsonObject(tool) || !isText(tool.name) || !tool.name || tool.name.length > MAX_NAME_LENGTH) {
        note(`A tool without a name of at most ${MAX_NAME_LENGTH} characters is left out.`);
      } else if (isTooDeep(tool)) {
        note(`The tool ${tool.name} is nested more than ${MAX_JSON_DEPTH} levels deep, and is left out.`);
      } else if (tools.size === MAX_TOOLS) {
        note(`Only its first ${MAX_TOOLS} tools are used.`);
        return tools;
      } else if (!tools.has(tool.name)) tools.set(tool.name, { ...tool, name: tool.name });
    }
    // An empty text is a cursor like any other.
    if (!isText(page.nextCursor)) return tools;
    if (cursors.has(page.nextCursor) || cursors.size === MAX_PAGES) {
      note('Its list of tools does not end, so the pages so far are used.');
      return tools;
    }
    cursors.add((cursor = page.nextCursor));
  }
}
