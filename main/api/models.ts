import type { ModelDraft, ModelOverview } from '@shared/api/models';
import { ollamaBaseUrl } from '@shared/domain/ollama-host';
import { hasCode } from '@shared/errors';
import type { ServedModel } from '@shared/workers/agent';
import { activeModel, modelOf, profileModel, serverOf } from '../models/connection';
import { describeModels, getProfile, removeProfile, saveProfile, useProfile } from '../models/profiles';
import type { HandlerFactory } from './context';

export const modelHandlers: HandlerFactory<'models'> = ({ store, supervisor }, caller) => {
  const { tenant } = caller.identity;
  const agent = supervisor.agent(null);

  async function changeProfiles(change: () => Promise<void>): Promise<ModelOverview> {
    await change();
    return describeModels(store, caller);
  }

  async function modelToTest(draft?: ModelDraft, name?: string): Promise<ServedModel> {
    if (draft) return modelOf(draft, caller);
    if (name === undefined) return activeModel(store, caller);
    return profileModel(await store.transact(tenant, (tables) => getProfile(tables, name)), caller);
  }

  return {
    'models.overview': () => describeModels(store, caller),
    'models.findOllama': async () => {
      const server = serverOf({ provider: 'ollama', baseUrl: ollamaBaseUrl(caller.ollamaHost) }, caller);
      const models = await agent.call('listModels', server).catch((error: unknown) => {
        if (hasCode(error, 'MODEL_UNAVAILABLE', 'MODEL_RESPONSE_INVALID')) return null;
        throw error;
      });
      return { baseUrl: server.baseUrl, models };
    },
    'models.offered': (server) => agent.call('listModels', serverOf(server, caller)),
    'models.test': async ({ draft, name }) => agent.call('testModel', await modelToTest(draft, name)),
    'models.save': ({ draft, name }) => changeProfiles(() => saveProfile(store, caller, draft, name)),
    'models.use': ({ name }) => changeProfiles(() => store.transact(tenant, (tables) => useProfile(tables, name))),
    'models.remove': ({ name }) => changeProfiles(() => removeProfile(store, tenant, name)),
  };
};
