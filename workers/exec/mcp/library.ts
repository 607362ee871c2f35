// A server's resources and prompts, which the user picks from. A model is never offered them.
import type { Client } from '@modelcontextprotocol/client';
import { clipEnd, clipMiddle } from '@shared/domain/clip';
import type { McpLibrary } from '@shared/domain/mcp';
import { MAX_REFERENCE_LENGTH } from '@shared/domain/reference-terms';
import type { McpPick } from '@shared/workers/exec-mcp';
import { causeOf } from './failures';
import { describeBlock } from './results';

const LIST_LIMIT_MS = 10_000;
/** For each of the two lists, so that both fit in one page. */
const MAX_LIST_LENGTH = 28_000;
const MAX_TEXT_LENGTH = 200;
/** With the words that say what was left out, it can still be attached to a message. */
const MAX_CONTENT_LENGTH = MAX_REFERENCE_LENGTH - 100;

const short = (text = ''): string => clipEnd(text, MAX_TEXT_LENGTH);

/** A list that fails is empty, and `note` hears why. */
export async function readLibrary(client: Client, note: (text: string) => void): Promise<McpLibrary> {
  const options = { signal: AbortSignal.timeout(LIST_LIMIT_MS) };
  async function listed<Item>(kind: keyof McpLibrary, list: () => Promise<Item[]>): Promise<Item[]> {
    if (!client.getServerCapabilities()?.[kind]) return [];
    const items = await list().catch(
      (error: unknown) => (note(`Its ${kind} could not be listed: ${causeOf(error)}.`), []),
    );
    let length = 0;
    const kept = items.filter((item) => (length += JSON.stringify(item).length) <= MAX_LIST_LENGTH);
    if (kept.length < items.length) note(`Only the first ${kept.length} of its ${items.length} ${kind} are listed.`);
    return kept;
  }
  const [resources, prompts] = await Promise.all([
    listed('resources', async () =>
      (await client.listResources(undefined, options)).resources.map(({ uri, name, description }) => ({
        uri,
        name: short(name),
        description: short(description),
      })),
    ),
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
  return { resources, prompts };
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
