import type { Clearance } from '@shared/domain/departure';
import type { Image, Message, Reply } from '@shared/domain/conversation';
import type { ToolOffer } from '@shared/tools';
import type { Announcement, ModelServer, RequestReport, ServedModel, Usage } from '@shared/workers/agent';
import type { OnDelta } from '../model';
import type { Refusal } from './failures';
import type { Schema } from './schema';

/** A server, with the way to get each request to it on record. */
export interface Server extends ModelServer, Pick<ServedModel, 'timeoutSeconds'> {
  announce(announcement: Announcement): Promise<Clearance>;
  report(report: RequestReport & Pick<ModelServer, 'ticket'>): Promise<unknown>;
}
export type Connection = Server & ServedModel;

export interface Errand {
  deadline: AbortSignal | undefined;
  /** Those that the work sends. */
  messages?: Message[];
  /** Those whose content it sends outside any message. */
  files?: string[];
  /** Filled in as the work goes on. */
  trace?: { body?: string; status?: number; sentAt?: number };
}

export interface ChatRequest {
  system: string;
  messages: Message[];
  tools: ToolOffer[];
  /** Heeded where the server has a switch for it. */
  skipThinking?: boolean;
}

export interface Picture extends Pick<Image, 'mediaType'> {
  bytes: Buffer;
}

export type WireMessage = Exclude<Message, { kind: 'user' }> | { kind: 'user'; text: string; pictures: Picture[] };

/** A request in the form that the strictest server accepts. */
export interface WireRequest extends Pick<ChatRequest, 'system' | 'skipThinking'> {
  messages: WireMessage[];
  tools: { name: string; description: string; parameters: Schema }[];
  /** The limit that was asked for, if any. It is never above `roomTokens`. */
  maxOutputTokens: number | undefined;
  /** What the request leaves of the window. */
  roomTokens: number;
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
  /** Absent where the server does not say. */
  seesImages?: boolean;
  send(request: WireRequest, errand: Errand, onDelta: OnDelta): Promise<Completion>;
  /** Names the field of the last request that was refused, if the next one will do without it. */
  adapt?(refusal: Refusal): string | undefined;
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
