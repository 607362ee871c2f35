import type { Settings } from './settings';

/** The setting that bounds each limit. Null for those that the policy sets, and for the fixed one. */
export const settingOfLimit = {
  rounds: 'maxRounds',
  repeatedCalls: 'maxRepeatedCalls',
  toolCalls: 'maxToolCalls',
  minutes: 'maxMinutes',
  tokens: 'maxTokens',
  cost: 'maxCostUsd',
  filesCreated: 'maxFilesCreated',
  filesChanged: 'maxFilesChanged',
  linesChanged: 'maxLinesChanged',
  roleCost: null,
  dailyBudget: null,
  invalidReplies: null,
} as const satisfies Record<string, keyof Settings | null>;

export type Limit = keyof typeof settingOfLimit;
export const limits = Object.keys(settingOfLimit) as Limit[];
