// A server's resources, templates and prompts, which the user picks from. A model is never offered them.
import { type Client, ProtocolError, ProtocolErrorCode, UriTemplate } from '@modelcontextprotocol/client';
import { clipEnd, clipMiddle } from '@shared/domain/clip';
import type { McpLibrary, McpTemplate } from '@shared/domain/mcp';
import { MAX_REFERENCE_LENGTH } from '@shared/domain/reference-terms';
import { ForgeError } from '@shared/errors';
import type { McpPick } from '@shared/workers/exec-mcp';
import { causeOf } from './failures';
import { describeBlock } from './results';

const LIST_LIMIT_MS = 10_000;
/** Together they fit in one page. */
const maxListLengths = { resources: 28_000, templates: 7000, prompts: 28_000 };
const MAX_TEXT_LENGTH = 200;
/** With the words that say what was left out, it can still be attached to a message. */
const MAX_CONTENT_LENGTH = MAX_REFERENCE_LENGTH - 100;

const short = (text = ''): string => clipEnd(text, MAX_TEXT_LENGTH);

/** Those of a query can be left out. Any other would leave a hole in the address. */
function argumentsOf(template: UriTemplate): McpTemplate['arguments'] {
  const inPath = new UriTemplate(template.toString().replace(/\{[?&][^{}]*\}/g, '')).variableNames;
  return [...new Set(template.variableNames)].map((name) => ({ name, required: inPath.includes(name) }));
}

async function readTemplates(
  client: Client,
  signal: AbortSignal,
  note: (text: string) => void,
): Promise<McpTemplate[]> {
  const { resourceTemplates } = await client.listResourceTemplates(undefined, { signal }).catch((error: unknown) => {
    // Many a server with resources does not know the question.
    if (error instanceof ProtocolError && error.code === Number(ProtocolErrorCode.MethodNotFound))
      return { resourceTemplates: [] };
    throw error;
  });
  return resourceTemplates.flatMap(({ uriTemplate, name, description }) => {
    try {
      const fields = argumentsOf(new UriTemplate(uriTemplate));
      return { uriTemplate, name: short(name), description: short(description), arguments: fields };
    } catch {
      note(`The template ${short(uriTemplate)} is not valid, and is left out.`);
      return [];
    }
  });
}

function addressOf(uri: string, values: Record<string, string> | undefined): string {
  if (!values) return uri;
  const template = new UriTemplate(uri);
  const fields = argumentsOf(template);
  const unknown = Object.keys(values).find((name) => !fields.some((field) => field.name === name));
  const missing = fields.find(({ name, required }) => required && !values[name]);
  if (unknown !== undefined) throw new ForgeError('INVALID_INPUT', `The template has no part "${unknown}".`);
  if (missing) throw new ForgeError('INVALID_INPUT', `The template needs a value for "${missing.name}".`);
  return template.expand(values);
}

/** A list that fails is empty, and `note` hears why. */
export async function readLibrary(client: Client, note: (text: string) => void): Promise<McpLibrary> {
  const options = { signal: AbortSignal.timeout(LIST_LIMIT_MS) };
  async function listed<Item>(kind: keyof McpLibrary, list: () => Promise<Item[]>): Promise<Item[]> {
    if (!client.getServerCapabilities()?.[kind === 'templates' ? 'resources' : kind]) return [];
    const items = await list().catch(
      (error: unknown) => (note(`Its ${kind} could not be listed: ${causeOf(error)}.`), []),
    );
    let length = 0;
    const kept = items.filter((item) => (length += JSON.stringify(item).length) <= maxListLengths[kind]);
    if (kept.length < items.length) note(`Only the first ${kept.length} of its ${items.length} ${kind} are listed.`);
    return kept;
  }
  const [resources, templates, prompts] = await Promise.all([
    listed('resources', async () =>
      (await client.listResources(undefined, options)).resources.map(({ uri, name, description }) => ({
        uri,
        name: short(name),
        description: short(description),
      })),
    ),
    listed('templates', () => readTemplates(client, options.signal, note)),
    listed('prompts', async () =>
      (await client.listPrompts(undefined, options)).prompts.map(({ name, description, arguments: fields = [] }) => ({
        name,
        description: short(description),
        arguments: fields.map((field) => ({
          name: field.name,
          description: short(field.description),
          required: field.required ?? false,
        })),
      })),
    ),
  ]);
  return { resources, templates, prompts };
}

/** With a template filled in. A wrong one is refused here, before the server is asked. */
export function expandPick(pick: McpPick): McpPick {
  try {
    return 'uri' in pick ? { uri: addressOf(pick.uri, pick.values) } : pick;
  } catch (error) {
    throw error instanceof ForgeError ? error : new ForgeError('INVALID_INPUT', 'That is not a valid URI template.');
  }
}

export async function readPick(client: Client, pick: McpPick, timeout: number): Promise<string> {
  const texts =
    'uri' in pick
      ? (await client.readResource(pick, { timeout, cacheMode: 'bypass' })).contents.map((resource) =>
          'text' in resource ? resource.text : describeBlock({ type: 'resource', resource }),
        )
      : (await client.getPrompt({ name: pick.prompt, arguments: pick.values }, { timeout })).messages.map(
          ({ content }) => describeBlock(content),
        );
  return clipMiddle(texts.join('\n\n'), MAX_CONTENT_LENGTH).toWellFormed();
}
