import { ForgeError } from '@shared/errors';
import type { Handlers } from '@shared/rpc/peer';
import type { ExecGroupsProtocol } from '@shared/workers/exec-groups';
import { acceptedTree } from '../branches/accepted';
import { inProject, replay } from '../branches/replay';
import { openRepository, pinTrees } from '../repository/repository';
import { nameSome } from '../wording';
import { captureBase } from '../worktree/create';

function conflict(paths: string[]): ForgeError {
  return new ForgeError('PATCH_CONFLICT', `The parts that this one builds on conflict in ${nameSome(paths)}.`, {
    detail: 'Have one of them corrected, or reject the file in it. Then retry this part.',
    context: { paths },
  });
}

export const groupsHandlers: Handlers<ExecGroupsProtocol> = {
  async pinBase({ scope, base }) {
    const repository = await openRepository(scope);
    const pinned = await captureBase(scope, repository, base);
    // The commit too: the user may amend it before the last part starts.
    await pinTrees(scope, repository, [pinned.tree, ...(pinned.head ? [pinned.head.commit] : [])]);
    return pinned;
  },

  async stackChanges({ scope, base, changes }) {
    const repository = await openRepository(scope);
    let { tree } = base;
    for (const change of changes) {
      const accepted = { baseTree: change.baseTree, tree: await acceptedTree(scope, repository, change) };
      const stacked = await replay(scope, repository, accepted, tree);
      if (stacked.conflicts.length > 0) throw conflict(inProject(repository, stacked.conflicts));
      ({ tree } = stacked);
    }
    await pinTrees(scope, repository, [tree]);
    return { ...base, tree };
  },
};
