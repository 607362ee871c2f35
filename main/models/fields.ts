// What a user types of a model, checked and tidied. No message quotes a value that could be a secret.
import type { HeaderDraft } from '@shared/api/models';
import { DEFAULT_KEY_VARIABLE, NO_PROXY } from '@shared/domain/model-terms';
import { ForgeError } from '@shared/errors';

/** The connection depends on these. */
const reservedHeader = /^(host|content-(length|type)|transfer-encoding|connection|keep-alive|upgrade|expect|te)$/i;
const credentialHeader = /auth|key|token|secret|password|cookie|signature|credential/i;

export function invalid(message: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', message, { detail, recoverable: true });
}

export function checkedUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw invalid(
      "The model server's address is not an http or https URL.",
      'Give one such as http://localhost:11434 for Ollama, or http://localhost:8080/v1 for other servers.',
    );
  }
  if (url.username || url.password || url.search) {
    throw invalid(
      "The model server's address holds a password or a query.",
      'The address is stored and shown in plain text. Leave that part out, and give the key separately.',
    );
  }
  return `${url.origin}${url.pathname.replace(/\/+$/, '')}`;
}

export function checkedProxy(given: string): string {
  const text = given.trim();
  if (text.toLowerCase() === NO_PROXY) return NO_PROXY;
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (!url?.host || !/^(https?|socks5?):$/.test(url.protocol))
    throw invalid('The proxy is not a usable URL.', `Give one such as http://proxy.example:8080, or "${NO_PROXY}".`);
  if (url.username || url.password) {
    throw invalid(
      "The proxy's address holds a password.",
      'A profile is stored in plain text. Name a proxy with a password in HTTPS_PROXY, and none in the profile.',
    );
  }
  return `${url.protocol}//${url.host}`;
}

/** `what` begins the message. */
export function checkedSecret(text: string | null | undefined, what = 'The key'): string | null {
  const secret = text?.trim() || null;
  if (secret === null || /^[\x20-\x7e]+$/.test(secret)) return secret;
  throw invalid(
    `${what} holds a line break or a character that no key has.`,
    'Copy it again, without what surrounds it.',
  );
}

export function checkedVariable(given: string): string {
  const name = given.trim().replace(/^\$/, '');
  if (!/^[A-Za-z_]\w*$/.test(name)) {
    throw invalid(
      'That is not the name of an environment variable.',
      'Give the name, such as OPENAI_API_KEY, and not its value.',
    );
  }
  if (/^FORGEPILOT_/i.test(name) && name !== DEFAULT_KEY_VARIABLE)
    throw invalid(`${name} is one of ForgePilot's own names.`, `Use ${DEFAULT_KEY_VARIABLE}, or a name of your own.`);
  return name;
}

function checkedHeader({ name: given, secret, variable, text }: HeaderDraft): HeaderDraft {
  const name = given.trim();
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    throw invalid("A header's name holds a character that none may have.", 'Use letters, digits and "-".');
  if (reservedHeader.test(name)) throw invalid(`The header ${name} cannot be set.`, 'Leave it out.');
  if ([secret, variable, text].filter((value) => value !== undefined).length > 1)
    throw invalid(`The header ${name} has more than one value.`, 'Give it a secret, a variable or plain text.');
  if (variable !== undefined) return { name, variable: checkedVariable(variable) };
  if (text !== undefined && credentialHeader.test(name)) {
    throw invalid(
      `The header ${name} looks like a credential, so it is not stored as plain text.`,
      'Keep it in the keychain, or take it from a variable.',
    );
  }
  const value = checkedSecret(secret ?? text, `The header ${name}`);
  return value === null ? { name } : { name, [text === undefined ? 'secret' : 'text']: value };
}

export function checkedHeaders(given: HeaderDraft[] = []): HeaderDraft[] {
  const headers = given.map(checkedHeader);
  const names = headers.map(({ name }) => name.toLowerCase());
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) throw invalid(`The header ${twice} is given twice.`, 'Give it once.');
  return headers;
}

export function headerWithoutValue(name: string): ForgeError {
  return invalid(`The header ${name} has no value.`, 'Give it one, or leave it out.');
}

export function tidyTags(tags: string[]): string[] {
  return [...new Set(tags.map((tag) => tag.trim().toLowerCase()).filter(Boolean))];
}
