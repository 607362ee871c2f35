import { InvalidArgumentError } from 'commander';

/** The origin at which users reach a reverse proxy. A bare host name means HTTPS. */
export function parsePublicUrl(text: string): string {
  const given = text.trim();
  const address = given.includes('://') ? given : `https://${given}`;
  const url = URL.canParse(address) ? new URL(address) : null;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InvalidArgumentError('It must be an address such as https://forge.example.com.');
  if (url.href !== `${url.origin}/`)
    throw new InvalidArgumentError('It takes a host name and a port alone: the workbench cannot lie under a path.');
  return url.origin;
}

const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);

/** Null where nothing leaves this machine unencrypted. */
export function warnOfExposure(host: string, publicUrl?: string): string | null {
  const risk = 'without TLS, tokens and your code travel unencrypted';
  if (!isLoopback(host)) {
    const advice = publicUrl?.startsWith('https:')
      ? 'Let only your proxy reach this port.'
      : 'Use an SSH port forward to loopback, or a reverse proxy with TLS.';
    return `Warning: on ${host}, other machines can connect, and ${risk}. ${advice}`;
  }
  if (publicUrl?.startsWith('http:') && !isLoopback(new URL(publicUrl).hostname))
    return `Warning: ${publicUrl} is plain HTTP, and ${risk}. Give the proxy a certificate.`;
  return null;
}
