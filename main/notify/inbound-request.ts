import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import type { Task } from '@shared/domain/task';
import type { Params } from '@shared/rpc/peer';

export interface InboundRequest {
  tenant: string;
  name: string;
  method: 'GET' | 'POST';
  query: URLSearchParams;
  timestamp: string;
  signature: string;
  body: Buffer;
  /** Who started the server. */
  starter: Caller;
  /** Through a session of `caller`, so that its role, roots, budget and audit are those of any other. */
  createTask(caller: Caller, params: Params<BrokerProtocol, 'tasks.create'>): Promise<Task>;
}

/** Null is for a stranger, who learns nothing: not even whether the channel exists. */
export type InboundAnswer = { status: number; type: string; body: string } | null;
