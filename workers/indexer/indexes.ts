import { ForgeError, toErrorData } from '@shared/errors';
import type { IndexedProject, ViewScope } from '@shared/workers/indexer';
import { ProjectIndex } from './project-index';
import { isDamage } from './store/database';
import type { View } from './view';

/** An index that nobody has asked for this long gives back its memory and its watches, unless it is still at work. */
const UNUSED_MS = 30 * 60_000;

interface Opened {
  index: Promise<ProjectIndex>;
  timer: NodeJS.Timeout;
}

/** By the index's folder. */
const opened = new Map<string, Opened>();
const replaced = new WeakSet<ProjectIndex>();

function open(project: IndexedProject, after: Promise<unknown> = Promise.resolve()): Opened {
  const index = after.then(() => {
    const made: ProjectIndex = new ProjectIndex(project, () => startAgain(made));
    return made;
  });
  const closeIfIdle = async (): Promise<void> => {
    if ((await index).phase !== 'ready') return void timer.refresh();
    opened.delete(project.folder);
    await (await index).close();
  };
  const timer = setTimeout(() => void closeIfIdle().catch(() => {}), UNUSED_MS).unref();
  index.catch(() => opened.delete(project.folder));
  clearTimeout(opened.get(project.folder)?.timer);
  opened.set(project.folder, { index, timer });
  return { index, timer };
}

/** Deletes the index, and begins a new one in its place. */
export function startAgain(index: ProjectIndex): void {
  if (replaced.has(index)) return;
  replaced.add(index);
  open(index.catalog.project, index.close({ erases: true }))
    .index.then(({ catalog }) => catalog.current())
    .catch(() => {});
}

/** A damaged index is built again, and the work is done anew meanwhile, from the files themselves. */
export async function withIndex<Value>(
  project: IndexedProject,
  work: (index: ProjectIndex) => Promise<Value>,
): Promise<Value> {
  for (let attempt = 1; ; attempt++) {
    const { index: opening, timer } = opened.get(project.folder) ?? open(project);
    const index = await opening;
    timer.refresh();
    index.configure(project);
    try {
      const value = await work(index);
      // Its stores were emptied under it.
      if (!replaced.has(index)) return value;
    } catch (error) {
      if (!isDamage(error) && !replaced.has(index)) throw error;
      startAgain(index);
      if (attempt < 3) continue;
      throw new ForgeError(
        'INDEX_NOT_READY',
        `The index is damaged as soon as it is built: ${toErrorData(error).message}`,
        {
          detail: `Check the disk that holds ${project.folder}.`,
          recoverable: true,
        },
      );
    }
  }
}

/** `waitMs` is how long to wait for the text index, for work that cannot read every pending file. */
export function withView<Value>(
  scope: ViewScope,
  work: (view: View) => Value | Promise<Value>,
  { waitMs = 0 } = {},
): Promise<Value> {
  return withIndex(scope.project, async (index) => {
    if (waitMs > 0) {
      const patience = Promise.withResolvers<void>();
      const timer = Number.isFinite(waitMs) ? setTimeout(patience.resolve, waitMs) : undefined;
      await Promise.race([index.textIndexed(), patience.promise]).finally(() => clearTimeout(timer));
    }
    return work(await index.view(scope));
  });
}

/** Neither opens the index nor keeps it open. */
export function openedIndex(folder: string): Promise<ProjectIndex> | undefined {
  return opened.get(folder)?.index;
}

/** For a project that is about to be deleted. */
export async function closeIndex(folder: string): Promise<null> {
  const { index, timer } = opened.get(folder) ?? {};
  clearTimeout(timer);
  opened.delete(folder);
  await (await index)?.close();
  return null;
}

export async function closeIndexes(): Promise<void> {
  await Promise.allSettled([...opened.values()].map(async ({ index }) => (await index).close()));
}
