import type { ExecScope } from '@shared/workers/exec';
import { openRepository } from '../repository/repository';
import { listTree, readBlob } from '../repository/trees';

/** The project's files in a git tree, where no link can lead a read elsewhere. */
export interface TreeFiles {
  paths: string[];
  /** Empty for a file that is not there. */
  read(path: string): Promise<string>;
}

export async function openTree(scope: ExecScope, tree: string): Promise<TreeFiles> {
  const { git, prefix } = await openRepository(scope);
  const items = await listTree(git, ['-r', tree, ...(prefix ? ['--', prefix] : [])], /^100/);
  const ids = new Map(items.map(({ path, id }) => [path.slice(prefix.length), id]));
  return {
    paths: [...ids.keys()],
    async read(path) {
      const id = ids.get(path);
      return id === undefined ? '' : new TextDecoder().decode(await readBlob(git, id));
    },
  };
}
