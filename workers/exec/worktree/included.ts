import fs from 'node:fs/promises';
import path from 'node:path';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import { toErrorData } from '@shared/errors';
import { type Entry, foldersAbove, readEntry, statOf } from '../files/entry';
import { dependencyFolders, measureNewFiles } from '../repository/capture';
import type { Repository } from '../repository/repository';
import { nulTerminated } from '../repository/trees';
import { nameSome } from '../wording';

const LIST_NAME = '.worktreeinclude';
/** Older than any source, so that no build tool takes included output for up to date. Zip needs 1980 or later. */
const LONG_AGO = new Date('2000-01-01T00:00:00Z');

/** Libraries often ignore theirs. Without it a check would choose other versions than the user has installed. */
const lockfiles = [
  'Cargo.lock',
  'package-lock.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'uv.lock',
  'poetry.lock',
  'pdm.lock',
  'Pipfile.lock',
];

export interface Included {
  /** From the top. */
  files: string[];
  warnings: string[];
}

async function findListed({ git, prefix }: Repository): Promise<string[]> {
  const query = ['ls-files', '-z', '--others', '--ignored', `--exclude-per-directory=${LIST_NAME}`];
  return (await git.list([...query, '--', prefix || '.'])).filter(
    (file) => !file.split('/').some((name) => dependencyFolders.includes(name)),
  );
}

/** The user's, in these folders, that the checkout lacks. */
async function findLockfiles(top: string, folders: string[], worktree: string): Promise<string[]> {
  const files = folders.flatMap((folder) => lockfiles.map((name) => path.posix.join(folder, name)));
  const found = files.map(async (file) =>
    (await statOf(path.join(top, file)))?.isFile() && (await hasRoomFor(worktree, file)) ? [file] : [],
  );
  return (await Promise.all(found)).flat();
}

/** Those that a base leaves out by rule: ignored ones, and those that may hold secrets. */
async function leftOutByRule({ git }: Repository, matches: string[]): Promise<string[]> {
  if (matches.length === 0) return [];
  // This command refuses literal paths. "./" keeps a leading colon from being read as a pattern's.
  const ignored = await git
    .withVariables({ GIT_LITERAL_PATHSPECS: '0' })
    .list(['check-ignore', '-z', '--no-index', '--stdin'], {
      input: nulTerminated(matches.map((file) => `./${file}`)),
      accepts: (exitCode) => exitCode === 1,
    });
  const isIgnored = new Set(ignored);
  return matches.filter((file) => isIgnored.has(`./${file}`) || isSensitivePath(file));
}

/** Git would find no pattern in it, and say nothing. */
function isUnreadable({ kind, bytes }: Entry): boolean {
  return kind === 'link' || /\0|\r[^\r\n]/.test(bytes.toString());
}

async function hasRoomFor(worktree: string, file: string): Promise<boolean> {
  for (const folder of foldersAbove(file)) {
    if ((await statOf(path.join(worktree, folder)))?.isDirectory() === false) return false;
  }
  return !(await statOf(path.join(worktree, file)));
}

/** Copies what the user's `.worktreeinclude` files name, and their ignored lockfiles, into `worktree`. */
export async function copyIncludedFiles(repository: Repository, worktree: string): Promise<Included> {
  const { top, prefix } = repository;
  const folders = ['', ...foldersAbove(prefix)];
  const lists = await Promise.all(folders.map((folder) => readEntry(path.join(top, folder, LIST_NAME))));
  const included: Included = { files: [], warnings: [] };
  if (lists.some((list) => list && isUnreadable(list))) {
    included.warnings.push(`${LIST_NAME} was not read. It must be a file, not a link, in UTF-8 with LF or CRLF.`);
  }
  const leftOut: string[] = [];
  try {
    const listed = lists.some((list) => list !== null) ? await findListed(repository) : [];
    const matches = await leftOutByRule(repository, [...listed, ...(await findLockfiles(top, folders, worktree))]);
    await measureNewFiles(top, matches);
    for (const file of matches) {
      const [source, copy] = [path.join(top, file), path.join(worktree, file)];
      // A link would let the task write to the user's copy, or read a secret under a harmless name.
      if (!(await statOf(source))?.isFile()) leftOut.push(file);
      else if (await hasRoomFor(worktree, file)) {
        included.files.push(file);
        await fs.mkdir(path.dirname(copy), { recursive: true });
        await fs.copyFile(source, copy, fs.constants.COPYFILE_FICLONE);
        await fs.utimes(copy, LONG_AGO, LONG_AGO);
      }
    }
  } catch (error) {
    included.warnings.push(`What ${LIST_NAME} names was not fully copied: ${toErrorData(error).message}`);
  }
  if (leftOut.length > 0) {
    included.warnings.push(`${LIST_NAME} names links or repositories, which are not copied: ${nameSome(leftOut)}.`);
  }
  return included;
}
