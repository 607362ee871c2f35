import { getProject } from '../projects/projects';
import { isNetworkClosed } from '../settings';
import { probeFor } from '../tasks/confinement';
import { listJobs, stopJob } from '../tasks/jobs';
import type { HandlerFactory } from './context';

export const sandboxHandlers: HandlerFactory<'sandbox'> = ({ store, ledger }, caller) => ({
  async 'sandbox.status'({ projectId }) {
    const { access } = await store.transact(caller.identity.tenant, (tables) => getProject(tables, projectId));
    const [{ mechanism, problem }, offline] = await Promise.all([
      probeFor(access, caller),
      isNetworkClosed(store, caller, access),
    ]);
    return {
      level: access.sandbox,
      mechanism: mechanism?.name ?? null,
      problem,
      image: access.containerImage,
      offline,
      allowedDomains: offline || access.sandbox === 'container' ? [] : access.allowedDomains,
    };
  },
  async 'sandbox.jobs'({ taskId }) {
    const { tenant } = caller.identity;
    return listJobs(taskId === undefined ? { tenant } : await ledger.resolve(tenant, taskId));
  },
  'sandbox.stopJob': async ({ taskId, id }) => stopJob(await ledger.resolve(caller.identity.tenant, taskId), id),
});
