import { onScopeDispose, watchEffect } from 'vue';
import { abilities } from '../../ui/abilities';
import { useFetched } from './fetched';

/** Keeps `may` true to the policy, which is edited outside the window. */
export function followRole(): void {
  const overview = useFetched((broker) => broker.call('policy.get', {}));
  watchEffect(() => (abilities.value = overview.value?.policy.roles[overview.value.identity.role].allow));

  const reload = (): void => void overview.reload();
  window.addEventListener('focus', reload);
  onScopeDispose(() => window.removeEventListener('focus', reload));
}
