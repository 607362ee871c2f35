import type { ModelDraft, ModelOverview } from '@shared/api/models';
import { ollamaBaseUrl } from '@shared/domain/ollama-host';
import { hasCode } from '@shared/errors';
import type { ModelServer, ServedModel } from '@shared/workers/agent';
import { withSharedAgent } from '../audit/departures';
import { activeModel, modelOf, profileModel, serverOf } from '../models/connection';
import { describeModels, getProfile, removeProfile, saveProfile, useProfile } from '../models/profiles';
import type { HandlerFactory } from './context';

export const modelHandlers: HandlerFactory<'models'> = (services, caller) => {
  const { store } = services;
  const { tenant } = caller.identity;

  async function changeProfiles(change: () => Promise<void>): Promise<ModelOverview> {
    await change();
    return describeModels(store, caller);
  }

  async function modelToTest(draft?: ModelDraft, name?: string): Promise<ServedModel> {
    if (draft) return modelOf(draft, caller);
    if (name === undefined) return activeModel(store, caller);
    return profileModel(await store.transact(tenant, (tables) => getProfile(tables, name)), caller);
  }

  function listModels(server: ModelServer): Promise<string[]> {
    return withSharedAgent(services, { caller, action: 'request.modelList' }, (agent, ticket) =>
      agent.call('listModels', { ...server, ticket }),
    );
  }

  return {
    'models.overview': () => describeModels(store, caller),
    'models.findOllama': async () => {
      const server = serverOf({ provider: 'ollama', baseUrl: ollamaBaseUrl(caller.ollamaHost) }, caller);
      const models = await listModels(server).catch((error: unknown) => {
        if (hasCode(error, 'MODEL_UNAVAILABLE', 'MODEL_RESPONSE_INVALID')) return null;
        throw error;
      });
      return { baseUrl: server.baseUrl, models };
    },
    'models.offered': (server) => listModels(serverOf(server, caller)),
    'models.test': async ({ draft, name }) => {
      const model = await modelToTest(draft, name);
      return withSharedAgent(services, { caller, action: 'request.modelTest' }, (agent, ticket) =>
        agent.call('testModel', { ...model, ticket }),
      );
    },
    'models.save': ({ draft, name }) => changeProfiles(() => saveProfile(store, caller, draft, name)),
    'models.use': ({ name }) => changeProfiles(() => store.transact(tenant, (tables) => useProfile(tables, name))),
    'models.remove': ({ name }) => changeProfiles(() => removeProfile(store, tenant, name)),
  };
};
