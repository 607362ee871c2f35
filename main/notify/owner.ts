import type { Caller } from '@shared/domain/caller';

/** Whoever comes over the socket, in the desktop app or with the token that `serve` printed. */
export function isServerOwner({ tokenId }: Caller): boolean {
  return tokenId === undefined;
}
