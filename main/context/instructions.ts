import path from 'node:path';
import { asData, type Part } from '@shared/domain/conversation';
import type { InstructionFile } from '@shared/workers/exec-context';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { shownScope } from '../tasks/shown';
import { readCustomPrompt } from './custom-prompt';
import { titled } from './parts';
import { requireReadable } from './sources';

/** For one look. A change that spreads over more folders meets the others' instructions as it works there. */
const MAX_FOLDERS = 100;
const MAX_FILES = 12;

/** The folders above the files, each once and outermost first, without the project's own. */
export function foldersOf(files: string[]): string[] {
  const folders = files.flatMap((file) => {
    const names = path.posix.normalize(file.replaceAll('\\', '/')).split('/').slice(0, -1);
    // Of a pattern, the folders before its first wildcard are certain.
    const end = names.findIndex((name) => /[*?{]/.test(name));
    return (end === -1 ? names : names.slice(0, end)).map((_, depth) => names.slice(0, depth + 1).join('/'));
  });
  return [...new Set(folders)].filter((folder) => folder !== '' && folder !== '.');
}

function partOf({ path: file, text }: InstructionFile): Part {
  const common = { id: file, source: 'instructions' as const, files: [file] };
  if (!file.includes('/')) {
    const title = `The project's instructions, from ${file}`;
    return { ...common, title, text: asData(text), reason: 'It holds for the whole project' };
  }
  return {
    ...common,
    title: "A folder's own instructions, which for its files win over those further up",
    text: asData(`${file}:\n${text}`),
    reason: 'The task works in its folder',
  };
}

/**
 * They are read from the user's folder, so that one which git ignores counts, and one which a model wrote does not. A
 * task goes on without those that cannot be read.
 */
export async function readInstructions(run: TaskRun, { row, ...rest }: TaskRecord, folders: string[]): Promise<Part[]> {
  const record = { ...rest, row: { ...row, worktree: null } };
  try {
    const scope = await shownScope(run, record);
    const found = await onceMoreIfWorkerDies(() =>
      run.exec.call('findInstructions', { scope, folders: folders.slice(0, MAX_FOLDERS) }),
    );
    const paths: string[] = [];
    // Any of them could be a link to a secret, so each passes the gate like any other read.
    for (const file of found.slice(0, MAX_FILES))
      await requireReadable(run, record, file).then(
        () => paths.push(file),
        () => {},
      );
    if (paths.length === 0) return [];
    return (await onceMoreIfWorkerDies(() => run.exec.call('readInstructions', { scope, paths }))).map(partOf);
  } catch {
    run.signal.throwIfAborted();
    return [];
  }
}

/** The user's own, the project's, and those of the folders that hold `files`. */
export async function openingInstructions(run: TaskRun, record: TaskRecord, files: string[]): Promise<Part[]> {
  const prompt = await run.store.transact(run.ref.tenant, (tables) => readCustomPrompt(tables, record.project.id));
  return [
    ...titled('instructions', "The user's standing instructions", prompt, "The project's custom prompt", {
      id: 'custom-prompt',
    }),
    ...(await readInstructions(run, record, ['.', ...foldersOf(files)])),
  ];
}
