import { api, type BrokerProtocol, type ClientProtocol } from '@shared/api';
import type { BrokerInfo } from '@shared/api/system';
import { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import type { Channel } from '@shared/rpc/channel';
import { connect, type Dispatch, dispatchTo, type Peer } from '@shared/rpc/peer';
import { auditRequest } from '../audit/requests';
import { keepRetention } from '../data/retention';
import type { CallGuard, StopOptions, WebServer, WebServerOptions } from '../host';
import type { TaskWatcher } from '../tasks/ledger';
import { presentTask } from '../tasks/present';
import { requireReach } from '../tenants/admission';
import { refusalAsOwners } from '../tenants/reach';
import { findProblems } from '../validation';
import { requireAbility } from './abilities';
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

/** What a session needs of the broker itself. */
export interface BrokerControl {
  info: BrokerInfo;
  isStopping(): boolean;
  stop(options: StopOptions): Promise<void>;
  serveWeb(options: WebServerOptions): Promise<WebServer>;
}

type OpenProtocol = Pick<BrokerProtocol, 'system.status' | 'system.stop'>;
type SessionProtocol = Omit<BrokerProtocol, keyof OpenProtocol | 'session.begin'>;

const callerHint =
  'FORGEPILOT_TENANT takes letters, digits, ".", "-" and "_", and no "." in front; FORGEPILOT_ROLE is viewer, developer, operator or admin.';

/** One client's connection. Everything that arrives is checked against its schema before a handler sees it. */
export class Session {
  readonly peer: Peer<ClientProtocol>;
  /** Only the socket is attached without a caller, and only the data folder's owner can reach it. */
  private readonly isOwner: boolean;
  private readonly hasToken: boolean;
  private readonly subscriptions = new Set<string>();
  private isOpen = true;
  private dispatchInSession: Dispatch | null = null;

  constructor(
    channel: Channel,
    private readonly services: ApiServices,
    private readonly broker: BrokerControl,
    fixedCaller?: Caller,
    guard?: CallGuard,
  ) {
    this.isOwner = fixedCaller === undefined;
    this.hasToken = fixedCaller?.tokenId !== undefined;
    const dispatch: Dispatch = async (method, params) => {
      const operation = Object.hasOwn(api, method) ? (method as keyof BrokerProtocol) : null;
      try {
        if (!operation) throw new ForgeError('INVALID_INPUT', `There is no method "${method}".`);
        if (fixedCaller && !this.dispatchInSession) this.begin(fixedCaller);
        return await this.handle(operation, params);
      } catch (error) {
        services.log.failure({ module: 'api', operation: operation ?? 'unknown' }, error);
        throw error;
      }
    };
    // Outside the log, which a flood would fill. The token may be revoked while a call waits.
    this.peer = connect<ClientProtocol>(channel, 'The client', (method, params) =>
      guard ? guard(method, params, () => this.isOpen && dispatch(method, params)) : dispatch(method, params),
    );
    void this.peer.closed.then(() => (this.isOpen = false));
    if (fixedCaller?.tokenId !== undefined) this.endWithToken(fixedCaller.tokenId);
  }

  private endWithToken(tokenId: string): void {
    const { tenants } = this.services;
    const check = (): void => void (tenants.isValid(tokenId) || this.peer.close());
    tenants.on('changed', check);
    void this.peer.closed.then(() => tenants.off('changed', check));
    check();
  }

  private handle(method: keyof BrokerProtocol, params: unknown): unknown {
    const problems = findProblems(api[method].params, params);
    if (problems) {
      const detail = method === 'session.begin' ? callerHint : 'Correct it and try again.';
      throw new ForgeError('INVALID_INPUT', `The request is not valid: ${problems}.`, { detail, context: { method } });
    }
    if (method === 'system.status' && this.hasToken) throw refusalAsOwners(method);
    if (method === 'system.status') return { broker: this.broker.info, workers: this.services.supervisor.list() };
    if (method === 'system.stop' || method === 'system.serve' || method === 'session.begin') this.requireOwner(method);
    if (method === 'system.stop') {
      const { atToolBoundary } = params as StopOptions;
      return this.broker.stop({ atToolBoundary, byUser: !atToolBoundary }).then(() => null);
    }
    if (this.broker.isStopping()) {
      throw new ForgeError('PROCESS_EXITED', 'The broker is stopping.', { detail: 'Try again.', recoverable: true });
    }
    if (method === 'session.begin') return this.begin((params as { caller: Caller }).caller);
    if (!this.dispatchInSession) throw new ForgeError('INVALID_INPUT', `"${method}" needs "session.begin" first.`);
    return this.dispatchInSession(method, params);
  }

  private requireOwner(method: string): void {
    if (!this.isOwner) throw new ForgeError('TOOL_NOT_ALLOWED', `"${method}" is for the command line alone.`);
  }

  private begin(caller: Caller): null {
    if (this.dispatchInSession) throw new ForgeError('INVALID_INPUT', 'This connection already has a session.');
    const problems = findProblems(Caller, caller);
    if (problems)
      throw new ForgeError('INVALID_INPUT', `The identity is not valid: ${problems}.`, { detail: callerHint });

    const { services, broker, peer } = this;
    const { identity } = caller;
    keepRetention(services, caller);
    services.notifier.meet(caller, peer.closed);
    services.backlog.offerSession(caller);
    const listed = { ...identity, tokenId: caller.tokenId ?? null, since: new Date().toISOString() };
    services.tenants.sessions.add(listed);
    void peer.closed.then(() => services.tenants.sessions.delete(listed));
    const watcher = this.watcherFor(caller);
    services.ledger.watchers.add(watcher);
    void peer.closed.then(() => services.ledger.watchers.delete(watcher));

    const dispatch = dispatchTo<SessionProtocol>({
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
      ...handlersUnderToken(services, caller),
      'session.describe': () => ({ broker: broker.info, identity, dataFolder: services.dataFolder }),
      'events.subscribe': async ({ taskId }) => {
        this.subscriptions.add(
          taskId === undefined ? '*' : (await services.ledger.resolve(identity.tenant, taskId)).id,
        );
        return null;
      },
      'system.serve': async (options) => {
        const server = await broker.serveWeb({ ...options, caller });
        peer.closed
          .then(() => server.close())
          .catch((error: unknown) => services.log.failure({ module: 'api', operation: 'system.serve' }, error));
        services.notifier.meet(caller, peer.closed, 'server');
        await services.backlog.offerServer(caller);
        return { origin: server.origin };
      },
    });
    this.dispatchInSession = (method, params) =>
      auditRequest(services, caller, { method: method as keyof BrokerProtocol, params }, async () => {
        await requireAbility(services, caller, method as keyof BrokerProtocol, params);
        await requireReach(services, caller, method as keyof BrokerProtocol, params);
        return () => dispatch(method, params);
      });
    return null;
  }

  private watcherFor({ identity }: Caller): TaskWatcher {
    const { peer, subscriptions } = this;
    return {
      watches: ({ tenant, id }) => tenant === identity.tenant && (subscriptions.has('*') || subscriptions.has(id)),
      committed(events, record) {
        for (const event of events) peer.notify('event', event);
        if (record) peer.notify('task', presentTask(record, identity.role));
      },
      streamed: (delta) => peer.notify('delta', delta),
      landingChanged: (landingId) => peer.notify('landingChanged', { landingId }),
      groupChanged: (groupId) => peer.notify('groupChanged', { groupId }),
    };
  }
}
