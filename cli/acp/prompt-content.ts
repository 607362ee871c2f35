import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ContentBlock, EmbeddedResourceResource } from '@agentclientprotocol/sdk';
import { refuseTooMuch } from '@shared/domain/attachment-rules';
import { writeMention } from '@shared/domain/mentions';
import type { Upload } from '@shared/domain/modes';
import { labelOf, MAX_REFERENCE_LENGTH, type Reference } from '@shared/domain/reference-terms';
import { ForgeError } from '@shared/errors';

export interface Prompt {
  text: string;
  attachments: Upload[];
  references: Reference[];
}

interface Place {
  name: string;
  /** With links followed, for the rules on sensitive files. */
  file?: string;
  /** Set where it lies in the project. */
  relative?: string;
  line?: number;
  endLine?: number;
}

const MAX_NAME_LENGTH = 255;

async function placeOf(uri: string, root: string): Promise<Place> {
  // Some editors give a plain path.
  const url = !path.isAbsolute(uri) && URL.canParse(uri) ? new URL(uri) : null;
  if (url && (url.protocol !== 'file:' || url.host)) return { name: uri.slice(-MAX_NAME_LENGTH) };
  const named = url ? fileURLToPath(url) : path.resolve(root, uri);
  const file = await realpath(named).catch(() => named);
  const relative = path.relative(root, file).split(path.sep).join('/') || '.';
  const isInside = !path.isAbsolute(relative) && !/^\.\.(\/|$)/.test(relative);
  const [, line, endLine = line] = /^#L?([1-9]\d{0,8})(?:[:-]L?([1-9]\d{0,8}))?$/.exec(url?.hash ?? '') ?? [];
  const lines = line ? { line: Number(line), endLine: Number(endLine) } : {};
  return { name: path.basename(named) || 'attachment', file, ...(isInside && { relative }), ...lines };
}

const quoted = (name: string): string => (/\s/.test(name) ? `"${name}"` : name);

/** Returns what stands for it in the text. */
async function embed(resource: EmbeddedResourceResource, root: string, prompt: Prompt): Promise<string> {
  const { name, file, relative, line, endLine } = await placeOf(resource.uri, root);
  if ('text' in resource && relative && resource.text.length <= MAX_REFERENCE_LENGTH) {
    const { text } = resource;
    const lines = { line: line ?? 1, endLine: endLine ?? text.trimEnd().split('\n').length };
    prompt.references.push({ kind: 'selection', path: relative, ...lines, text });
  } else {
    const content = 'text' in resource ? Buffer.from(resource.text).toString('base64') : resource.blob;
    prompt.attachments.push({ name, path: file, content });
  }
  return quoted(relative ? labelOf({ kind: 'file', path: relative, line, endLine }) : name);
}

/** A link is never opened here. One into the project becomes a mention, which the broker reads through the gate. */
async function mention(uri: string, root: string): Promise<string> {
  const { relative, line, endLine } = await placeOf(uri, root);
  if (!relative) return uri;
  if (relative === '.') return writeMention(relative, 'folder');
  return writeMention(relative) + (line ? `:${line}-${endLine}` : '');
}

async function readBlock(block: ContentBlock, root: string, prompt: Prompt): Promise<string> {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource_link':
      return mention(block.uri, root);
    case 'resource':
      return embed(block.resource, root, prompt);
    case 'image': {
      const { name, file } = block.uri ? await placeOf(block.uri, root) : { name: '', file: undefined };
      const shownName = file ? name : `image ${prompt.attachments.length + 1}`;
      prompt.attachments.push({ name: shownName, path: file, content: block.data });
      return '';
    }
    case 'audio':
      throw new ForgeError('INVALID_INPUT', 'A task takes no audio.', { detail: 'Send text, files or images.' });
  }
}

/** `root` is the project's real path. */
export async function readPrompt(blocks: ContentBlock[], root: string): Promise<Prompt> {
  const prompt: Prompt = { text: '', attachments: [], references: [] };
  // Some editors put their context first, where it would hide a command.
  const first = blocks.find((block) => block.type === 'text');
  const ordered = first?.text.startsWith('/') ? [first, ...blocks.filter((block) => block !== first)] : blocks;
  for (const block of ordered) {
    const piece = await readBlock(block, root, prompt);
    prompt.text += /\S$/.test(prompt.text.slice(-1)) && /^\S/.test(piece) ? ` ${piece}` : piece;
  }
  refuseTooMuch(prompt.attachments.map(({ content }) => Buffer.byteLength(content, 'base64')));
  return { ...prompt, text: prompt.text.trim() };
}
