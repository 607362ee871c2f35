import type { Caller } from '../domain/caller';
import type { Message, Reply } from '../domain/conversation';
import type { Departure } from '../domain/departure';
import type { ConnectionTest } from '../domain/model';
import type { AgentRole, Provider } from '../domain/vocabulary';
import type { ToolOffer } from '../tools';

export interface ModelServer {
  provider: Provider;
  /** For `openai` it includes `/v1`; for `ollama` it is the server's root. */
  baseUrl: string;
  apiKey: string | null;
  proxy: Caller['proxy'];
  /** Tells the broker on whose behalf the shared agent sends. A task's agent needs none. */
  ticket?: string;
}

export interface ServedModel extends ModelServer {
  model: string;
  /** In tokens. Null leaves it to what the server reports. */
  contextWindow: number | null;
}

/** `scripted` is the demo's model: fixed replies that go through the real engine. */
export type ModelConnection = ServedModel | { provider: 'scripted' };

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** What a request holds of the project. */
export interface Carried {
  /** Those with any content in it, the most recently added first. */
  files: string[];
  /** Nobody can tell which files a command's output quotes. */
  commandOutput: boolean;
}

export type Announcement = Departure & Carried & Pick<ModelServer, 'ticket'>;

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

export interface AgentProtocol {
  /**
   * Talks to the model until it replies without a tool call (`replied`) or the broker says to stop (`stopped`).
   * The broker cancels a turn by ending the process.
   */
  runTurn(params: { role: AgentRole; model: ModelConnection; tools: ToolOffer[] }): 'replied' | 'stopped';
  /** Loads the provider's client ahead of a turn. It sends nothing. */
  warmUp(params: { provider: Provider }): null;
  listModels(params: ModelServer): string[];
  testModel(params: ServedModel): ConnectionTest;
  embed(params: { model: ServedModel; request: EmbeddingRequest }): Embeddings;
}

/** All that an agent can ask of the broker. It concerns the turn under way, so no call names a task. */
export interface AgentHostProtocol {
  /** One page of the role's conversation, from the message at index `from`. An empty page is the end. */
  readMessages(params: { from: number }): Message[];
  /** Comes before each request to the model; the broker may add the user's messages to the conversation. */
  beginRound(params: null): 'go' | 'stop';
  /** Comes before every request to a server, a retry too. If it rejects, nothing is sent. */
  announceRequest(params: Announcement): { offline: boolean };
  /** Appends the reply. The broker renames a call whose id the task has used before, so read the reply back. */
  recordReply(params: { reply: Reply; usage: Usage }): null;
  /** Runs a call of the last reply, with the arguments on record, and appends its result unless it must wait. */
  callTool(params: { callId: string }): 'go' | 'stop';
  streamDelta(params: { channel: 'text' | 'reasoning'; text: string }): null;
  /** The request failed and will be sent again; what was streamed of it is void. */
  reportRetry(params: { cause: string; waitMs: number }): null;
}
