import { lstat, readdir } from 'node:fs/promises';
import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import { dangers, type ProjectScript, type TrustReport } from '@shared/domain/trust-report';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { IndexerScope } from '@shared/workers/indexer';
import { readText } from '../detection/manifest-folder';
import { listEveryFile } from '../file-list';
import { findDangers } from './dangers';
import { type Entry, sources } from './sources';

/** A large monorepo's manifests, read in about a second. Those nearest the root come first. */
const MAX_FILES = 1000;
const MAX_FILE_BYTES = 256 * 1024;
/** For each list: more than a person reads, and together about one page of the API. */
const MAX_LISTED = 50;
const MAX_ENTRIES_OF_FILE = 10;
const MAX_COMMAND_LENGTH = 300;
const MAX_NAME_LENGTH = 80;

/** A clone has none that came from elsewhere, but an unpacked archive can. The resolver keeps everyone else out of here. */
async function gitFiles(root: string): Promise<string[]> {
  const is = (kind: 'isFile' | 'isDirectory', file: string): Promise<boolean> =>
    lstat(path.join(root, file)).then(
      (entry) => entry[kind](),
      () => false,
    );
  if (!(await is('isDirectory', '.git'))) return [];
  const entries = (await is('isDirectory', '.git/hooks'))
    ? await readdir(path.join(root, '.git/hooks'), { withFileTypes: true })
    : [];
  const hooks = entries.filter((entry) => entry.isFile() && !entry.name.endsWith('.sample'));
  return [
    ...((await is('isFile', '.git/config')) ? ['.git/config'] : []),
    ...hooks.map(({ name }) => `.git/hooks/${name}`),
  ];
}

async function readSource(root: string, file: string): Promise<string> {
  const { absolute, relative } = file.startsWith('.git/')
    ? { absolute: path.join(root, file), relative: file }
    : await resolveWorkspacePath(root, file);
  if (isSensitivePath(relative)) throw new Error('It is a link to a sensitive file.');
  return ((await readText(absolute, MAX_FILE_BYTES)) ?? '').replace(/\r\n?/g, '\n');
}

function judge(file: string, { name, command, danger }: Entry): ProjectScript {
  // Padding must not push the rest of a command out of sight.
  const words = command.replace(/\s+/g, ' ').trim();
  return {
    path: file,
    name: clipEnd(name, MAX_NAME_LENGTH),
    command: clipEnd(words, MAX_COMMAND_LENGTH),
    dangers: [...findDangers(words), ...(danger ? [danger] : [])],
  };
}

const gravity = (script: ProjectScript): number => Math.min(...script.dangers.map((danger) => dangers.indexOf(danger)));

/** Reads the project's scripts and configuration, and runs nothing. */
export async function inspectTrust(scope: IndexerScope): Promise<TrustReport> {
  const { paths, complete } = await listEveryFile(scope);
  let truncated = !complete;
  function first<Item>(count: number, items: Item[]): Item[] {
    truncated ||= items.length > count;
    return items.slice(0, count);
  }
  const found = [...(await gitFiles(scope.root)), ...paths].flatMap((file) => {
    const source = sources.find((candidate) => candidate.paths.test(file));
    return source && !isSensitivePath(file) ? [{ file, source }] : [];
  });

  const dangerous: ProjectScript[][] = [];
  const scripts: ProjectScript[][] = [];
  const configuration: TrustReport['configuration'] = [];
  const problems: TrustReport['problems'] = [];
  for (const { file, source } of first(MAX_FILES, found)) {
    const entries = await readSource(scope.root, file)
      .then(source.read)
      .catch((error: Error): Entry[] => (problems.push({ path: file, message: error.message }), []));
    const judged = entries.map((entry) => judge(file, entry));
    const listed = judged.filter(({ command }, index) => command && !entries[index]?.isLine);
    dangerous.push(judged.filter((script) => script.dangers.length > 0));
    if (!source.kind) scripts.push(listed);
    else if (source.kind !== 'git' || listed.length > 0) {
      configuration.push({ path: file, kind: source.kind, entries: first(MAX_ENTRIES_OF_FILE, listed) });
    }
  }
  const lists = {
    dangerous: first(
      MAX_LISTED,
      dangerous.flat().sort((one, other) => gravity(one) - gravity(other)),
    ),
    scripts: first(MAX_LISTED, scripts.flat()),
    configuration: first(MAX_LISTED, configuration),
    sensitiveFiles: first(MAX_LISTED, paths.filter(isSensitivePath)),
    problems: first(MAX_LISTED, problems),
  };
  return { ...lists, truncated };
}
