// What a conversation holds besides words: its titled parts, the user's choices about them, and its compactions.

/** In the order in which they get room. The first two are always sent whole. */
export const contextSources = [
  'request',
  'task',
  'instructions',
  'summary',
  'reference',
  'attachment',
  'checks',
  'taskFile',
  'change',
  'entryPoint',
  'definition',
  'caller',
  'test',
  'hit',
  'brief',
  'skills',
  'lesson',
  'earlierTask',
  'result',
  'history',
] as const;
export type ContextSource = (typeof contextSources)[number];

/** What becomes of an item in a request. */
export const itemStates = ['sent', 'clipped', 'summarised', 'cleared', 'leftOut', 'removed'] as const;
export type ItemState = (typeof itemStates)[number];

export const budgetGroups = ['rules', 'request', 'instructions', 'source', 'results', 'history', 'output'] as const;
export type BudgetGroup = (typeof budgetGroups)[number];

/** The smallest window that a task is known to work in. */
export const MIN_CAP_TOKENS = 4096;
export const MAX_CUSTOM_PROMPT_LENGTH = 16_000;
export const MAX_ITEM_SUMMARY_LENGTH = 2000;

export type ItemChoice = { choice: 'pinned' | 'removed' } | { choice: 'summarised'; summary: string };

/** All that the user has decided about a task's context. */
export interface ContextChoices {
  /** Grows with each decision. It is a time, so that it also grows from a task to its follow-up. */
  revision: number;
  /** In tokens, for a request and its reply together. */
  cap: number | null;
  items: ({ id: string } & ItemChoice)[];
}

export const noChoices: ContextChoices = { revision: 0, cap: null, items: [] };

/** Both count entries of the conversation, from 0. */
export interface Compaction {
  /** What lies between the opening and this entry is no longer sent. */
  from: number;
  /** The exceptions: the user's words, instructions, and what is pinned. */
  kept: number[];
}

export interface LineRange {
  line: number;
  endLine: number;
}

/** One thing that a request holds, or would hold if there were room. */
export interface ContextItem {
  id: string;
  source: ContextSource;
  title: string;
  reason: string;
  /** Where the ranking of files chose it. */
  score: number | null;
  /** Estimates: as it is sent, and whole. */
  tokens: number;
  wholeTokens: number;
  state: ItemState;
  pinned: boolean;
  /** The user's words and the task's own facts, which are always sent. */
  fixed: boolean;
}

export interface ContextBudget {
  /** In tokens, with the cap applied. */
  window: number;
  tokens: Record<BudgetGroup, number>;
}

/** `next` is the offset of the page after it. */
export interface TextPage {
  text: string;
  next: number | null;
}

export function isFixedSource(source: ContextSource): boolean {
  return source === 'request' || source === 'task' || source === 'history';
}
