import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { WebErrand } from '@shared/workers/exec-web';
import { recordDeparture } from '../audit/departures';
import type { Services } from '../services';
import { errands } from '../web/host';
import { addressRulesFor } from '../web/rules';

/** The worker's requests are audited, and bound by offline mode and the address rules, for as long as `work` lasts. */
export async function withRoute<Value>(
  services: Services,
  caller: Caller,
  work: (route: WebErrand) => Promise<Value>,
): Promise<Value> {
  const route = { key: randomUUID(), rules: await addressRulesFor(services, caller), proxy: caller.proxy };
  errands.set(route.key, {
    announce: (departure) =>
      recordDeparture(services, { caller, action: 'request.skill' }, { ...departure, files: [], commandOutput: false }),
    // The rules judge each hop, and no task's approval is at stake.
    mayFollow: () => Promise.resolve(true),
  });
  return work(route).finally(() => errands.delete(route.key));
}
