import type { Ability } from '@shared/domain/vocabulary';
import { shallowRef } from 'vue';

/** What the policy allows the user's role. Until that is known nothing is withheld: the broker decides in any case. */
export const abilities = shallowRef<Ability[]>();

export function may(ability: Ability | undefined): boolean {
  return ability === undefined || (abilities.value?.includes(ability) ?? true);
}
