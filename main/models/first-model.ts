import type { Caller } from '@shared/domain/caller';
import type { Store } from '../store/store';
import { activeModel } from './connection';

/** The name of the model that a new task begins with. Refuses an unknown profile, a missing key, or no model at all. */
export async function firstModelName(store: Store, caller: Caller, ownProfile?: string): Promise<string> {
  return (await activeModel(store, caller, ownProfile)).model;
}
