// A skill's archive is judged whole, in memory, before a file is written. No link is ever created.
import { constants } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { MAX_SKILL_FILES, MAX_SKILL_MB } from '@shared/domain/skill-terms';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { type EntryData, Parser } from 'tar';
import { isSkillFile } from './find';
import { readZip, type ZipEntry } from './zip';

export interface PlainFile {
  name: string;
  content: Uint8Array;
  executable: boolean;
}
/** A link's `target` is relative to its own folder. */
type Member = PlainFile | { name: string; target: string };
type Admit = (name: string, bytes: number) => void;

const MAX_BYTES = MAX_SKILL_MB * 1024 * 1024;
/** For an entry's headers and padding in a tar file. */
const TAR_ENTRY_BYTES = 2048;

const isGzip = (bytes: Buffer): boolean => bytes.toString('hex', 0, 2) === '1f8b';
const isExecutable = (mode: number): boolean => (mode & 0o100) !== 0;
const withSlashes = (name: string): string => name.replaceAll('\\', '/');
const isAbsolute = (name: string): boolean => /^(\/|[a-z]:)/i.test(withSlashes(name));

function tooLarge(): ForgeError {
  const message = `The archive holds more than it states, or over ${MAX_SKILL_MB} MB or ${MAX_SKILL_FILES} files.`;
  return new ForgeError('QUOTA_EXCEEDED', message);
}

function escaping(name: string): ForgeError {
  return new ForgeError('PATH_OUTSIDE_WORKSPACE', `"${name}" in the archive leads out of the skill's folder.`);
}

function admission(): Admit {
  let [count, total] = [0, 0];
  return (name, bytes) => {
    if (isAbsolute(name) || withSlashes(name).split('/').includes('..')) throw escaping(name);
    if (++count > MAX_SKILL_FILES || (total += bytes) > MAX_BYTES) throw tooLarge();
  };
}

function tarMember({ path: name, type, mode = 0, linkpath = '' }: EntryData, content: Buffer): Member[] {
  if (type === 'Directory') return [];
  if (['File', 'OldFile', 'ContiguousFile'].includes(type)) return [{ name, content, executable: isExecutable(mode) }];
  if (type === 'SymbolicLink') return [{ name, target: linkpath }];
  if (type !== 'Link') throw new Error(`${name} is neither a file nor a folder`);
  // A hard link names its file from the archive's top.
  if (isAbsolute(linkpath)) throw escaping(name);
  return [{ name, target: path.posix.relative(`/top/${path.posix.dirname(name)}`, `/top/${linkpath}`) }];
}

async function readTar(bytes: Buffer, admit: Admit): Promise<Member[]> {
  const maxOutputLength = MAX_BYTES + MAX_SKILL_FILES * TAR_ENTRY_BYTES;
  // A server that names gzip as the content's encoding has had it taken off already.
  const tar = isGzip(bytes) ? await promisify(gunzip)(bytes, { maxOutputLength }) : bytes;
  const parser = new Parser({ strict: true });
  parser.push(tar);
  parser.end();
  const entries: { entry: EntryData; chunks: Uint8Array[] }[] = [];
  for (let event = parser.next(); event; event = parser.next()) {
    if (event.type === 'body') entries.at(-1)?.chunks.push(event.data);
    if (event.type !== 'entry') continue;
    admit(event.entry.path, event.entry.size);
    entries.push({ entry: event.entry, chunks: [] });
  }
  return entries.flatMap(({ entry, chunks }) => tarMember(entry, Buffer.concat(chunks)));
}

function zipMember({ name, content, mode }: ZipEntry): Member {
  const isLink = (mode & constants.S_IFMT) === constants.S_IFLNK;
  return isLink ? { name, target: content.toString() } : { name, content, executable: isExecutable(mode) };
}

/** Without what macOS adds, and without a single folder around everything. */
function rooted(given: Member[]): Member[] {
  const members = given
    .map((member) => ({ ...member, name: path.posix.normalize(withSlashes(member.name)) }))
    .filter(({ name }) => !/(^|\/)(__MACOSX\/|\._|\.DS_Store$)/.test(name));
  const top = /^[^/]+\//.exec(members[0]?.name ?? '')?.[0];
  if (!top || members.some(({ name }) => !name.startsWith(top))) return members;
  return members.map((member) => ({ ...member, name: member.name.slice(top.length) }));
}

/** Each link becomes a copy of the file that it leads to. */
function withoutLinks(members: Member[]): PlainFile[] {
  const byName = new Map(members.map((member) => [member.name, member]));
  const admit = admission();
  return members.map((member) => {
    const { name } = member;
    if ('target' in member && isAbsolute(member.target)) throw escaping(name);
    const leadsTo = 'target' in member ? path.posix.join(name, '..', withSlashes(member.target)) : name;
    if (leadsTo.split('/')[0] === '..') throw escaping(name);
    const file = byName.get(leadsTo);
    if (!file || 'target' in file)
      throw new ForgeError('INVALID_INPUT', `"${name}" in the archive is a link to something other than a file.`);
    admit(name, file.content.length);
    return { ...file, name };
  });
}

/** As a file system that ignores case and Unicode's forms sees them. A folder takes its name too. */
function hasNamesakes(files: PlainFile[]): boolean {
  // In this order, what a folder holds comes right after a file of the folder's name.
  const names = files.map(({ name }) => `${name.normalize().toLowerCase()}/`).sort();
  return names.some((name, at) => names[at + 1]?.startsWith(name));
}

/** Takes a zip or a tar.gz, as its first bytes tell. */
export async function unpack(bytes: Buffer): Promise<PlainFile[]> {
  let members: Member[];
  try {
    const isZip = bytes.toString('hex', 0, 4) === '504b0304';
    members = isZip ? (await readZip(bytes, admission())).map(zipMember) : await readTar(bytes, admission());
  } catch (error) {
    if (error instanceof ForgeError) throw error;
    if (hasCode(error, 'ERR_BUFFER_TOO_LARGE')) throw tooLarge();
    throw new ForgeError('INVALID_INPUT', `The archive is no sound tar.gz or zip: ${toErrorData(error).message}.`);
  }
  const files = withoutLinks(rooted(members));
  if (!files.some(({ name }) => isSkillFile(name)))
    throw new ForgeError('INVALID_INPUT', 'The archive has no SKILL.md at its top.');
  if (hasNamesakes(files)) throw new ForgeError('INVALID_INPUT', 'The archive has two files of one name.');
  return files;
}
