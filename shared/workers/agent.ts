import type { Caller } from '../domain/caller';
import type { Image, Message, Reply } from '../domain/conversation';
import type { Clearance, Departure } from '../domain/departure';
import type { ConnectionTest } from '../domain/model';
import type { ModelCheck } from '../domain/model-check';
import type { AgentRole, Provider, ReasoningLevel } from '../domain/vocabulary';
import type { ErrorCode } from '../errors';
import type { ToolOffer } from '../tools';
import type { AgentContextProtocol, ContextHostProtocol } from './agent-context';

export interface ModelServer {
  provider: Provider;
  /** For `openai` it includes `/v1`; for `ollama` it is the server's root. */
  baseUrl: string;
  apiKey: string | null;
  proxy: Caller['proxy'];
  /** Tells the broker on whose behalf the shared agent sends. A task's agent needs none. */
  ticket?: string;
  /** Sent with every request. */
  headers?: Record<string, string>;
  /** The name of a preset in `model-presets.ts`, for what is particular to that server. */
  preset?: string;
}

export interface ServedModel extends ModelServer {
  model: string;
  /** In tokens. Null leaves it to what the server reports. */
  contextWindow: number | null;
  maxOutputTokens?: number;
  temperature?: number;
  reasoning?: ReasoningLevel;
  /** The longest silence: before the first byte, and between two. */
  timeoutSeconds?: number;
  /** For rate limits, server errors and cut streams. */
  retries?: number;
  /** Without it, images are sent only where the server says that the model sees them. */
  vision?: boolean;
  /** Fewer tools and a shorter prompt, for a weak model. */
  compact?: boolean;
  /** Set in debug mode alone: where each request's body is written. */
  rawFolder?: string;
}

/** `scripted` is the demo's model: fixed replies that go through the real engine. */
export type ModelConnection = ServedModel | { provider: 'scripted' };

export interface Usage {
  /** All of the request, cached or not. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
}

/** With the conversation, all that it takes to build a request again. */
export interface RequestShape {
  /** How many entries the conversation had. */
  entries: number;
  /** In tokens: the model's window, and what was left of it for the conversation. */
  window: number;
  budget: number;
  tools: string[];
  compact: boolean;
  afterCutReply: boolean;
  /** The reply before held a call that could not be read. */
  afterBadCall?: boolean;
}

/** How one attempt at a request went. */
export interface RequestReport {
  durationMs: number;
  firstTokenMs: number | null;
  httpStatus: number | null;
  errorCode: ErrorCode | null;
  /** Null where no reply was finished. */
  usage: Usage | null;
  /** Null outside a turn. */
  shape: RequestShape | null;
  /** Its name in `rawFolder`. */
  rawFile: string | null;
}

/** One question with no tools, such as for a summary. */
export interface Prompt {
  system: string;
  text: string;
  images?: Image[];
  artifactFolder?: string;
}

/** What a request holds of the project. */
export interface Carried {
  /** Those with any content in it, the most recently added first. */
  files: string[];
  /** Nobody can tell which files a command's output quotes. */
  commandOutput: boolean;
}

/** `relayed`: the server is on this machine, and passes the request on to another. */
export type Announcement = Departure & Carried & Pick<ModelServer, 'ticket'> & { relayed?: true };

export interface EmbeddingRequest {
  /** None is empty. */
  texts: string[];
  /** Those that the texts are from, for the record. */
  files: string[];
  /** For each request to the server. */
  timeLimitMs: number;
  /** False where someone waits. */
  retries: boolean;
}

export interface Embeddings extends Pick<Usage, 'inputTokens'> {
  /** One for each text, all of one size: signed bytes, in base64. */
  vectors: string[];
}

export interface AgentProtocol extends AgentContextProtocol {
  /**
   * Talks to the model until it replies without a tool call (`replied`) or the broker says to stop (`stopped`).
   * The broker cancels a turn by ending the process.
   */
  runTurn(params: {
    role: AgentRole;
    model: ModelConnection;
    tools: ToolOffer[];
    artifactFolder?: string;
  }): 'replied' | 'stopped';
  complete(params: { model: ServedModel; prompt: Prompt }): { text: string; usage: Usage };
  /** Reports its progress with `reportProgress`. `cancelErrand` ends it. */
  pullModel(params: ModelServer & { model: string }): null;
  /** Likewise. */
  checkModel(params: ServedModel): ModelCheck;
  cancelErrand(params: { ticket: string }): null;
  /** Loads the provider's client ahead of a turn. It sends nothing. */
  warmUp(params: { provider: Provider }): null;
  listModels(params: ModelServer): string[];
  testModel(params: ServedModel): ConnectionTest;
  embed(params: { model: ServedModel; request: EmbeddingRequest }): Embeddings;
}

/** All that an agent can ask of the broker. It concerns the turn under way, so no call names a task. */
export interface AgentHostProtocol extends ContextHostProtocol {
  /** One page of the role's conversation, from the message at index `from`. An empty page is the end. */
  readMessages(params: { from: number }): Message[];
  /** Comes before each request to the model; the broker may add the user's messages to the conversation. */
  beginRound(params: null): 'go' | 'stop';
  /** Comes before every request to a server, a retry too. If it rejects, nothing is sent. */
  announceRequest(params: Announcement): Clearance;
  /** Follows every attempt at a chat request, whatever came of it, and comes before `recordReply`. */
  reportRequest(params: RequestReport & Pick<ModelServer, 'ticket'>): null;
  reportProgress(params: { ticket: string; stage: string; done: number; total: number }): null;
  /** Appends the reply. The broker renames a call whose id the task has used before, so read the reply back. */
  recordReply(params: { reply: Reply; usage: Usage }): null;
  /** Runs a call of the last reply, with the arguments on record, and appends its result unless it must wait. */
  callTool(params: { callId: string }): 'go' | 'stop';
  streamDelta(params: { channel: 'text' | 'reasoning'; text: string }): null;
  /** The request failed and will be sent again; what was streamed of it is void. */
  reportRetry(params: { cause: string; waitMs: number }): null;
}
