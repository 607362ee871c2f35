/** How much each sign counts when files are ranked for a request. 0 turns one off. See docs/ranking.md. */
export const defaultWeights = { words: 1, symbols: 1, paths: 1, imports: 1, recency: 1, changes: 1, meaning: 1 };
export type Weights = typeof defaultWeights;
