import type { Routing } from '@shared/domain/model-routing';
import type { ModelDuty } from '@shared/domain/model-terms';
import { readValue, writeValue } from '../store/saved-values';
import type { Tables } from '../store/store';
import { getProfile } from './connection';
import { invalid, tidyTags } from './fields';

const name = 'models:routing';

/** Until the user says otherwise, nothing is sent to a model that they did not choose for it. */
export const defaultRouting: Routing = {
  strategy: 'off',
  fallback: false,
  allowRemote: false,
  tag: null,
  assignments: {},
  debug: false,
};

export async function readRouting(tables: Tables): Promise<Routing> {
  return { ...defaultRouting, ...(await readValue<Partial<Routing>>(tables, name, {})) };
}

export async function updateRouting(tables: Tables, changes: Partial<Routing>): Promise<void> {
  const former = await readRouting(tables);
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const value: Routing = { ...former, ...given };
  if (changes.fallback === undefined && (former.strategy === 'off') !== (value.strategy === 'off'))
    value.fallback = value.strategy !== 'off';
  value.tag = tidyTags([value.tag ?? ''])[0] ?? null;
  await writeValue(tables, name, value);
}

export async function assignProfile(tables: Tables, duty: ModelDuty, profileName: string | null): Promise<void> {
  const options = profileName === null ? {} : (await getProfile(tables, profileName)).options;
  if (options.embeddings && duty !== 'embedding')
    throw invalid(`"${profileName}" makes embeddings, and cannot be the ${duty}.`, 'Choose a model that chats.');
  if (options.vision === false && duty === 'vision')
    throw invalid(`The profile "${profileName}" says that it has no vision.`, 'Choose another, or edit it.');
  const { assignments } = await readRouting(tables);
  await updateRouting(tables, { assignments: { ...assignments, [duty]: profileName ?? undefined } });
}

export async function unassignProfile(tables: Tables, profileName: string): Promise<void> {
  const kept = Object.entries((await readRouting(tables)).assignments).filter(([, given]) => given !== profileName);
  await updateRouting(tables, { assignments: Object.fromEntries(kept) });
}
