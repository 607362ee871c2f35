// Where a channel may send. Nothing here touches the network.
import { type OutboundKind, serviceUrls } from '@shared/domain/notify-terms';
import { ForgeError } from '@shared/errors';
import { type AddressRules, entryFor, findAddressRefusal, findEntry } from '@shared/node/address-rules';

/** A private address is refused in the words of the web tools, whose list has no say here. */
export function notListed(url: URL): ForgeError {
  return new ForgeError('TOOL_NOT_ALLOWED', `${url.host} is not on the outbound allowlist.`, {
    detail: `The server's owner can add it with "forgepilot notify allow ${entryFor(url)}".`,
  });
}

/** A webhook may be at any public address, a chat service only at its own. All else must be listed. */
export function findDestinationRefusal(kind: OutboundKind, url: URL, rules: AddressRules): ForgeError | undefined {
  const refusal = findAddressRefusal(url, rules);
  if (refusal) return refusal.context.privateAddress ? notListed(url) : refusal;
  const isUsual = kind === 'webhook' || url.origin === serviceUrls[kind];
  return isUsual || findEntry(rules.listed, url) ? undefined : notListed(url);
}
