import type { Handlers } from '@shared/rpc/peer';
import type { ExecComposerProtocol } from '@shared/workers/exec-composer';
import { statOf } from '../files/entry';
import { resolveFile } from '../tools/workspace';

export const composerHandlers: Handlers<ExecComposerProtocol> = {
  async kindOfEntry({ scope, path }) {
    const stats = await resolveFile(scope, path)
      .then(({ absolute }) => statOf(absolute))
      .catch(() => null);
    return stats?.isDirectory() ? 'folder' : stats?.isFile() ? 'file' : null;
  },
};
