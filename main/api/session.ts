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
import type { ApiServices } from './context';
import { domainHandlers } from './handlers';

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
      ...domainHandlers(services, caller),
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
