// Where a channel may send. Nothing here touches the network.
import { type OutboundKind, serviceUrls } from '@shared/domain/notify-terms';
import type { ForgeError } from '@shared/errors';
import { type AddressRules, findAddressRefusal, findEntry, notListed } from '@shared/node/address-rules';

/** A webhook may be at any public address, a chat service only at its own. All else must be listed. */
export function findDestinationRefusal(kind: OutboundKind, url: URL, rules: AddressRules): ForgeError | undefined {
  const refusal = findAddressRefusal(url, rules);
  if (refusal) return refusal.context.privateAddress ? notListed(url) : refusal;
  const isUsual = kind === 'webhook' || url.origin === serviceUrls[kind];
  return isUsual || findEntry(rules.listed, url) ? undefined : notListed(url);
}
