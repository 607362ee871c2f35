import type { Static } from 'typebox';
import type { MessageDelta, TaskEvent } from '../domain/events';
import type { Task } from '../domain/task';
import { accessApi } from './access';
import { auditApi } from './audit';
import { branchesApi } from './branches';
import { usageApi } from './usage';
import { contextApi } from './context';
import { reportsApi } from './reports';
import { checksApi } from './checks';
import { groupsApi } from './groups';
import { lessonsApi } from './lessons';
import { briefApi } from './brief';
import { evaluationApi } from './evaluation';
import { hooksApi } from './hooks';
import { homeApi } from './home';
import { composerApi } from './composer';
import { assetsApi } from './assets';
import { filesApi } from './files';
import { terminalsApi } from './terminals';
import { gitApi } from './git';
import { dataApi } from './data';
import { mcpApi } from './mcp';
import { skillsApi } from './skills';
import { pluginsApi } from './plugins';
import { landingApi } from './landing';
import { modelsApi } from './models';
import { notifyApi } from './notify';
import { plansApi } from './plans';
import { policyApi } from './policy';
import { projectsApi } from './projects';
import { queueApi } from './queue';
import { reviewApi } from './review';
import { sandboxApi } from './sandbox';
import { searchApi } from './search';
import { semanticApi } from './semantic';
import { systemApi } from './system';
import { tasksApi } from './tasks';
import { tenantsApi } from './tenants';
import { trustApi } from './trust';
import { webApi } from './web';
import { worktreesApi } from './worktrees';

/** Everything that a client can ask of the broker. Clients import the types alone. */
export const api = {
  ...systemApi,
  ...projectsApi,
  ...tasksApi,
  ...reviewApi,
  ...branchesApi,
  ...landingApi,
  ...worktreesApi,
  ...modelsApi,
  ...accessApi,
  ...auditApi,
  ...plansApi,
  ...policyApi,
  ...sandboxApi,
  ...trustApi,
  ...tenantsApi,
  ...searchApi,
  ...semanticApi,
  ...evaluationApi,
  ...briefApi,
  ...lessonsApi,
  ...groupsApi,
  ...checksApi,
  ...reportsApi,
  ...contextApi,
  ...usageApi,
  ...queueApi,
  ...mcpApi,
  ...skillsApi,
  ...pluginsApi,
  ...webApi,
  ...notifyApi,
  ...dataApi,
  ...gitApi,
  ...terminalsApi,
  ...filesApi,
  ...assetsApi,
  ...composerApi,
  ...hooksApi,
  ...homeApi,
};

type Api = typeof api;

export type BrokerProtocol = {
  [Name in keyof Api]: (params: Static<Api[Name]['params']>) => Static<Api[Name]['result']>;
};

/** What the broker tells a client that has subscribed. A commit's events arrive before the task that they lead to. */
export interface ClientProtocol {
  event(event: TaskEvent): void;
  delta(delta: MessageDelta): void;
  task(task: Task): void;
  landingChanged(news: { landingId: string }): void;
  groupChanged(news: { groupId: string }): void;
}
