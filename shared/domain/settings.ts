import Type, { type Static } from 'typebox';
import { exactly, oneOf } from './schema';

export const Settings = exactly({
  theme: oneOf(['system', 'light', 'dark']),
  language: oneOf(['system', 'en', 'zh-CN']),
  /** Replies with tool calls that each role may make before the task pauses; resuming allows as many again. */
  maxRounds: Type.Integer({ minimum: 1, maximum: 10_000 }),
  /** Times that failed checks go back to the model. */
  maxRepairs: Type.Integer({ minimum: 0, maximum: 20 }),
  maxRepeatedCalls: Type.Integer({ minimum: 2, maximum: 1000 }),
  maxToolCalls: Type.Integer({ minimum: 1, maximum: 1_000_000 }),
  /** Of running; waiting for a person does not count. */
  maxMinutes: Type.Integer({ minimum: 1, maximum: 100_000 }),
  maxTokens: Type.Integer({ minimum: 1, maximum: 10_000_000_000 }),
  maxCostUsd: Type.Number({ minimum: 0.01, maximum: 100_000 }),
  maxFilesCreated: Type.Integer({ minimum: 1, maximum: 1_000_000 }),
  maxFilesChanged: Type.Integer({ minimum: 1, maximum: 1_000_000 }),
  maxLinesChanged: Type.Integer({ minimum: 1, maximum: 100_000_000 }),
  maxReadKb: Type.Integer({ minimum: 1, maximum: 4096 }),
  maxResultKb: Type.Integer({ minimum: 1, maximum: 4096 }),
  maxRunningTasks: Type.Integer({ minimum: 1, maximum: 32 }),
  /** For a check, and the most that the model may ask for a command. */
  commandTimeoutSeconds: Type.Integer({ minimum: 1, maximum: 86_400 }),
  /** Above this much for all worktrees, free ones are removed. With 0, none is kept or prepared. */
  worktreeCapMb: Type.Integer({ minimum: 0, maximum: 100_000_000 }),
  /** `FORGEPILOT_OFFLINE=1` turns it on whatever this says. */
  offline: oneOf(['off', 'on']),
  /** Another `rg` than the bundled one; empty for the bundled one. */
  ripgrepPath: Type.String({ maxLength: 4096 }),
});
export type Settings = Static<typeof Settings>;

export const defaultSettings: Settings = {
  theme: 'system',
  language: 'system',
  maxRounds: 100,
  maxRepairs: 3,
  maxRepeatedCalls: 8,
  maxToolCalls: 1000,
  maxMinutes: 120,
  maxTokens: 10_000_000,
  maxCostUsd: 20,
  maxFilesCreated: 200,
  maxFilesChanged: 500,
  maxLinesChanged: 50_000,
  maxReadKb: 512,
  maxResultKb: 1024,
  maxRunningTasks: 5,
  commandTimeoutSeconds: 600,
  worktreeCapMb: 20_000,
  offline: 'off',
  ripgrepPath: '',
};
