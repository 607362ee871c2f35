import type { Compaction, ContextBudget, ContextChoices, ContextItem, TextPage } from '../domain/context';
import type { Message, Part, SentRequest } from '../domain/conversation';
import type { AgentRole } from '../domain/vocabulary';

/** What the broker must know of a conversation to bring it up to date. */
export interface LiveFacts {
  /** Of the choices that are in force. */
  revision: number;
  /** The ids of the instruction files that it has. */
  instructions: string[];
  /** The calls of the last reply that went through. */
  callIds: string[];
}

export interface CompactionPlan {
  compaction: Compaction;
  choices: ContextChoices;
  /** The steps to summarise, in few enough words for the role's own model. */
  transcript: string;
  /** The last compaction's, as it was sent. */
  earlierSummary: string | null;
  summaryTokens: number;
  /** The tokens of all that has come since the last compaction, and of what stays. */
  tokensBefore: number;
  tokensLeft: number;
}

export interface ContextHostProtocol {
  /** Appends the user's newest choices, and the instructions of folders just entered. Returns whether there were any. */
  refreshContext(params: LiveFacts): boolean;
  /** Appends the compaction, with a summary if one can be had. */
  compact(params: CompactionPlan): null;
}

/** A `RequestShape`, which the broker hands on unread but for these. */
export interface StoredShape {
  entries: number;
  window: number;
}

/** A conversation that the shared agent has been given, as far as `entries`. */
export interface HeldConversation {
  key: string;
  entries: number;
}

/** The next request of a conversation. */
export interface Outlook extends HeldConversation {
  role: AgentRole;
  tools: SentRequest['tools'];
  /** The user's newest choices and added files. The broker will append those that the conversation lacks. */
  pending: { choices: ContextChoices | null; added: { revision: number; part: Part }[] };
  /** Of the latest request to the same model, and the window of the task's first, which no cap had narrowed. */
  last: StoredShape | null;
  firstWindow: number | null;
}

export interface ItemPage extends ContextBudget {
  items: ContextItem[];
  next: number | null;
  choices: ContextChoices;
  compactions: number;
}

export interface ItemLookUp {
  /** With a page of its whole text. */
  found: (TextPage & { item: ContextItem }) | null;
  choices: ContextChoices;
  /** The tokens that pins may still take. */
  roomForPins: number;
}

/** For the shared agent, so that the broker builds no request. Each answers null if it no longer holds the conversation. */
export interface AgentContextProtocol {
  /** Takes the messages if they go on where its copy ends, and returns how many it then holds. */
  holdConversation(params: { key: string; from: number; messages: Message[] }): number;
  listItems(params: Outlook & { offset: number }): ItemPage | null;
  readItem(params: Outlook & { id: string; offset: number }): ItemLookUp | null;
  /** For all steps before the last reply, whatever room there is. The plan is null where there are none. */
  planFullCompaction(params: Outlook): { plan: CompactionPlan | null } | null;
  /** A page of a `SentRequest` in JSON. */
  rebuildRequest(
    params: Pick<Outlook, 'key' | 'role' | 'tools'> & { shape: StoredShape; offset: number },
  ): TextPage | null;
}
