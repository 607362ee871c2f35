import { readSettings, updateSettings } from '../settings';
import { refuseViewer } from '../tasks/allowed-actions';
import type { HandlerFactory } from './context';

export const settingsHandlers: HandlerFactory<'settings'> = ({ store, engine }, { identity: { tenant, role } }) => ({
  'settings.get': () => store.transact(tenant, readSettings),
  'settings.update': async ({ changes }) => {
    refuseViewer(role, 'change settings');
    const settings = await store.transact(tenant, (tables) => updateSettings(tables, changes));
    engine.slotsOf(tenant).setLimit(settings.maxRunningTasks);
    return settings;
  },
});
