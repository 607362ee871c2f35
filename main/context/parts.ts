import type { ContextSource } from '@shared/domain/context';
import type { Part, UserMessage } from '@shared/domain/conversation';
import type { Contribution } from './contribution';

/** Enough to tell parts apart, and to type. */
const MAX_ID_WORDS = 5;

export function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

export function idOfTitle(title: string): string {
  const words = title
    .toLowerCase()
    .replaceAll("'", '')
    .match(/[\p{L}\p{N}]+/gu) ?? ['part'];
  return words.slice(0, MAX_ID_WORDS).join('-');
}

/** None where there is no text. */
export function titled(
  source: ContextSource,
  title: string,
  text: string | false | null | undefined,
  reason: string,
  more: Partial<Part> = {},
): Part[] {
  if (!text && !more.images?.length) return [];
  return [{ id: idOfTitle(title), source, title, text: (text || '').trim(), reason, ...more }];
}

export function contributedParts(contributions: Contribution[]): Part[] {
  return contributions.flatMap(({ source, title, text, reason, ...more }) => titled(source, title, text, reason, more));
}

/** A file is given once, for its first reason. Other parts whose titles begin alike are numbered. */
export function openingOf(parts: Part[]): UserMessage {
  const byId = new Map<string, Part>();
  for (const part of parts) {
    if (byId.has(part.id) && part.files?.includes(part.id)) continue;
    let { id } = part;
    for (let number = 2; byId.has(id); number++) id = `${part.id}-${number}`;
    byId.set(id, { ...part, id });
  }
  return { kind: 'user', text: '', parts: [...byId.values()] };
}
