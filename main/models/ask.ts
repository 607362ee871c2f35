import type { Caller } from '@shared/domain/caller';
import type { Prompt } from '@shared/workers/agent';
import { getProject } from '../projects/projects';
import { projectProfile } from '../projects/task-defaults';
import type { TaskServices } from '../tasks/context';
import { requireSameServer, sourcesForTask } from '../tasks/task-model';
import { connectTo, findSources, isModelFailure, type Source } from './choice';
import { noModel, unavailable } from './connection';
import { runErrand } from './errand';

export interface Errand extends Prompt {
  purpose: 'summariser' | 'vision';
  /** The task that pays for it, and whose model and limits hold. */
  taskId?: string;
  /** Outside a task: the project that it quotes, whose own model comes before the routed ones. */
  projectId?: string;
  /** The project's files that it quotes, for the audit log. */
  files?: string[];
  signal?: AbortSignal;
}

/** One question with no tools: routed, audited, masked and counted like any other request. */
export async function askModel(
  services: TaskServices,
  caller: Caller,
  { purpose, taskId, projectId, files, signal, ...prompt }: Errand,
): Promise<{ text: string; model: string }> {
  const { store, ledger, redactor } = services;
  const row = taskId === undefined ? null : await ledger.row({ tenant: caller.identity.tenant, id: taskId });
  if (row?.model.scripted) throw unavailable("The demo's scripted model answers no questions.", 'Use a real model.');

  async function ask(source: Source): Promise<{ text: string; model: string }> {
    const choice = await connectTo(services, caller, source);
    if (row) requireSameServer(row, choice);
    const masked = { ...prompt, system: redactor.redact(prompt.system), text: redactor.redact(prompt.text) };
    const terms = { caller, action: 'request.model', choice, purpose, taskId, files, signal } as const;
    const { text } = await runErrand(services, terms, (agent, model) =>
      agent.call('complete', { model: purpose === 'vision' ? { ...model, vision: true } : model, prompt: masked }),
    );
    return { text, model: choice.model.model };
  }

  const own =
    projectId === undefined
      ? undefined
      : await store.transact(caller.identity.tenant, async (tables) =>
          projectProfile(tables, caller, await getProject(tables, projectId)),
        );
  const sources = await (row
    ? sourcesForTask(store, caller, row, purpose)
    : findSources(store, caller, { duty: purpose, own }));
  for (const source of sources) {
    try {
      return await ask(source);
    } catch (error) {
      if (source === sources.at(-1) || !isModelFailure(error)) throw error;
    }
  }
  throw noModel();
}
