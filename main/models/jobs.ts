// Work on a model that takes minutes. It runs in the shared agent, and any client can follow and cancel it.
import type { ModelJob } from '@shared/api/models';
import type { Caller } from '@shared/domain/caller';
import type { ModelCheck } from '@shared/domain/model-check';
import { ForgeError } from '@shared/errors';
import type { ModelServer } from '@shared/workers/agent';
import { type Sender, withSharedAgent } from '../audit/departures';
import type { Services } from '../services';
import { isOffline } from '../settings';
import { connectTo } from './choice';
import { namedOrActiveProfile } from './connection';
import { runErrand } from './errand';
import { invalid } from './fields';

/** More would only share the same line and the same graphics card. */
const MAX_JOBS = 4;

const running = new Set<{ tenant: string; job: ModelJob; controller: AbortController }>();

export function listJobs(tenant: string): ModelJob[] {
  return [...running].filter((entry) => entry.tenant === tenant).map(({ job }) => job);
}

/** One that has ended already is no error. */
export function cancelJob(tenant: string, id: string): void {
  for (const entry of running) {
    if (entry.tenant !== tenant || entry.job.id !== id) continue;
    entry.controller.abort(new ForgeError('CANCELLED', `The ${entry.job.kind} was cancelled.`, { recoverable: true }));
  }
}

async function asJob<Value>(
  tenant: string,
  named: Pick<ModelJob, 'id' | 'kind' | 'subject'>,
  work: (control: Pick<Sender, 'signal' | 'onProgress'>) => Promise<Value>,
): Promise<Value> {
  if (listJobs(tenant).length >= MAX_JOBS)
    throw invalid(`${MAX_JOBS} pulls and checks are under way already.`, 'Wait for one to end, or cancel it.');
  const entry = { tenant, job: { ...named, stage: '', done: 0, total: 0 }, controller: new AbortController() };
  running.add(entry);
  try {
    return await work({
      signal: entry.controller.signal,
      onProgress: (progress) => Object.assign(entry.job, progress),
    });
  } finally {
    running.delete(entry);
  }
}

export function pullModel(
  services: Services,
  caller: Caller,
  id: string,
  server: ModelServer,
  model: string,
): Promise<null> {
  if (server.provider !== 'ollama')
    throw invalid('Only Ollama can be asked to download a model.', 'Name a profile of an Ollama server, or none.');
  return asJob(caller.identity.tenant, { id, kind: 'pull', subject: model }, async (control) => {
    // The request would stay on this machine, but the download that it asks for would not.
    if (await isOffline(services.store, caller)) {
      throw new ForgeError('TOOL_NOT_ALLOWED', 'Offline mode allows no model to be downloaded.', {
        detail: 'Turn the setting "offline" off, and unset FORGEPILOT_OFFLINE.',
      });
    }
    return withSharedAgent(services, { caller, action: 'request.modelPull', ...control }, (agent, ticket) =>
      agent.call('pullModel', { ...server, model, ticket }),
    );
  });
}

export async function checkModel(
  services: Services,
  caller: Caller,
  id: string,
  name?: string,
): Promise<{ check: ModelCheck; profile: string | null }> {
  const { store } = services;
  const { tenant } = caller.identity;
  const profile = await namedOrActiveProfile(store, caller, name);
  if (profile?.options.embeddings)
    throw invalid(`"${profile.name}" makes embeddings.`, 'Only a model that chats can be checked.');
  const subject = profile?.name ?? caller.model.name ?? '';
  const check = await asJob(tenant, { id, kind: 'check', subject }, async (control) => {
    // Without the last check's limits, or a model could never do better.
    const choice = await connectTo(services, caller, profile && { ...profile, lastCheck: null });
    const terms = { caller, action: 'request.modelCheck', choice, purpose: 'check', ...control } as const;
    return runErrand(services, terms, (agent, model) => agent.call('checkModel', model));
  });
  if (profile) {
    const unchanged = { name: profile.name, baseUrl: profile.baseUrl, model: profile.model };
    await store.transact(tenant, ({ modelProfiles }) => modelProfiles.update(unchanged, { lastCheck: check }));
  }
  return { check, profile: profile?.name ?? null };
}
