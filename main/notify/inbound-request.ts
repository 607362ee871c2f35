import type { BrokerProtocol } from '@shared/api';
import { MAX_TITLE_LENGTH } from '@shared/domain/attachment-rules';
import type { Caller } from '@shared/domain/caller';
import { exactly } from '@shared/domain/schema';
import type { Task } from '@shared/domain/task';
import type { Params } from '@shared/rpc/peer';
import Type from 'typebox';

export const InboundBody = exactly({
  goal: Type.String(),
  title: Type.Optional(Type.String({ maxLength: MAX_TITLE_LENGTH })),
});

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
