// The broker's side of a request to a server: the worker announces it, and sends it once it is on record.
import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { Handlers, Remote } from '@shared/rpc/peer';
import type { AgentHostProtocol, AgentProtocol, Announcement } from '@shared/workers/agent';
import type { Services } from '../services';
import { isOffline } from '../settings';
import { MAX_TEXT_LENGTH } from './log';

interface Sender {
  caller: Caller;
  runId: string | null;
  action: 'request.model' | 'request.modelTest' | 'request.modelList' | 'request.embedding';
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
  { caller, runId, action }: Sender,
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
  sender: Omit<Sender, 'runId'>,
  work: (agent: Remote<AgentProtocol>, ticket: string) => Promise<Value>,
): Promise<Value> {
  // It has no turn, so there is nothing else for it to ask.
  const host: Partial<Handlers<AgentHostProtocol>> = {
    reportRequest: () => null,
    reportProgress: () => null,
    announceRequest(announcement) {
      const known = senders.get(announcement.ticket ?? '');
      if (!known) throw new Error('The agent announced a request that nobody asked for.');
      return recordDeparture(services, known, announcement);
    },
  };
  const agent = services.supervisor.agent(null, host as Handlers<AgentHostProtocol>);
  const ticket = randomUUID();
  senders.set(ticket, { ...sender, runId: null });
  return work(agent, ticket).finally(() => senders.delete(ticket));
}
