import type { SemanticStatus } from '@shared/api/semantic';
import { ForgeError } from '@shared/errors';
import { getProfile, modelOf } from '../models/connection';
import { profileEmbedder, testEmbedder } from '../models/embedding';
import { profileName, saveProfile } from '../models/profiles';
import { embeddingPass, embeddingProfileOf } from '../search/embedding-pass';
import { projectScope, type Searcher } from '../search/scope';
import { semanticStatus } from '../search/semantic-status';
import { updateIndexSettings } from '../search/settings';
import { searchByMeaning } from '../search/similar';
import type { ModelProfileRow } from '../models/tables';
import type { HandlerFactory } from './context';

const DEFAULT_LIMIT = 10;

export const semanticHandlers: HandlerFactory<'semantic'> = (services, caller) => {
  const { store, supervisor, embeddings } = services;
  const { tenant } = caller.identity;
  const searcherOf = (projectId: string): Searcher => ({ services, caller, projectId });

  async function status(projectId: string): Promise<SemanticStatus> {
    const found = await semanticStatus(searcherOf(projectId));
    if (found.state !== 'off') embeddings.of(projectId).wake(embeddingPass(searcherOf(projectId)));
    return found;
  }

  async function chooseProfile(projectId: string, embeddingProfile: string | null): Promise<void> {
    await store.transact(tenant, (tables) => updateIndexSettings(tables, projectId, { embeddingProfile }));
    embeddings.stop(projectId);
  }

  async function requireProfile(projectId: string): Promise<ModelProfileRow> {
    const profile = await embeddingProfileOf(searcherOf(projectId));
    if (profile) return profile;
    throw new ForgeError('INDEX_NOT_READY', 'Semantic search is off for this project.', {
      detail: 'Turn it on with "forgepilot semantic on PROFILE".',
      recoverable: true,
    });
  }

  return {
    'semantic.addProfile': async ({ draft, name }) => {
      await testEmbedder({ services, caller }, { model: modelOf(draft, caller), prices: draft.prices ?? null });
      await saveProfile(store, caller, draft, name, 'embeddings');
      return { name: profileName(draft, name) };
    },
    'semantic.status': ({ projectId }) => status(projectId),
    'semantic.enable': async ({ projectId, profile: name }) => {
      const profile = await store.transact(tenant, (tables) => getProfile(tables, name));
      await testEmbedder({ services, caller }, await profileEmbedder(profile, caller));
      await chooseProfile(projectId, name);
      return status(projectId);
    },
    'semantic.disable': async ({ projectId }) => {
      await chooseProfile(projectId, null);
      const { folder } = (await projectScope(searcherOf(projectId), 'task')).project;
      await supervisor.indexer().call('eraseVectors', { folder });
      return status(projectId);
    },
    'semantic.update': async ({ projectId }) => {
      await requireProfile(projectId);
      await embeddings.of(projectId).finish(embeddingPass(searcherOf(projectId)));
      return semanticStatus(searcherOf(projectId));
    },
    'semantic.search': async ({ projectId, text, limit = DEFAULT_LIMIT }) => {
      if (text.trim() === '') throw new ForgeError('INVALID_INPUT', 'There is nothing to search for.');
      const [searcher, profile] = [searcherOf(projectId), await requireProfile(projectId)];
      embeddings.of(projectId).wake(embeddingPass(searcher));
      return searchByMeaning(searcher, await projectScope(searcher, 'task'), profile, { text, limit });
    },
  };
};
