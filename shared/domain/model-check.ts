import Type, { type Static } from 'typebox';
import { Time } from './schema';

const Score = Type.Object({ passed: Type.Integer(), of: Type.Integer() });

export const ModelCheck = Type.Object({
  /** In tokens: the window, and the longest request from whose start the model still recalled a fact. */
  context: Type.Object({ window: Type.Integer(), usable: Type.Integer(), largestTried: Type.Integer() }),
  toolCalls: Score,
  edits: Score,
  /** Whether it should get fewer tools and a shorter prompt. */
  compact: Type.Boolean(),
  checkedAt: Time,
});
export type ModelCheck = Static<typeof ModelCheck>;
