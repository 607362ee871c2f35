import type { Message, Part } from '@shared/domain/conversation';
import { IMAGE_TOKENS } from '../providers/pictures';

/** Code averages three to four bytes a token and Chinese about three, so this errs towards too many tokens. */
export const BYTES_PER_TOKEN = 3;

export function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}

export function imageTokens(holder: Message | Part): number {
  return 'images' in holder ? (holder.images?.length ?? 0) * IMAGE_TOKENS : 0;
}

/** An entry never changes, so what is worked out from it in one round holds in all later ones. */
export function remembered<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key) as Value;
  };
}

/** One more than its own, for what parts it from the next. */
export const tokensOf: (message: Message) => number = remembered(
  (message) => estimateTokens(message) + imageTokens(message) + 1,
);
