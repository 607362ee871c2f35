import fs from 'node:fs/promises';
import { ForgeError, toErrorData } from '@shared/errors';
import type { WorkspacePath } from '@shared/node/workspace-path';
import type { ToolArgs } from '@shared/tools';
import { type FilePatch, parsePatch, type PatchHunk } from '@shared/tools/patch';
import type { ExecScope } from '@shared/workers/exec';
import { type Entry, foldersAbove, removeEmptyFolders, statOf, writeEntry } from '../files/entry';
import { requireWorktree } from '../worktree/record';
import { describeEdit } from './editing';
import { editDespiteHooks } from '../hooks/rewrites';
import { createdText, patchText } from './patch-text';
import { refusal, resolveEntry, resolveFile } from './workspace';
import {
  announceWrite,
  editableText,
  readForEdit,
  refuseIncompleteFile,
  announceRemoval,
  requireFree,
} from './write-rules';

const NEW_PROGRAM_MODE = 0o755;
const EXECUTE_BITS = 0o111;

/** A new file has no mode yet: the umask decides. */
type Drafted = Omit<Entry, 'mode'> & { mode?: number };

interface Step {
  file: WorkspacePath;
  before: Entry | null;
  after: Drafted | null;
}

function withMode(entry: Drafted, isExecutable: boolean | undefined): Drafted {
  if (isExecutable === undefined) return entry;
  if (entry.mode === undefined) return isExecutable ? { ...entry, mode: NEW_PROGRAM_MODE } : entry;
  // Whoever may read it may run it.
  return {
    ...entry,
    mode: isExecutable ? entry.mode | ((entry.mode >> 2) & EXECUTE_BITS) : entry.mode & ~EXECUTE_BITS,
  };
}

/** The files as the patch leaves them, in memory, so that a later part may build on an earlier one. */
class Draft {
  private readonly steps = new Map<string, Step>();

  constructor(private readonly scope: ExecScope) {}

  /** Returns what it did, for the model. Paths are resolved as the tool's effects say. */
  async add(patch: FilePatch): Promise<string> {
    const { from, to, hunks } = patch;
    if (to === null) return this.delete(await resolveEntry(this.scope, from ?? ''), hunks);
    if (to.endsWith('/')) throw refusal(`"${to}" names a folder.`, 'Name a file: its folders come with it.');
    if (from !== null && from !== to) {
      return this.rename(await resolveEntry(this.scope, from), await resolveEntry(this.scope, to), patch);
    }
    const file = await resolveFile(this.scope, to);
    const onlyAdds = hunks.length > 0 && hunks.every(({ lines }) => lines.every(({ marker }) => marker === '+'));
    const isNew = from === null || (onlyAdds && !this.steps.has(file.absolute) && !(await statOf(file.absolute)));
    return isNew ? this.create(file, patch) : this.edit(file, patch);
  }

  /** Deletions come last, so that a crash cannot lose a renamed file. */
  async write(): Promise<void> {
    const steps = [...this.steps.values()].sort((one, other) => Number(!one.after) - Number(!other.after));
    for (const { file, after } of steps) await (after ? announceWrite : announceRemoval)(this.scope, file);
    const put = ({ absolute }: WorkspacePath, entry: Drafted | null): Promise<void> =>
      entry ? writeEntry(absolute, entry) : fs.rm(absolute, { force: true });
    const done: Step[] = [];
    try {
      for (const step of steps) {
        await put(step.file, step.after);
        done.unshift(step);
      }
    } catch (error) {
      for (const { file, before } of done) await put(file, before);
      throw error;
    } finally {
      const folders = steps.flatMap(({ file }) => foldersAbove(file.relative));
      await removeEmptyFolders(requireWorktree(this.scope).root, folders);
    }
  }

  private async existing(file: WorkspacePath): Promise<[Step, Drafted]> {
    let step = this.steps.get(file.absolute);
    if (!step) {
      const entry = await readForEdit(this.scope, file);
      this.steps.set(file.absolute, (step = { file, before: entry, after: entry }));
    }
    if (!step.after) throw refusal(`An earlier part of the patch removes "${file.relative}".`, 'Give each file once.');
    return [step, step.after];
  }

  private async free(file: WorkspacePath): Promise<Step> {
    const step = this.steps.get(file.absolute) ?? { file, before: null, after: null };
    if (step.after) throw refusal(`An earlier part of the patch writes "${file.relative}".`, 'Give each file once.');
    if (!step.before) await requireFree(this.scope, file, 'Give hunks that change it, or choose another path.');
    this.steps.set(file.absolute, step);
    return step;
  }

  private async create(file: WorkspacePath, { hunks, isExecutable }: FilePatch): Promise<string> {
    const [step, content] = [await this.free(file), createdText(hunks)];
    await refuseIncompleteFile(this.scope, file, content);
    const mode = step.before?.kind === 'file' ? step.before.mode : undefined;
    step.after = withMode({ kind: 'file', bytes: Buffer.from(content), mode }, isExecutable);
    return `Created ${file.relative}.`;
  }

  private async edit(file: WorkspacePath, { hunks, isExecutable }: FilePatch): Promise<string> {
    const [step, entry] = await this.existing(file);
    step.after = withMode(entry, isExecutable);
    if (hunks.length === 0) return isExecutable === undefined ? '' : `Set the mode of ${file.relative}.`;
    const edited = await editDespiteHooks(this.scope, file.relative, editableText(file, entry), (text) =>
      patchText(file.relative, text, hunks),
    );
    step.after = { ...step.after, bytes: Buffer.from(edited.content) };
    return describeEdit(file.relative, edited);
  }

  private async delete(file: WorkspacePath, hunks: PatchHunk[]): Promise<string> {
    const [step, entry] = await this.existing(file);
    if (hunks.length > 0 && patchText(file.relative, editableText(file, entry), hunks).content.trim()) {
      throw refusal(`"${file.relative}" has more lines than the patch deletes.`, 'Read it, then use delete_file.');
    }
    step.after = null;
    return `Deleted ${file.relative}.`;
  }

  private async rename(from: WorkspacePath, to: WorkspacePath, patch: FilePatch): Promise<string> {
    const [source, entry] = await this.existing(from);
    // The gate judged the patch's other paths before this link could lead them elsewhere.
    if (entry.kind === 'link') throw refusal(`"${from.relative}" is a link.`, 'Use rename_file for it.');
    const edit = await this.edit(from, patch);
    const target = await this.free(to);
    [target.after, source.after] = [source.after, null];
    return `${edit} Renamed ${from.relative} to ${to.relative}.`.trim();
  }
}

export async function applyPatch(args: ToolArgs<'apply_patch'>, scope: ExecScope): Promise<string> {
  requireWorktree(scope);
  const draft = new Draft(scope);
  const done: string[] = [];
  for (const patch of parsePatch(args.patch)) {
    try {
      done.push(await draft.add(patch));
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      throw ForgeError.from({ ...toErrorData(error), detail: `Nothing was changed. ${error.detail}` });
    }
  }
  await draft.write();
  return done.join('\n');
}
