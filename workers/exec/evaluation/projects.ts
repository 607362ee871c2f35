import { execFile } from 'node:child_process';
import fs from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Command } from '@shared/domain/command-line';
import { Git } from '@shared/node/git';
import type { ExecScope } from '@shared/workers/exec';
import type { ProjectSource } from '@shared/workers/exec-evaluation';
import which from 'which';
import { makePrivateFolder } from '../files/task-folder';
import { removeFolder } from '../worktree/folders';
import { preparationsEnded } from '../worktree/prepare';
import { deleteSlot, findFreeSlots } from '../worktree/slots';

type Variables = Record<string, string>;

const PROBE_LIMIT_MS = 60_000;
/** One commit of the largest repository in SWE-bench is under 100 MB. */
const FETCH_LIMIT_MS = 20 * 60_000;

const stopping = new AbortController();

export function stopFetching(): void {
  stopping.abort();
}

export async function probeToolchain({ program, args }: Command, env: Variables): Promise<boolean> {
  const found = await which(program, { path: env.PATH, nothrow: true });
  if (!found) return false;
  return promisify(execFile)(found, args, { env, timeout: PROBE_LIMIT_MS }).then(
    () => true,
    () => false,
  );
}

/** As for any request: to the address that is on record and no other, with no credentials, through the caller's proxy. */
function reaching(git: Git, { from, proxy }: Extract<ProjectSource, { from: string }>): Git {
  if (!proxy) return git.withVariables({ GIT_ALLOW_PROTOCOL: 'file' });
  const { protocol } = new URL(from);
  const route = (protocol === 'https:' && proxy.https) || proxy.http;
  return git.withVariables({ GIT_ALLOW_PROTOCOL: protocol.slice(0, -1), no_proxy: proxy.none ?? '' }).withSettings({
    'http.followRedirects': 'false',
    'http.proxy': route ?? '',
    'credential.helper': '',
    // The longest match wins, so no rule of the user's sends it elsewhere.
    [`url.${from}.insteadOf`]: from,
  });
}

export async function createEvaluationProject(root: string, env: Variables, source: ProjectSource): Promise<void> {
  const git = Git.in(await makePrivateFolder(root), env)
    .withVariables({ GIT_LFS_SKIP_SMUDGE: '1' })
    .withSignal(AbortSignal.any([stopping.signal, AbortSignal.timeout(FETCH_LIMIT_MS)]));
  await git.run(['init', '--quiet', '--initial-branch=main']);
  await git.run(['config', 'core.autocrlf', 'false']);
  if ('from' in source) {
    const { from, commit } = source;
    await reaching(git, source).run([
      'fetch',
      '--quiet',
      '--depth=1',
      '--no-tags',
      '--no-write-fetch-head',
      from,
      commit,
    ]);
    await git.run(['reset', '--quiet', '--hard', commit]);
    return;
  }
  for (const [file, content] of Object.entries(source.files)) {
    await fs.mkdir(path.dirname(path.join(root, file)), { recursive: true });
    await fs.writeFile(path.join(root, file), content);
  }
  await git.run(['add', '--all', '--force']);
  await git.run(['commit', '--quiet', '--message', 'Begin']);
}

export async function removeEvaluationFiles(scope: ExecScope, folders: string[]): Promise<void> {
  // A task that stopped while it planned has not waited for its slot.
  await preparationsEnded(scope);
  for (const folder of folders) await removeFolder(folder);
  for (const { folder } of await findFreeSlots(scope)) await deleteSlot(folder);
}
