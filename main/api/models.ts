import type { ModelOverview } from '@shared/api/models';
import { ollamaBaseUrl } from '@shared/domain/ollama-host';
import { ForgeError, hasCode } from '@shared/errors';
import type { ModelServer } from '@shared/workers/agent';
import { withSharedAgent } from '../audit/departures';
import { activeModel, serverOf } from '../models/connection';
import { invalid } from '../models/fields';
import { cancelJob, checkModel, listJobs, pullModel } from '../models/jobs';
import { editProfile, removeProfile, saveProfile, useProfile } from '../models/profiles';
import { deleteRawRequests, describeRawRequests } from '../models/raw-requests';
import { assignProfile, updateRouting } from '../models/routing-settings';
import { describeModels, describeRoutes } from '../models/situation';
import { testModel } from '../models/trial';
import type { HandlerFactory } from './context';

export const modelHandlers: HandlerFactory<'models'> = (services, caller) => {
  const { store } = services;
  const { tenant } = caller.identity;

  async function changeProfiles(change: () => Promise<void>): Promise<ModelOverview> {
    await change();
    return describeModels(store, caller);
  }

  const ollamaAt = (baseUrl = ollamaBaseUrl(caller.ollamaHost)): ModelServer =>
    serverOf({ provider: 'ollama', baseUrl }, caller);

  function listModels(server: ModelServer): Promise<string[]> {
    return withSharedAgent(services, { caller, action: 'request.modelList' }, (agent, ticket) =>
      agent.call('listModels', { ...server, ticket }),
    );
  }

  return {
    'models.overview': () => describeModels(store, caller),
    'models.findOllama': async () => {
      const server = ollamaAt();
      const models = await listModels(server).catch((error: unknown) => {
        if (hasCode(error, 'MODEL_UNAVAILABLE', 'MODEL_RESPONSE_INVALID')) return null;
        if (error instanceof ForgeError && error.context.reason === 'notListed') return null;
        throw error;
      });
      return { baseUrl: server.baseUrl, models };
    },
    'models.offered': (server) => listModels(serverOf(server, caller)),
    'models.test': (subject) => testModel(services, caller, subject),
    'models.save': ({ draft, name, use = true }) =>
      changeProfiles(() => saveProfile(store, caller, draft, name, use ? 'tasks' : 'spare')),
    'models.edit': (edit) => changeProfiles(() => editProfile(store, tenant, edit)),
    'models.use': ({ name }) => changeProfiles(() => store.transact(tenant, (tables) => useProfile(tables, name))),
    'models.remove': ({ name }) => changeProfiles(() => removeProfile(store, tenant, name)),
    'models.assign': ({ duty, name }) =>
      changeProfiles(() => store.transact(tenant, (tables) => assignProfile(tables, duty, name))),
    'models.setRouting': (changes) =>
      changeProfiles(() => store.transact(tenant, (tables) => updateRouting(tables, changes))),
    'models.routes': () => describeRoutes(store, caller),
    'models.pull': async ({ jobId, model: given, profile, baseUrl }) => {
      const model = given.trim();
      if (!model) throw invalid('The model has no name.', "Give its name in Ollama's library, such as qwen3:4b.");
      const server = profile === undefined ? ollamaAt(baseUrl) : await activeModel(store, caller, profile);
      await pullModel(services, caller, jobId, server, model);
      return { model, baseUrl: server.baseUrl };
    },
    'models.check': ({ jobId, name }) => checkModel(services, caller, jobId, name),
    'models.jobs': () => listJobs(tenant),
    'models.cancel': ({ jobId }) => {
      cancelJob(tenant, jobId);
      return null;
    },
    'models.rawRequests': () => describeRawRequests(services, tenant),
    'models.setDebug': async ({ on }) => {
      await store.transact(tenant, (tables) => updateRouting(tables, { debug: on }));
      return describeRawRequests(services, tenant);
    },
    'models.deleteRawRequests': async () => {
      await deleteRawRequests(services.dataFolder, tenant);
      return describeRawRequests(services, tenant);
    },
  };
};
