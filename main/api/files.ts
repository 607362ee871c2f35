import { resolveWorkspaceEntry } from '@shared/node/workspace-path';
import { revealPath } from '../browsing/reveal';
import { projectScope, taskScope } from '../search/scope';
import type { HandlerFactory } from './context';

export const filesHandlers: HandlerFactory<'files'> = (services, caller) => ({
  'files.reveal': async ({ projectId, taskId, path }) => {
    const row = taskId && (await services.ledger.row(await services.ledger.resolve(caller.identity.tenant, taskId)));
    const { project, task } = await (row
      ? taskScope(services, caller, row, 'person')
      : projectScope({ services, caller, projectId }, 'person'));
    return revealPath(services, caller, (await resolveWorkspaceEntry((task ?? project).root, path)).absolute);
  },
});
