// Where a request to an address that someone else chose may go. Nothing here touches the network.
import ipaddr from 'ipaddr.js';
import { ForgeError } from '../errors';

/** An entry is `example.com`, `*.example.com` or an IP address, each with an optional `:port`, or a range such as `10.0.0.0/8`. */
export interface AddressRules {
  /** Never reached, whatever else is listed. */
  denied: string[];
  /** May be at a private address. */
  listed: string[];
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Entry = { name: string; port?: string } | { range: [Address, number]; port?: string };

/** What browsers and most servers take. */
export const MAX_URL_LENGTH = 8000;
const MAX_PORT = 65_535;
const globalUnicast = ipaddr.IPv6.parseCIDR('2000::/3');
const nat64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');

/** An IPv6 address that only carries an IPv4 one is judged as that. */
function parseAddress(host: string): Address | undefined {
  const text = host.replace(/^\[|\]$/g, '');
  if (!ipaddr.isValid(text)) return undefined;
  const address = ipaddr.process(text);
  const isCarrier = address instanceof ipaddr.IPv6 && address.match(nat64);
  return isCarrier ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

const nameOf = ({ hostname }: URL): string => hostname.replace(/\.+$/, '');
const portOf = ({ port, protocol }: URL): string => port || (protocol === 'https:' ? '443' : '80');

function parseEntry(text: string): Entry | undefined {
  if (ipaddr.isValidCIDR(text)) return { range: ipaddr.parseCIDR(text) };
  const [, wildcard = '', host, port] =
    /^(\*\.)?([\p{L}\p{N}_-][\p{L}\p{N}_.-]*|\[[\da-f:.]+\])(?::([1-9]\d*))?$/iu.exec(text) ?? [];
  const url = host && Number(port ?? 1) <= MAX_PORT ? URL.parse(`http://${host}`) : null;
  if (!url) return undefined;
  const address = parseAddress(url.hostname);
  if (!address) return { name: wildcard + nameOf(url), port };
  return wildcard ? undefined : { range: [address, address.toByteArray().length * 8], port };
}

export function isAddressEntry(text: string): boolean {
  return parseEntry(text) !== undefined;
}

function covers(entry: Entry | undefined, url: URL, address: Address | undefined): boolean {
  if (!entry || (entry.port && entry.port !== portOf(url))) return false;
  if ('range' in entry) return address?.kind() === entry.range[0].kind() && address.match(entry.range);
  return entry.name.startsWith('*.') ? nameOf(url).endsWith(entry.name.slice(1)) : nameOf(url) === entry.name;
}

/** The first entry that names the URL's host, or the address that it was found at. */
export function findEntry(entries: string[], url: URL, address = url.hostname): string | undefined {
  const parsed = parseAddress(address);
  return entries.find((entry) => covers(parseEntry(entry), url, parsed));
}

/** The entry for just this host and port. */
export function entryFor(url: URL): string {
  return `${nameOf(url)}:${portOf(url)}`;
}

/** Whatever is not on the public internet: this machine, local networks, and the reserved ranges. */
export function isPrivateAddress(text: string): boolean {
  const address = parseAddress(text);
  return address?.range() !== 'unicast' || (address instanceof ipaddr.IPv6 && !address.match(globalUnicast));
}

/** `base` is for a redirect's target, which may be relative. */
export function parseWebUrl(text: string, base?: URL): URL {
  const url = URL.parse(text.trim(), base?.href);
  const detail = 'Give one such as https://example.com/page.';
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ForgeError('INVALID_INPUT', 'The address is not an http or https URL.', { detail });
  if (url.username || url.password)
    throw new ForgeError('INVALID_INPUT', 'The address holds a user name or a password.', { detail });
  if (url.href.length > MAX_URL_LENGTH)
    throw new ForgeError('INVALID_INPUT', `The address is longer than ${MAX_URL_LENGTH} characters.`);
  return url;
}

/** Without `found`, what the URL alone tells. With it, the verdict on one address that its name has. */
export function findAddressRefusal(url: URL, { denied, listed }: AddressRules, found?: string): ForgeError | undefined {
  const address = found ?? url.hostname;
  const denial = findEntry(denied, url, address);
  if (denial) return new ForgeError('TOOL_NOT_ALLOWED', `${url.host} is denied by the domain rule "${denial}".`);

  const parsed = parseAddress(address);
  const isPrivate = found || parsed ? isPrivateAddress(address) : /(^|\.)localhost$/.test(nameOf(url));
  // Clouds hand out credentials at link-local addresses, so no name opens one: only the address itself does.
  const usable =
    parsed?.range() === 'linkLocal' ? listed.filter((text) => 'range' in (parseEntry(text) ?? {})) : listed;
  if (!isPrivate || findEntry(usable, url, address)) return undefined;
  const place = found ? `${url.host} (${found})` : url.host;
  return new ForgeError('TOOL_NOT_ALLOWED', `${place} is a private address that is not listed.`, {
    detail: 'Only the user can list it, with "forgepilot web setup --private" or on the Web tab of Extensions.',
    context: { privateAddress: true },
  });
}

/** In the words of the owner's outbound allowlist. The web tools' own list has no say there. */
export function notListed(url: URL): ForgeError {
  return new ForgeError('TOOL_NOT_ALLOWED', `${url.host} is not on the outbound allowlist.`, {
    detail: `The server's owner can add it with "forgepilot notify allow ${entryFor(url)}".`,
    context: { reason: 'notListed' },
  });
}

/** Refuses a private address that the owner has not listed. */
export function findUnlisted(url: URL, listed: string[], found?: string): ForgeError | undefined {
  return findAddressRefusal(url, { denied: [], listed }, found) && notListed(url);
}
