import type { Message, Reply } from '@shared/domain/conversation';
import type { ToolOffer } from '@shared/tools';
import type { Announcement, ModelServer, ServedModel, Usage } from '@shared/workers/agent';
import type { OnDelta } from '../model';

/** A server, with the way to get each request to it on record. */
export interface Server extends ModelServer {
  announce(announcement: Announcement): Promise<{ offline: boolean }>;
}
export type Connection = Server & ServedModel;

export interface ChatRequest {
  system: string;
  messages: Message[];
  tools: ToolOffer[];
  /** Heeded where the server has a switch for it. */
  skipThinking?: boolean;
}

export interface Completion {
  reply: Reply;
  /** Where the server gave it. */
  usage: Partial<Usage>;
  /** The server stopped the model at a token limit, so no call of the reply may be run. */
  cut: boolean;
}

export interface Chat {
  /** In tokens. */
  window: number;
  send(request: ChatRequest, onDelta: OnDelta): Promise<Completion>;
}

/** One dialect. It never waits to retry, and leaves what it throws to `diagnose`. */
export interface ProviderAdapter {
  listModels(server: Server, deadline: AbortSignal): Promise<string[]>;
  openChat(connection: Connection, deadline?: AbortSignal): Promise<Chat>;
  /** The vectors are in the order of the texts, and not yet checked. */
  embed(
    connection: Connection,
    texts: string[],
    errand: { deadline: AbortSignal; files: string[] },
  ): Promise<{ vectors: unknown[]; tokens?: number }>;
}
