import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import type { Handlers } from '@shared/rpc/peer';
import { accessHandlers } from './access';
import { auditHandlers } from './audit';
import { branchHandlers } from './branches';
import type { ApiServices } from './context';
import { usageHandlers } from './usage';
import { contextHandlers } from './context-panel';
import { reportsHandlers } from './reports';
import { checksHandlers } from './checks';
import { groupsHandlers } from './groups';
import { lessonsHandlers } from './lessons';
import { briefHandlers } from './brief';
import { evaluationHandlers } from './evaluation';
import { homeHandlers } from './home';
import { composerHandlers } from './composer';
import { assetsHandlers } from './assets';
import { filesHandlers } from './files';
import { terminalsHandlers } from './terminals';
import { gitHandlers } from './git';
import { dataHandlers } from './data';
import { hooksHandlers } from './hooks';
import { mcpHandlers } from './mcp';
import { skillsHandlers } from './skills';
import { pluginsHandlers } from './plugins';
import { landingHandlers } from './landing';
import { modelHandlers } from './models';
import { notifyHandlers } from './notify';
import { plansHandlers } from './plans';
import { policyHandlers } from './policy';
import { projectHandlers } from './projects';
import { queueHandlers } from './queue';
import { recoveryHandlers } from './recovery';
import { reviewHandlers } from './review';
import { sandboxHandlers } from './sandbox';
import { indexHandlers, searchHandlers } from './search';
import { semanticHandlers } from './semantic';
import { settingsHandlers } from './settings';
import { taskHandlers } from './tasks';
import { tenantsHandlers } from './tenants';
import { trustHandlers } from './trust';
import { handlersUnderToken } from './under-token';
import { webHandlers } from './web';
import { worktreeHandlers } from './worktrees';

/** What a connection answers itself. */
type SessionsOwn = Extract<keyof BrokerProtocol, `system.${string}` | `session.${string}` | 'events.subscribe'>;

/** A new domain gets a line here, and the type checker names any method that lacks a handler. */
export function domainHandlers(services: ApiServices, caller: Caller): Omit<Handlers<BrokerProtocol>, SessionsOwn> {
  return {
    ...projectHandlers(services, caller),
    ...taskHandlers(services, caller),
    ...reviewHandlers(services, caller),
    ...branchHandlers(services, caller),
    ...landingHandlers(services, caller),
    ...worktreeHandlers(services, caller),
    ...recoveryHandlers(services, caller),
    ...modelHandlers(services, caller),
    ...settingsHandlers(services, caller),
    ...accessHandlers(services, caller),
    ...auditHandlers(services, caller),
    ...plansHandlers(services, caller),
    ...policyHandlers(services, caller),
    ...sandboxHandlers(services, caller),
    ...trustHandlers(services, caller),
    ...indexHandlers(services, caller),
    ...searchHandlers(services, caller),
    ...semanticHandlers(services, caller),
    ...usageHandlers(services, caller),
    ...queueHandlers(services, caller),
    ...contextHandlers(services, caller),
    ...reportsHandlers(services, caller),
    ...checksHandlers(services, caller),
    ...groupsHandlers(services, caller),
    ...lessonsHandlers(services, caller),
    ...briefHandlers(services, caller),
    ...evaluationHandlers(services, caller),
    ...homeHandlers(services, caller),
    ...composerHandlers(services, caller),
    ...assetsHandlers(services, caller),
    ...filesHandlers(services, caller),
    ...terminalsHandlers(services, caller),
    ...gitHandlers(services, caller),
    ...dataHandlers(services, caller),
    ...hooksHandlers(services, caller),
    ...mcpHandlers(services, caller),
    ...skillsHandlers(services, caller),
    ...pluginsHandlers(services, caller),
    ...webHandlers(services, caller),
    ...notifyHandlers(services, caller),
    ...tenantsHandlers(services, caller),
    // Last, because these replace some of the others.
    ...handlersUnderToken(services, caller),
  };
}
