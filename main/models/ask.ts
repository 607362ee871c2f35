import type { Caller } from '@shared/domain/caller';
import type { Prompt } from '@shared/workers/agent';
import { withSharedAgent } from '../audit/departures';
import type { TaskServices } from '../tasks/context';
import { activeModel } from './connection';

export interface Errand extends Prompt {
  purpose: 'summariser' | 'vision';
  /** The task that pays for it, and whose model and limits hold. */
  taskId?: string;
  signal?: AbortSignal;
}

/** One question with no tools: routed, audited, masked and counted like any other request. */
export async function askModel(
  services: TaskServices,
  caller: Caller,
  { purpose, taskId, signal, ...prompt }: Errand,
): Promise<{ text: string; model: string }> {
  const model = await activeModel(services.store, caller);
  const { text } = await withSharedAgent(services, { caller, action: 'request.model' }, (agent, ticket) =>
    agent.call('complete', { model: { ...model, ticket }, prompt }),
  );
  return { text, model: model.model };
}
