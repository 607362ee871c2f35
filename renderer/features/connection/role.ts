import { watchEffect } from 'vue';
import { abilities } from '../../ui/abilities';
import { useFetched } from './fetched';
import { onWindowFocus } from './polling';

/** Keeps `may` true to the policy, which is edited outside the window. */
export function followRole(): void {
  const overview = useFetched((broker) => broker.call('policy.get', {}));
  watchEffect(() => (abilities.value = overview.value?.policy.roles[overview.value.identity.role].allow));

  onWindowFocus(overview.reload);
}
