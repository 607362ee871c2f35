import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import type { Handlers } from '@shared/rpc/peer';
import type { Dispatcher } from '../groups/dispatcher';
import type { Landings } from '../landing/landings';
import type { Notifier } from '../notify/notifier';
import type { Backlog } from '../queue/backlog';
import type { TaskActions } from '../tasks/actions';
import type { TaskServices } from '../tasks/context';
import type { Engine } from '../tasks/engine';

export interface ApiServices extends TaskServices {
  engine: Engine;
  actions: TaskActions;
  landings: Landings;
  groups: Dispatcher;
  backlog: Backlog;
  notifier: Notifier;
}

/** The handlers of the methods whose names begin with `Domain`. */
export type DomainHandlers<Domain extends string, Except = never> = Pick<
  Handlers<BrokerProtocol>,
  Exclude<Extract<keyof BrokerProtocol, `${Domain}.${string}`>, Except>
>;

/** Makes a domain's handlers for one caller. */
export type HandlerFactory<Domain extends string, Except = never> = (
  services: ApiServices,
  caller: Caller,
) => DomainHandlers<Domain, Except>;
