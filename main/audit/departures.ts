// The broker's side of a request to a server: the worker announces it, and sends it once it is on record.
import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { Handlers, Remote } from '@shared/rpc/peer';
import type { AgentHostProtocol, AgentProtocol, Announcement, RequestReport } from '@shared/workers/agent';
import type { Services } from '../services';
import { isOffline } from '../settings';
import { unlessAborted } from '../unless-aborted';
import { MAX_TEXT_LENGTH } from './log';

export interface Sender {
  caller: Caller;
  runId?: string | null;
  action: `request.${'model' | 'modelTest' | 'modelList' | 'modelPull' | 'modelCheck' | 'embedding' | 'repository' | 'mcp'}`;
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
export type SentDetails = Omit<Announcement, 'url' | 'ticket'> & { moreFiles?: number; refused?: 'offline' };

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
  { store, audit }: Pick<Services, 'store' | 'audit'>,
  { caller, runId = null, action }: Sender,
  { url, ticket, ...facts }: Announcement,
): Promise<{ offline: boolean }> {
  const offline = await isOffline(store, caller);
  // The window looks for a local Ollama by itself, and sends it nothing.
  if (facts.local && action === 'request.modelList') return { offline };
  const isRefused = offline && !facts.local;
  const details: SentDetails = { ...facts, ...fitFiles(facts.files), ...(isRefused && { refused: 'offline' }) };
  const [decision, reason] = [isRefused ? 'deny' : 'allow', JSON.stringify(details)];
  await audit.record(caller.identity, { runId, action, resource: url, decision, reason });
  return { offline };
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
