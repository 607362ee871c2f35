// One commit of a repository. It is never checked out, so no hook, filter, attribute or submodule comes into play.
import fs from 'node:fs/promises';
import { devNull } from 'node:os';
import { BYTES_PER_MB, totalBytes } from '@shared/domain/disk-use';
import { MAX_DOWNLOAD_MB, MAX_DOWNLOAD_SECONDS } from '@shared/domain/plugin-terms';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { Git } from '@shared/node/git';
import type { StageParams } from '@shared/workers/exec-plugins';
import { runWithPrograms } from '../git/user-git';
import { LINK_MODE, SUBMODULE_MODE } from '../repository/trees';
import { walk } from '../worktree/walk';
import { requireWithinLimits, type SourceFile } from './tree';

type Request = StageParams & { remote: NonNullable<StageParams['remote']> };

const MEASURE_MS = 250;
const SILENCE_SECONDS = 60;

export interface Fetched {
  commit: string;
  files: SourceFile[];
  submodules: string[];
}

function settingsFor(location: string): Record<string, string> {
  const settings = Object.entries({
    'core.hooksPath': devNull,
    'core.fsmonitor': 'false',
    'gc.auto': '0',
    'maintenance.auto': 'false',
    // It stays one pack, whose size on the disk is what was downloaded.
    'fetch.unpackLimit': '1',
    // These three keep it to the address that is on record.
    'http.followRedirects': 'false',
    'transfer.bundleURI': 'false',
    [`url.${location}.insteadOf`]: location,
  });
  const variables = settings.flatMap(([key, value], at): [string, string][] => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(settings.length) };
}

function explain(error: unknown): never {
  if (!hasCode(error, 'GIT_OPERATION_FAILED', 'COMMAND_TIMEOUT')) throw error;
  const { code, message, context } = toErrorData(error);
  if (context.reason === 'credentials') throw error;
  throw new ForgeError(code, message, {
    detail: 'Check the address and the ref. A commit needs its whole id. Redirects are not followed.',
    recoverable: true,
  });
}

async function download(request: Request, gitFolder: string, job: AbortController): Promise<void> {
  const { copy, source, remote, env, offline } = request;
  const variables = {
    ...request.variables,
    ...settingsFor(source.location),
    GIT_DIR: gitFolder,
    GIT_ALLOW_PROTOCOL: remote.protocol,
    // A partial clone on this machine would fetch what it lacks, through whatever program it names.
    GIT_NO_LAZY_FETCH: '1',
  };
  const tooMuch = new ForgeError(
    'INVALID_INPUT',
    `A plugin's repository must arrive within ${MAX_DOWNLOAD_MB} MB and ${MAX_DOWNLOAD_SECONDS} s.`,
    { detail: "Clone it yourself, and install the plugin's folder." },
  );
  async function measure(): Promise<void> {
    let bytes = 0;
    await walk(gitFolder, (_file, { size }) => (bytes += size));
    if (bytes > MAX_DOWNLOAD_MB * BYTES_PER_MB) job.abort(tooMuch);
  }
  const meter = setInterval(() => void measure(), MEASURE_MS);
  const deadline = setTimeout(() => job.abort(tooMuch), MAX_DOWNLOAD_SECONDS * 1000);
  const flags = ['--progress', '--depth=1', '--no-tags', '--no-recurse-submodules'];
  try {
    await runWithPrograms(
      { projectId: copy, env },
      { variables, offline, silenceSeconds: SILENCE_SECONDS },
      gitFolder,
      ['fetch', ...flags, '--', source.location, source.ref ?? 'HEAD'],
      { reaches: [remote] },
    ).catch(explain);
    await measure();
  } finally {
    clearInterval(meter);
    clearTimeout(deadline);
  }
  job.signal.throwIfAborted();
}

async function listCommit(git: Git, commit: string, subfolder = ''): Promise<Omit<Fetched, 'commit'>> {
  const tree = `${commit}:${subfolder}`;
  if ((await git.text(['cat-file', '-t', tree], { accepts: () => true })) !== 'tree') {
    throw new ForgeError('INVALID_INPUT', `The repository has no folder ${subfolder} at that ref.`, {
      detail: 'Give its path from the top of the repository.',
    });
  }
  const entries = (await git.list(['ls-tree', '-r', '-l', '-z', tree])).map((line) => {
    const [, mode = '', id = '', size = '', path = ''] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
    return { mode, id, bytes: Number(size), path };
  });
  const blobs = entries.filter(({ mode }) => mode !== SUBMODULE_MODE);
  requireWithinLimits(entries.length, totalBytes(blobs));
  const input = `${blobs.map(({ id }) => id).join('\n')}\n`;
  const { stdout } = await git.run(['cat-file', '--batch'], { input });
  let at = 0;
  const files = blobs.map(({ mode, bytes, path }): SourceFile => {
    const start = stdout.indexOf('\n', at) + 1;
    at = start + bytes + 1;
    const kind = mode === LINK_MODE ? 'link' : mode === '100755' ? 'executable' : 'file';
    return { path, kind, bytes, read: () => Promise.resolve(stdout.subarray(start, start + bytes)) };
  });
  return { files, submodules: entries.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path }) => path) };
}

export async function fetchCommit(request: Request, gitFolder: string, job: AbortController): Promise<Fetched> {
  await fs.mkdir(gitFolder);
  const git = Git.in(gitFolder, request.env).withVariables({ GIT_DIR: gitFolder }).withSignal(job.signal);
  await git.checkVersion();
  await git.run(['init', '--quiet', '--bare']);
  await download(request, gitFolder, job);
  const commit = await git.text(['rev-parse', '--verify', 'FETCH_HEAD^{commit}']);
  return { commit, ...(await listCommit(git, commit, request.source.subfolder)) };
}
