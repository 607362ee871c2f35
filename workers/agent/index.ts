import { serveBroker } from '@shared/node/worker-runtime';
import type { AgentHostProtocol, AgentProtocol } from '@shared/workers/agent';
import { contextHandlers } from './context/handlers';
import { embed } from './embedding';
import { runTurn } from './loop';
import { loadProvider } from './providers';
import type { Server } from './providers/provider';
import { scriptedModel } from './scripted';
import { servedModel } from './served-model';
import { listModels, testModel } from './set-up';

serveBroker<AgentProtocol, AgentHostProtocol>((broker) => {
  const announce: Server['announce'] = (announcement) => broker.call('announceRequest', announcement);
  return {
    runTurn: ({ role, model, tools }) =>
      runTurn(
        broker,
        model.provider === 'scripted' ? scriptedModel(role) : servedModel({ ...model, announce }, role, tools),
      ),
    ...contextHandlers(broker),
    complete: () => Promise.reject(new Error('SKELETON')),
    pullModel: () => Promise.reject(new Error('SKELETON')),
    checkModel: () => Promise.reject(new Error('SKELETON')),
    cancelErrand: () => null,
    warmUp: ({ provider }) => loadProvider(provider).then(() => null),
    listModels: (server) => listModels({ ...server, announce }),
    testModel: (model) => testModel({ ...model, announce }),
    embed: ({ model, request }) => embed({ ...model, announce }, request),
  };
});
