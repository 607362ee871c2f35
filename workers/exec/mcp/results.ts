import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { describeSize, MAX_IMAGE_BYTES } from '@shared/domain/attachment-rules';
import { clipMiddle } from '@shared/domain/clip';
import type { Image } from '@shared/domain/conversation';
import { isTooDeep, TOO_DEEP } from '@shared/domain/json-depth';
import type { McpOutcome } from '@shared/workers/exec-mcp';
import { makePrivateFolder } from '../files/task-folder';

/** About 10,000 tokens. */
export const MAX_RESULT_LENGTH = 40_000;
const MAX_IMAGES = 4;

/** By its first bytes, because a provider refuses the whole conversation over an image whose type is misnamed. */
const signatures: [RegExp, Image['mediaType']][] = [
  [/^89504e470d0a1a0a/, 'image/png'],
  [/^ffd8ff/, 'image/jpeg'],
  [/^47494638/, 'image/gif'],
  [/^52494646.{8}57454250/, 'image/webp'],
];

const sizeOf = (base64: string): string => describeSize(Buffer.byteLength(base64, 'base64'));

export function describeValue(value: unknown): string {
  return isTooDeep(value) ? `[Not shown: ${TOO_DEEP}]` : JSON.stringify(value);
}

export function describeBlock(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[Resource ${block.name}: ${block.uri}] ${block.description ?? ''}`.trim();
  if (block.type !== 'resource') return `[${block.mimeType}, ${sizeOf(block.data)}, not shown]`;
  const { resource } = block;
  return 'text' in resource
    ? `[Resource ${resource.uri}]\n${resource.text}`
    : `[Resource ${resource.uri}: ${sizeOf(resource.blob)} of binary data, not shown]`;
}

async function keepImage(base64: string, folder: string, name: string): Promise<Image | null> {
  const bytes = Buffer.from(base64, 'base64');
  const [, mediaType] = signatures.find(([start]) => start.test(bytes.toString('hex', 0, 12))) ?? [];
  if (!mediaType || bytes.length > MAX_IMAGE_BYTES) return null;
  const artifact = `mcp-${randomUUID()}.${path.basename(mediaType)}`;
  await makePrivateFolder(folder);
  await writeFile(path.join(folder, artifact), bytes, { mode: 0o600 });
  return { artifact, name, mediaType };
}

export async function readResult(
  { content = [], structuredContent, isError = false }: CallToolResult,
  tool: string,
  artifactFolder?: string,
): Promise<McpOutcome> {
  const [texts, images]: [string[], Image[]] = [[], []];
  for (const block of content) {
    const name = `${tool} ${images.length + 1}`;
    const hasRoom = block.type === 'image' && artifactFolder && images.length < MAX_IMAGES;
    const image = hasRoom && (await keepImage(block.data, artifactFolder, name));
    if (image) images.push(image);
    texts.push(image ? `[The image "${name}" follows.]` : describeBlock(block));
  }
  // A server that gives both says the same twice.
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    texts.push(describeValue(structuredContent));
  return { text: clipMiddle(texts.join('\n'), MAX_RESULT_LENGTH).toWellFormed() || '[No output]', isError, images };
}
