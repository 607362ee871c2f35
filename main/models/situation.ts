import type { ModelOverview, Routes } from '@shared/api/models';
import type { Caller } from '@shared/domain/caller';
import type { Route, TrackRecord } from '@shared/domain/model-routing';
import { modelDuties } from '@shared/domain/model-terms';
import { readSettings } from '../settings';
import type { Store, Tables } from '../store/store';
import { environmentNamesModel } from './connection';
import { keychain } from './keychain';
import { presentProfile } from './profiles';
import { contenderOf, planRoute, type Situation } from './router';
import { readRouting } from './routing-settings';
import type { ModelProfileRow } from './tables';

/** Enough for a steady median, and few enough that a server which has recovered soon shows it. */
const RECORD_REQUESTS = 30;
/** A model that has failed is sent nothing with which to redeem itself, so its failures must lapse. */
const FAILURE_MEMORY_MS = 60 * 60_000;

const noRecord: TrackRecord = { requests: 0, failures: 0, durationMs: null, firstTokenMs: null };

function median(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null).sort((one, other) => one - other);
  return known[Math.floor(known.length / 2)] ?? null;
}

async function trackRecord({ modelRequests }: Tables, { name, model }: ModelProfileRow): Promise<TrackRecord> {
  const latest = await modelRequests.find({ profile: name }, { order: { number: 'DESC' }, take: RECORD_REQUESTS });
  // A check goes past the model's limits on purpose.
  const rows = latest.filter((row) => row.model === model && row.purpose !== 'check');
  const good = rows.filter(({ errorCode }) => errorCode === null);
  const failures = rows.filter(
    ({ errorCode, startedAt }) =>
      errorCode?.startsWith('MODEL_') && Date.now() - Date.parse(startedAt) < FAILURE_MEMORY_MS,
  ).length;
  return {
    requests: good.length + failures,
    failures,
    durationMs: median(good.map(({ durationMs }) => durationMs)),
    firstTokenMs: median(good.map(({ firstTokenMs }) => firstTokenMs)),
  };
}

/** Track records are read only where they are asked for, or could change a choice. */
export async function readSituation(tables: Tables, caller: Caller, { withRecords = false } = {}): Promise<Situation> {
  const routing = await readRouting(tables);
  const needsRecords = withRecords || routing.fallback || routing.strategy !== 'off';
  const contenders = [];
  for (const profile of await tables.modelProfiles.find({}, { order: { name: 'ASC' } }))
    contenders.push(contenderOf(profile, needsRecords ? await trackRecord(tables, profile) : noRecord));
  const { offline, remoteModels } = await readSettings(tables);
  return { contenders, routing, offline: caller.offline || offline === 'on', refusesRemote: remoteModels === 'refuse' };
}

export async function describeModels(store: Store, caller: Caller): Promise<ModelOverview> {
  const situation = await store.transact(caller.identity.tenant, (tables) => readSituation(tables, caller));
  const rows = situation.contenders.map(({ profile }) => profile);
  const [coderName] = planRoute(situation, 'coder').order;
  const chosen = rows.find(({ name }) => name === coderName);
  const named = caller.model.name ?? '';
  const fromProfile = chosen ? ({ source: 'profile', name: chosen.name, model: chosen.model } as const) : null;
  return {
    profiles: rows.map(presentProfile),
    active: environmentNamesModel(caller) ? { source: 'environment', name: named, model: named } : fromProfile,
    defaultProfile: rows.find(({ isDefault }) => isDefault)?.name ?? null,
    keychainAvailable: await keychain.isAvailable(),
    environmentHasKey: Boolean(caller.model.apiKey) && caller.tokenId === undefined,
    routing: situation.routing,
  };
}

export async function describeRoutes(store: Store, caller: Caller): Promise<Routes> {
  const situation = await store.transact(caller.identity.tenant, (tables) =>
    readSituation(tables, caller, { withRecords: true }),
  );
  const routes = modelDuties.map((duty): Route =>
    environmentNamesModel(caller) && duty !== 'embedding'
      ? { duty, reason: 'environment', order: [], skipped: [] }
      : planRoute(situation, duty),
  );
  return { routing: situation.routing, routes, candidates: situation.contenders.map(({ profile, ...known }) => known) };
}
