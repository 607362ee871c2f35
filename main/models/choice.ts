import type { Caller } from '@shared/domain/caller';
import type { Prices } from '@shared/domain/model';
import type { Routing } from '@shared/domain/model-routing';
import type { ModelDuty } from '@shared/domain/model-terms';
import { hasCode } from '@shared/errors';
import type { ServedModel } from '@shared/workers/agent';
import { pricesFor } from '../policy/budget';
import type { Services } from '../services';
import type { Store } from '../store/store';
import { environmentModel, environmentNamesModel, isLocal, profileModel, secretsOf, unavailable } from './connection';
import { openRawFolder } from './raw-requests';
import { planRoute } from './router';
import { readRouting } from './routing-settings';
import { readSituation } from './situation';
import type { ModelProfileRow } from './tables';

/** A saved profile, or null for the environment's model. */
export type Source = ModelProfileRow | null;

/** A model that is ready to be asked. */
export interface Choice {
  model: ServedModel;
  profile: Source;
  prices: Prices | null;
}

export interface Need {
  duty: ModelDuty;
  /** The task's own profile. */
  own?: string;
  /** The profile of the role that the work is for. Null for the environment's model. */
  parent?: string | null;
}

/** Nothing tells any more where the task's model was, so it is taken to have been on this machine. */
function forUnknownParent(routed: ModelProfileRow[], routing: Routing, duty: ModelDuty): ModelProfileRow[] {
  const allowed = routed.filter((one) => routing.allowRemote || isLocal(one) || one.name === routing.assignments[duty]);
  if (allowed.length > 0 || routed.length === 0) return allowed;
  throw unavailable(
    "This task's model is neither saved nor named in the variables, and its code goes to no remote one unasked.",
    `Set the variables or add the model again, or assign a ${duty}.`,
  );
}

/** The model to use and then its fallbacks. It is empty where no model is set up for the duty. */
export function findSources(store: Store, caller: Caller, { duty, own, parent }: Need): Promise<Source[]> {
  if (own === undefined && environmentNamesModel(caller)) return Promise.resolve([null]);
  return store.transact(caller.identity.tenant, async (tables) => {
    const situation = await readSituation(tables, caller, { withRecords: duty === 'researcher' });
    const profilesOf = (names: string[]): ModelProfileRow[] =>
      names.flatMap((wanted) => situation.contenders.find(({ name }) => name === wanted)?.profile ?? []);
    const routed = profilesOf(planRoute(situation, duty, parent ?? undefined).order);
    const isParentGone = parent === null || (parent !== undefined && profilesOf([parent]).length === 0);
    if (own === undefined) return isParentGone ? forUnknownParent(routed, situation.routing, duty) : routed;

    const [profile] = profilesOf([own]);
    if (!profile)
      throw unavailable(`This task's model, "${own}", is no longer saved.`, 'Add it again under that name.');
    if (duty !== 'vision') return [profile];
    return routed.filter((other) => isLocal(other) || !isLocal(profile) || situation.routing.allowRemote);
  });
}

export async function connectTo(services: Services, caller: Caller, profile: Source): Promise<Choice> {
  const { store, redactor, dataFolder } = services;
  const { tenant } = caller.identity;
  const model = profile ? await profileModel(profile, caller) : environmentModel(caller);
  for (const secret of secretsOf(model, profile)) redactor.remember(secret);
  const prices = await pricesFor(services, caller, model, profile?.prices);
  const { debug } = await store.transact(tenant, readRouting);
  const rawFolder = debug ? await openRawFolder(dataFolder, tenant) : undefined;
  return { model: { ...model, rawFolder }, profile, prices };
}

/** Whether another model might do better. */
export function isModelFailure(error: unknown): boolean {
  return hasCode(
    error,
    'MODEL_UNAVAILABLE',
    'MODEL_RESPONSE_INVALID',
    'MODEL_CONTEXT_OVERFLOW',
    'KEYCHAIN_UNAVAILABLE',
  );
}
