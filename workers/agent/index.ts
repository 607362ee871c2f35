import { serveBroker } from '@shared/node/worker-runtime';
import type { AgentHostProtocol, AgentProtocol } from '@shared/workers/agent';
import { runTurn } from './loop';
import { loadProvider } from './providers';
import { scriptedModel } from './scripted';
import { servedModel } from './served-model';
import { listModels, testModel } from './set-up';

serveBroker<AgentProtocol, AgentHostProtocol>((broker) => ({
  runTurn: ({ role, model, tools }) =>
    runTurn(broker, model.provider === 'scripted' ? scriptedModel(role) : servedModel(model, role, tools)),
  warmUp: ({ provider }) => loadProvider(provider).then(() => null),
  listModels,
  testModel,
}));
