import { readSettings, updateSettings } from '../settings';
import type { HandlerFactory } from './context';

export const settingsHandlers: HandlerFactory<'settings'> = ({ store, engine }, { identity: { tenant } }) => ({
  'settings.get': () => store.transact(tenant, readSettings),
  'settings.update': async ({ changes }) => {
    const settings = await store.transact(tenant, (tables) => updateSettings(tables, changes));
    engine.slotsOf(tenant).setLimit(settings.maxRunningTasks);
    return settings;
  },
});
