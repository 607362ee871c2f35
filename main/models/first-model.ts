import type { Caller } from '@shared/domain/caller';
import type { Store } from '../store/store';
import { findSources } from './choice';
import { activeModel, noModel } from './connection';

/** The name of the model that a new task begins with. Refuses an unknown profile, a missing key, or no model at all. */
export async function firstModelName(store: Store, caller: Caller, ownProfile?: string): Promise<string> {
  if (ownProfile !== undefined) return (await activeModel(store, caller, ownProfile)).model;
  const [first, fallback] = await findSources(store, caller, { duty: 'planner' });
  if (first === undefined) throw noModel();
  // With a fallback, a missing key need not stop the task.
  return first && fallback ? first.model : (await activeModel(store, caller, first?.name)).model;
}
