// The broker's side of a request to a server: the worker announces it, and sends it once it is on record.
import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { Clearance } from '@shared/domain/departure';
import { ForgeError } from '@shared/errors';
import type { Handlers, Remote } from '@shared/rpc/peer';
import type { AgentHostProtocol, AgentProtocol, Announcement, RequestReport } from '@shared/workers/agent';
import type { Services } from '../services';
import { readSettings } from '../settings';
import { allowlistOf, findDepartureRefusal, goesToServersModel } from '../tenants/network';
import { unlessAborted } from '../unless-aborted';
import { MAX_TEXT_LENGTH } from './log';

export interface Sender {
  caller: Caller;
  runId?: string | null;
  action: `request.${'model' | 'modelTest' | 'modelList' | 'modelPull' | 'modelCheck' | 'embedding' | 'repository' | 'mcp' | 'skill' | 'web' | 'notification'}`;
  /** Those that the work quotes, where the agent cannot tell. */
  files?: string[];
  /** The rest is for work in the shared agent. Once this is aborted the work is cancelled, and not waited for. */
  signal?: AbortSignal;
  /** Comes before each request, and may hold it up or refuse it. */
  admit?(announcement: Announcement): Promise<void>;
  onReport?(report: RequestReport): Promise<void>;
  onProgress?(progress: { stage: string; done: number; total: number }): void;
}

/** A request's `reason`, as JSON. */
export type SentDetails = Omit<Announcement, 'url' | 'ticket'> & {
  moreFiles?: number;
  refused?: 'offline' | 'remoteModels' | 'notListed';
};

/** So that the reason is never clipped, and stays JSON. */
const MAX_FILE_LIST_LENGTH = MAX_TEXT_LENGTH / 2;

/** The newest come first, so what is left out here was named by an earlier request of the conversation. */
function fitFiles(files: string[]): Pick<SentDetails, 'files' | 'moreFiles'> {
  let length = 0;
  const end = files.findIndex((file) => (length += JSON.stringify(file).length + 1) > MAX_FILE_LIST_LENGTH);
  return end === -1 ? { files } : { files: files.slice(0, end), moreFiles: files.length - end };
}

/** Offline mode is read for each request, so turning it on also holds for a task under way. */
export async function recordDeparture(
  { store, audit, tenants }: Pick<Services, 'store' | 'audit' | 'tenants'>,
  { caller, runId = null, action }: Sender,
  { url, ticket, ...facts }: Announcement,
): Promise<Clearance> {
  const settings = await store.transact(caller.identity.tenant, readSettings);
  const offline = caller.offline || settings.offline === 'on';
  const isForModel = action.startsWith('request.model') || action === 'request.embedding';
  const departure = { url, ...facts };
  const listed = await allowlistOf({ store, tenants }, caller);
  const allowlist = listed && isForModel && goesToServersModel(caller, departure) ? undefined : listed;
  const unlisted = allowlist && findDepartureRefusal(caller, departure, allowlist);
  const clearance = { offline, ...(allowlist && { allowlist }) };
  // The window looks for a local Ollama by itself, and sends it nothing.
  if (facts.local && action === 'request.modelList') return unlisted ? Promise.reject(unlisted) : clearance;
  const isRemote = !facts.local || Boolean(facts.relayed);
  const refusesModel = isForModel && isRemote && settings.remoteModels === 'refuse';
  const bySettings = offline && !facts.local ? 'offline' : refusesModel && 'remoteModels';
  const refused = unlisted ? 'notListed' : bySettings;
  const details: SentDetails = { ...facts, ...fitFiles(facts.files), ...(refused && { refused }) };
  const [decision, reason] = [refused ? 'deny' : 'allow', JSON.stringify(details)];
  await audit.record(caller.identity, { runId, action, resource: url, decision, reason });
  if (unlisted) throw unlisted;
  if (refused !== 'remoteModels') return clearance;
  throw new ForgeError('TOOL_NOT_ALLOWED', `Remote models are refused, so nothing was sent to ${new URL(url).host}.`, {
    detail: 'Use a model on this machine, or set "remoteModels" to "allow" in the privacy settings.',
    recoverable: true,
  });
}

/** The shared agent works for several callers at once, so each piece of work has a ticket that its requests name. */
const senders = new Map<string, Sender>();

export async function withSharedAgent<Value>(
  services: Services,
  sender: Sender,
  work: (agent: Remote<AgentProtocol>, ticket: string) => Promise<Value>,
): Promise<Value> {
  const { signal = new AbortController().signal } = sender;
  signal.throwIfAborted();
  // It has no turn, so there is nothing else for it to ask.
  const host: Partial<Handlers<AgentHostProtocol>> = {
    async announceRequest(announcement) {
      const known = senders.get(announcement.ticket ?? '');
      if (!known) throw new Error('The agent announced a request that nobody asked for.');
      await known.admit?.(announcement);
      return recordDeparture(services, known, { ...announcement, files: known.files ?? announcement.files });
    },
    async reportRequest({ ticket = '', ...report }) {
      await senders.get(ticket)?.onReport?.(report);
      return null;
    },
    reportProgress({ ticket, ...progress }) {
      senders.get(ticket)?.onProgress?.(progress);
      return null;
    },
  };
  const agent = services.supervisor.agent(null, host as Handlers<AgentHostProtocol>);
  const ticket = randomUUID();
  const cancel = (): void => void agent.call('cancelErrand', { ticket }).catch(() => {});
  senders.set(ticket, sender);
  signal.addEventListener('abort', cancel);
  try {
    return await unlessAborted(signal, work(agent, ticket));
  } finally {
    signal.removeEventListener('abort', cancel);
    senders.delete(ticket);
  }
}
