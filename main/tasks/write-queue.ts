import { readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { KeyedQueue } from '../keyed-queue';
import { overlap } from '../paths';

/** Runs `work` once all earlier writes that could touch the same files or the same repository have ended. */
export type WriteQueue = <Value>(projectPath: string, work: () => Promise<Value>) => Promise<Value>;

/** Where a `.git` file leads: for a linked worktree, to the folder that it shares with the others. */
async function sharedGitFolder(marker: string): Promise<string> {
  const named = (await readFile(marker, 'utf8')).replace(/^gitdir:/, '').trim();
  const own = path.resolve(path.dirname(marker), named);
  const common = await readFile(path.join(own, 'commondir'), 'utf8').catch(() => '');
  return realpath(path.resolve(own, common.trim()));
}

/** Git is not asked: it may be absent or refuse the folder, and recovery has no client's environment to run it in. */
async function foldersWrittenBy(projectPath: string): Promise<string[]> {
  for (let top = projectPath; ; top = path.dirname(top)) {
    const marker = path.join(top, '.git');
    const stats = await stat(marker).catch(() => null);
    if (stats) return [top, await (stats.isFile() ? sharedGitFolder(marker) : realpath(marker)).catch(() => top)];
    if (top === path.dirname(top)) return [projectPath];
  }
}

function meet(ones: string[], others: string[]): boolean {
  return ones.some((one) => others.some((other) => overlap(one, other)));
}

export function createWriteQueue(): WriteQueue {
  const unfinished = new Map<Promise<void>, string[]>();
  /** A project's writes take their places in the order in which they were asked for. */
  const arrivals = new KeyedQueue();
  return async (projectPath, work) => {
    const ended = Promise.withResolvers<void>();
    const earlier = await arrivals.run(projectPath, async () => {
      const folders = await foldersWrittenBy(projectPath);
      const inTheWay = [...unfinished].flatMap(([end, held]) => (meet(folders, held) ? [end] : []));
      unfinished.set(ended.promise, folders);
      return inTheWay;
    });
    try {
      await Promise.all(earlier);
      return await work();
    } finally {
      unfinished.delete(ended.promise);
      ended.resolve();
    }
  };
}
