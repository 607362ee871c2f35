import { serveBroker } from '@shared/node/worker-runtime';
import type { AgentHostProtocol, AgentProtocol, ModelServer } from '@shared/workers/agent';
import { complete } from './complete';
import { contextHandlers } from './context/handlers';
import { embed } from './embedding';
import { Errands, type OnProgress } from './errands';
import { runTurn } from './loop';
import { loadProvider } from './providers';
import type { Server } from './providers/provider';
import { pullModel } from './pull';
import { scriptedModel } from './scripted';
import { servedModel } from './served-model';
import { listModels, testModel } from './set-up';

serveBroker<AgentProtocol, AgentHostProtocol>((broker) => {
  const errands = new Errands();
  const onRecord: Pick<Server, 'announce' | 'report'> = {
    announce: (announcement) => broker.call('announceRequest', announcement),
    report: (report) => broker.call('reportRequest', report),
  };
  const progressOf =
    ({ ticket = '' }: ModelServer): OnProgress =>
    (stage, done, total) =>
      broker.notify('reportProgress', { ticket, stage, done, total });

  return {
    runTurn: ({ role, model, tools, artifactFolder }) =>
      runTurn(
        broker,
        model.provider === 'scripted'
          ? scriptedModel(role)
          : servedModel({ ...model, ...onRecord }, role, tools, artifactFolder),
      ),
    ...contextHandlers(),
    complete: ({ model, prompt }) =>
      errands.run(model.ticket, (signal) => complete({ ...model, ...onRecord }, prompt, signal)),
    pullModel: ({ model, ...server }) =>
      errands.run(server.ticket, (signal) => pullModel({ ...server, ...onRecord }, model, signal, progressOf(server))),
    checkModel: (model) =>
      errands.run(model.ticket, async (signal) => {
        // Loaded here because it brings every tool's schema, which no turn needs.
        const { checkModel } = await import('./check');
        return checkModel({ ...model, ...onRecord }, signal, progressOf(model));
      }),
    cancelErrand({ ticket }) {
      errands.cancel(ticket);
      return null;
    },
    warmUp: ({ provider }) => loadProvider(provider).then(() => null),
    listModels: (server) => listModels({ ...server, ...onRecord }),
    testModel: (model) => errands.run(model.ticket, (signal) => testModel({ ...model, ...onRecord }, signal)),
    embed: ({ model, request }) => embed({ ...model, ...onRecord }, request),
  };
});
