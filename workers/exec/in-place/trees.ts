import fs from 'node:fs/promises';
import path from 'node:path';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import type { Entry } from '../files/entry';
import { makePrivateFolder, withScratchFolder } from '../files/task-folder';
import type { Repository } from '../repository/repository';
import { nulTerminated } from '../repository/trees';
import { ownSteps, readPresent, settleWrites, withoutTask } from './own-writes';

function writeTree(scope: ExecScope, { git, prefix }: Repository, entries: Map<string, Entry>): Promise<string> {
  return withScratchFolder(scope, async (scratch) => {
    const top = await makePrivateFolder(scratch, 'files');
    for (const [name, { kind, bytes, mode }] of entries) {
      const file = path.join(top, prefix, name);
      await makePrivateFolder(path.dirname(file));
      await (kind === 'link' ? fs.symlink(bytes, file) : fs.writeFile(file, bytes, { mode }));
    }
    const staging = git.withWorkTree(top).withVariables({ GIT_INDEX_FILE: path.join(scratch, 'index') });
    const input = nulTerminated([...entries.keys()].map((name) => prefix + name));
    if (input) await staging.run(['update-index', '--add', '-z', '--stdin'], { input });
    return staging.text(['write-tree']);
  });
}

/** Trees of only the files that the task has written, without its change and with it. The user's edits are in both. */
export async function captureOwnChange(scope: ExecScope, repository: Repository): Promise<TreePair> {
  await settleWrites(scope);
  const [without, within] = [new Map<string, Entry>(), new Map<string, Entry>()];
  for (const step of await ownSteps(scope)) {
    const present = await readPresent(scope, step.to);
    const before = step.before && (await withoutTask(scope, step, present));
    if (before) without.set(step.to, before);
    if (present) within.set(step.to, present);
  }
  const [baseTree, tree] = await Promise.all([
    writeTree(scope, repository, without),
    writeTree(scope, repository, within),
  ]);
  return { baseTree, tree };
}
