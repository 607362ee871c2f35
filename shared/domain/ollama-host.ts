const OLLAMA_PORT = '11434';
const portOfScheme: Record<string, string> = { http: '80', https: '443' };

/** A server that listens on every address is reached on loopback; Windows cannot connect to the wildcard itself. */
const loopbackOfWildcard = new Map([
  ['', '127.0.0.1'],
  ['0.0.0.0', '127.0.0.1'],
  ['::', '::1'],
]);

function splitHostAndPort(authority: string): { name: string; port?: string } {
  const [, bracketed, plain, port] = /^(?:\[(.*)\]|([^:]*))(?::([^:]*))?$/.exec(authority) ?? [];
  // What does not match is an IPv6 address without brackets, which can have no port.
  return { name: bracketed ?? plain ?? authority, port };
}

/** The server's root for a value of `OLLAMA_HOST`. As in Ollama, a bare host has port 11434 and `http://host` has 80. */
export function ollamaBaseUrl(host: string | undefined): string {
  const value = (host ?? '').replace(/^[\s"']+|[\s"']+$/g, '');
  if (value === 'ollama.com') return 'https://ollama.com';

  const [, givenScheme, authority = '', path = ''] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(value) ?? [];
  const scheme = givenScheme?.toLowerCase() ?? 'http';
  const defaultPort = (givenScheme && portOfScheme[scheme]) || OLLAMA_PORT;
  const given = splitHostAndPort(authority);
  const name = loopbackOfWildcard.get(given.name) ?? given.name;
  const port = given.port && /^\d+$/.test(given.port) && Number(given.port) <= 65_535 ? given.port : defaultPort;
  const portSuffix = port === portOfScheme[scheme] ? '' : `:${port}`;
  return `${scheme}://${name.includes(':') ? `[${name}]` : name}${portSuffix}${path.replace(/\/+$/, '')}`;
}
