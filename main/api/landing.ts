import type { Landing } from '@shared/domain/landing';
import { findLanding, presentLanding } from '../landing/record';
import type { LandingRow } from '../store/rows';
import type { HandlerFactory } from './context';

/** An older landing is of no more use: its tasks keep their own history. */
const LISTED_LANDINGS = 20;

export const landingHandlers: HandlerFactory<'landing'> = ({ store, ledger, landings }, caller) => {
  const { tenant } = caller.identity;
  const find = (id: string): Promise<LandingRow> => store.transact(tenant, (tables) => findLanding(tables, id));
  const present = (id: string): Promise<Landing> =>
    store.transact(tenant, async (tables) => presentLanding(tables, await findLanding(tables, id)));

  return {
    'landing.start': async ({ taskIds, apply = false }) => {
      const refs = await Promise.all(taskIds.map((id) => ledger.resolve(tenant, id)));
      return present(await landings.start(caller, refs, apply));
    },
    'landing.apply': async ({ landingId }) => {
      await landings.apply(caller, await find(landingId));
      return present(landingId);
    },
    'landing.cancel': async ({ landingId }) => {
      await landings.cancel(caller, await find(landingId));
      return present(landingId);
    },
    'landing.get': ({ landingId }) => present(landingId),
    'landing.list': ({ projectId }) =>
      store.transact(tenant, async (tables) => {
        const where = projectId === undefined ? {} : { projectId };
        const rows = await tables.landings.find(where, { order: { createdAt: 'DESC' }, take: LISTED_LANDINGS });
        return { landings: await Promise.all(rows.map((row) => presentLanding(tables, row))) };
      }),
  };
};
