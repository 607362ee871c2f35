import { ForgeError } from '@shared/errors';
import type { ModelServer } from '@shared/workers/agent';
import { dialects } from './dialects';

/** A shorter value is a word such as "true" or "prod", and masking it would garble a message. */
const MIN_SECRET_LENGTH = 8;
/** People give a server that wants no key a letter or two. */
const MIN_KEY_LENGTH = 4;
const managedByTransport = /^(host|content-length|connection|keep-alive|transfer-encoding|upgrade|expect)$/;

function customHeaders({ headers = {} }: ModelServer): [string, string][] {
  return Object.entries(headers).map(([given, value]) => {
    const name = given.trim().toLowerCase();
    if (/^[\w!#$%&'*+.^`|~-]+$/.test(name) && !managedByTransport.test(name) && /^[\t\x20-\x7e]*$/.test(value))
      return [name, value];
    // The value is not quoted, because it may be a key.
    throw new ForgeError('INVALID_INPUT', `The header ${JSON.stringify(given)} cannot be sent.`, {
      detail: 'A name has no spaces, a value is one line of ASCII, and headers such as Host are set by ForgePilot.',
    });
  });
}

/** The user's own come last, so that a gateway can be given its key in any form. */
export function headersFor(server: ModelServer): Record<string, string> {
  const { provider, apiKey } = server;
  const dialect = dialects[provider];
  return {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'ForgePilot',
    ...dialect.headers,
    ...(apiKey && dialect.keyHeader(apiKey)),
    ...Object.fromEntries(customHeaders(server)),
  };
}

export function withoutCredentials(text: string, { apiKey, headers = {} }: ModelServer): string {
  const values = Object.values(headers).map((value) => value.trim().replace(/^(Bearer|Basic) +/i, ''));
  const secrets = [
    ...(apiKey && apiKey.length >= MIN_KEY_LENGTH ? [apiKey] : []),
    ...values.filter(({ length }) => length >= MIN_SECRET_LENGTH),
  ];
  return secrets.reduce((safe, secret) => safe.replaceAll(secret, '[key]'), text);
}
