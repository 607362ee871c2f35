import { postponeRetention } from '../data/retention';
import { checkedPattern } from '../projects/access';
import { readSettings, updateSettings } from '../settings';
import { forgetScans } from '../tasks/secrets';
import type { HandlerFactory } from './context';

/** These hold for every project, so there is no folder that a pattern could wrongly begin with. */
const NO_ROOT = '\0';

function checkedPatterns(given: string[] | undefined): string[] | undefined {
  return given && [...new Set(given.map((pattern) => checkedPattern(pattern, NO_ROOT)))];
}

export const settingsHandlers: HandlerFactory<'settings'> = (
  { store, engine, policies },
  { identity: { tenant } },
) => ({
  'settings.get': () => store.transact(tenant, readSettings),
  'settings.update': async ({ changes }) => {
    const sensitivePatterns = checkedPatterns(changes.sensitivePatterns);
    const checked = { ...changes, sensitivePatterns, ignoredPaths: checkedPatterns(changes.ignoredPaths) };
    const settings = await store.transact(tenant, async (tables) => {
      if (changes.retentionDays !== undefined) await postponeRetention(tables);
      return updateSettings(tables, checked);
    });
    engine.queue.setTenantLimit(tenant, settings.maxRunningTasks);
    policies.sensitivePatterns.set(tenant, settings.sensitivePatterns);
    if (sensitivePatterns) forgetScans();
    return settings;
  },
});
