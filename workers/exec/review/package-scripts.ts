import { TOO_DEEP } from '@shared/domain/json-depth';
import { readJsonValue } from '@shared/domain/json-file';
import type { ChangedScript } from '@shared/domain/task';
import type { Git } from '@shared/node/git';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { openRepository } from '../repository/repository';
import { findInTree, LINK_MODE, readBlob } from '../repository/trees';

async function scriptsOf(git: Git, tree: string, file: string): Promise<Map<string, string>> {
  const item = await findInTree(git, tree, file);
  if (!item) return new Map();
  const text = new TextDecoder().decode(await readBlob(git, item.id));
  // A link's scripts are in a file of another name, whose changes nobody would be asked about.
  if (item.mode === LINK_MODE) return new Map([['(link)', text]]);
  const { value, fault } = readJsonValue(text);
  // npm reads any depth, so there may be scripts that are not seen here.
  if (fault?.code === TOO_DEEP) return new Map([['(unreadable)', item.id]]);
  const { scripts } = (value ?? {}) as { scripts?: object };
  return new Map(Object.entries(scripts ?? {}).map(([name, line]) => [name, String(line)]));
}

export async function changedScripts(
  request: TreePair & { scope: ExecScope; paths: string[] },
): Promise<ChangedScript[]> {
  const { git, prefix } = await openRepository(request.scope);
  const changed: ChangedScript[] = [];
  for (const path of request.paths) {
    const base = await scriptsOf(git, request.baseTree, prefix + path);
    for (const [name, after] of await scriptsOf(git, request.tree, prefix + path)) {
      if (base.get(name) !== after) changed.push({ path, name, before: base.get(name) ?? null, after });
    }
  }
  return changed;
}
