// A site's agentskills.io discovery index, and the downloads that it names.
import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import { isSkillName, MAX_SKILL_DESCRIPTION_LENGTH } from '@shared/domain/skill-terms';
import { ForgeError } from '@shared/errors';
import { type AddressRules, entryFor, parseWebUrl } from '@shared/node/address-rules';
import { guardedFetch, type GuardedResponse } from '@shared/node/guarded-fetch';
import { isLoopback, type Network } from '@shared/node/outbound';
import { textOf } from '@shared/node/text-bytes';
import type { IndexEntry } from '@shared/workers/exec-skills';
import { readJsonValue } from '@shared/domain/json-file';
import { makePrivateFolder } from '../files/task-folder';
import { type PlainFile, unpack } from './archive';
import { readSkillsUnder } from './find';

export interface Way {
  network: Network;
  rules: AddressRules;
}

const SCHEMA = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';
const INDEX_PATH = '.well-known/agent-skills/index.json';
/** Version 0.1.0 had another place, and no digests. */
const OLD_INDEX_PATH = '.well-known/skills/index.json';
/** Several thousand entries. */
const indexLimits = { maxBytes: 2 * 1024 * 1024, timeoutMs: 30_000 };
const downloadLimits = { maxBytes: 20 * 1024 * 1024, timeoutMs: 120_000 };

/** A digest proves nothing if the index that states it could have been changed on its way. */
function requireSecure(url: URL): true {
  if (url.protocol === 'https:' || isLoopback(url.hostname)) return true;
  throw new ForgeError('INVALID_INPUT', `${url.host} would be reached without https, so its index cannot be trusted.`);
}

/** In the order in which they are tried. A site may live below a path, or be named by one of its pages. */
export function indexAddresses(site: string): URL[] {
  const url = parseWebUrl(site.includes('://') ? site : `https://${site.trim()}`);
  requireSecure(url);
  if (/\.json$/i.test(url.pathname)) return [url];
  const below = url.pathname.replace(/\/\.well-known(\/.*)?$/, '').replace(/\/+$/, '');
  const bases = [...new Set([`${url.origin}${below}/`, `${url.origin}/`])];
  return [INDEX_PATH, OLD_INDEX_PATH].flatMap((file) => bases.map((base) => new URL(file, base)));
}

/** The site that the user named may be at a private address. What it points to may not, unless that is listed. */
const forSite = ({ network, rules }: Way, site: URL): Way => ({
  network,
  rules: { ...rules, listed: [...rules.listed, entryFor(site)] },
});

function requireOk({ ok, status, url }: GuardedResponse): void {
  if (ok) return;
  const message = `The address ${url.origin}${url.pathname} answered with status ${status}.`;
  throw new ForgeError('IO_ERROR', message, { recoverable: true });
}

function entryOf(given: unknown, base: URL, isOld: boolean): IndexEntry[] {
  const field = (key: string): string => {
    const value = (given as Record<string, unknown> | null)?.[key];
    return typeof value === 'string' ? value.trim() : '';
  };
  const [name, type, digest] = [
    clipEnd(field('name'), 100),
    field('type').toLowerCase(),
    field('digest').toLowerCase(),
  ];
  if (!name) return [];
  const url = (field('url') && URL.parse(field('url'), base.href)?.href) || '';
  const isVerifiable = !isOld && /^sha256:[0-9a-f]{64}$/.test(digest);
  const problems = [
    !isVerifiable && 'The index gives no sha256 digest for it, so it cannot be verified.',
    type !== 'skill-md' && type !== 'archive' && 'Its type is neither "skill-md" nor "archive".',
    !isSkillName(name) && 'Its name is not up to 64 of a-z, 0-9 and single hyphens.',
    !url && 'The index gives no address for it.',
  ];
  const description = clipEnd(field('description').replace(/\s+/g, ' '), MAX_SKILL_DESCRIPTION_LENGTH);
  const problem = problems.find((one) => one !== false) ?? null;
  return [{ name, description, type, url, digest: isVerifiable ? digest : null, problem }];
}

/** Null for what is no index, such as the page that some sites give for any address. */
export function parseIndex(bytes: Buffer, base: URL): IndexEntry[] | null {
  const { value: index, fault } = readJsonValue(textOf(bytes)?.toString() ?? '');
  if (fault) return null;
  const { $schema, skills } = (index ?? {}) as { $schema?: unknown; skills?: unknown };
  if ($schema !== undefined && $schema !== SCHEMA) {
    const version = clipEnd(JSON.stringify($schema), 200);
    throw new ForgeError('INVALID_INPUT', `The index has a "$schema" that is not known: ${version}.`);
  }
  if (!Array.isArray(skills)) return null;
  const entries = new Map<string, IndexEntry>();
  for (const entry of skills.flatMap((given) => entryOf(given, base, $schema === undefined)))
    if (!entries.has(entry.name)) entries.set(entry.name, entry);
  return [...entries.values()];
}

export async function fetchIndex(way: Way, site: string): Promise<{ index: string; entries: IndexEntry[] }> {
  let refused: GuardedResponse | undefined;
  for (const url of indexAddresses(site)) {
    const headers = { accept: 'application/json' };
    const response = await guardedFetch(url, { ...forSite(way, url), ...indexLimits, headers, follows: requireSecure });
    const entries = response.ok && parseIndex(response.body, response.url);
    if (entries) return { index: url.href, entries };
    if (!response.ok && response.status !== 404) refused ??= response;
  }
  if (refused) requireOk(refused);
  throw new ForgeError('INVALID_INPUT', `${site} has no index of skills that can be read.`, {
    detail: `It should be JSON with a list of "skills", at /${INDEX_PATH}.`,
  });
}

export async function downloadSkill(way: Way, index: string, entry: IndexEntry, folder: string): Promise<void> {
  const headers = { 'accept-encoding': 'identity' };
  const response = await guardedFetch(entry.url, { ...forSite(way, new URL(index)), ...downloadLimits, headers });
  requireOk(response);
  const { body } = response;
  if (`sha256:${hash('sha256', body)}` !== entry.digest) {
    throw new ForgeError('INVALID_INPUT', `The download of "${entry.name}" does not match the digest in the index.`, {
      detail: 'It is damaged or has been changed, so it was not used.',
    });
  }
  const files: PlainFile[] =
    entry.type === 'archive' ? await unpack(body) : [{ name: 'SKILL.md', content: body, executable: false }];
  for (const { name, content, executable } of files) {
    const file = path.join(folder, name);
    await makePrivateFolder(path.dirname(file));
    await fs.writeFile(file, content, { flag: 'wx', mode: executable ? 0o700 : 0o600, flush: true });
  }
  const [{ problem } = { problem: null }] = await readSkillsUnder(folder, { name: entry.name });
  if (problem) throw new ForgeError('INVALID_INPUT', `The skill "${entry.name}" is broken.`, { detail: problem });
}
