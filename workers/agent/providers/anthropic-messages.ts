import type Anthropic from '@anthropic-ai/sdk';
import type { Reply } from '@shared/domain/conversation';
import type { WireMessage } from './provider';

type Block = Anthropic.ContentBlockParam;

export interface Turn {
  role: 'user' | 'assistant';
  content: Block[];
}

export const cacheMark = { cache_control: { type: 'ephemeral' } } as const;

export function isThinking({ type }: { type: string }): boolean {
  return type === 'thinking' || type === 'redacted_thinking';
}

/** A blank one is refused. */
function textBlocks(text: string): Block[] {
  return text.trim() ? [{ type: 'text', text }] : [];
}

/** The stored blocks give the order and the thinking. The calls are taken from the reply, where the broker may have renamed them. */
function replyBlocks({ text, calls, blocks }: Reply, thinker: string | null): Block[] {
  const uses = calls.map(({ id, name, arguments: json }): Block => ({
    type: 'tool_use',
    id,
    name,
    input: JSON.parse(json),
  }));
  const own = blocks?.model === thinker ? (blocks.content as Block[]) : [];
  const keepsOrder = own.length > 0 && own.filter(({ type }) => type === 'tool_use').length === uses.length;
  if (!keepsOrder) return [...own.filter(isThinking), ...textBlocks(text), ...uses];
  return own.flatMap((block) => {
    if (block.type === 'tool_use') return uses.splice(0, 1);
    return block.type === 'text' ? textBlocks(block.text.toWellFormed()) : [block];
  });
}

function blocksOf(message: WireMessage, thinker: string | null): Block[] {
  if (message.kind === 'assistant') return replyBlocks(message, thinker);
  if (message.kind === 'tool') {
    return [{ type: 'tool_result', tool_use_id: message.callId, content: message.text, is_error: message.isError }];
  }
  const images = message.pictures.map(({ mediaType, bytes }): Block => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: bytes.toString('base64') },
  }));
  return [...images, ...textBlocks(message.text)];
}

/** Thinking goes back only to `thinker`, because its signature is valid for no other model. */
export function turnsOf(messages: WireMessage[], thinker: string | null): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const role = message.kind === 'assistant' ? 'assistant' : 'user';
    const content = blocksOf(message, thinker);
    const previous = turns.at(-1);
    if (previous?.role === role) previous.content.push(...content);
    else if (content.length > 0) turns.push({ role, content });
  }
  return turns;
}

/**
 * Marks the end of this request, and the end of the one before. The server looks for a cached prefix only 20 blocks back
 * from a mark, and one round of many calls is longer than that.
 */
export function markForCache(turns: Turn[]): void {
  for (const { content } of turns.filter(({ role }) => role === 'user').slice(-2))
    Object.assign(content.at(-1) ?? {}, cacheMark);
}
