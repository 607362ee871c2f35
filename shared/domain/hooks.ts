import Type, { type Static } from 'typebox';
import { hookEvents, hookOutcomes, hookSources } from './hook-terms';
import { nullable, oneOf, Strings } from './schema';

export const HookDefinition = Type.Object({
  /** Null for an event of another tool that has no counterpart here. */
  event: nullable(oneOf(hookEvents)),
  /** Names with `|` between them, or a regular expression: of tools or, for TaskEnd, of statuses. Empty for all. */
  matcher: Type.String(),
  /** A glob that the file's path must fit. Empty for all. */
  paths: Type.String(),
  /** Claude Code's `if`, such as `Bash(git push *)`. */
  condition: Type.String(),
  /** After which calls a PostToolUse hook runs. */
  after: oneOf(['any', 'success', 'failure']),
  /** As people read it. */
  command: Type.String(),
  /** The program and its arguments, with `{path}` and `${CLAUDE_PROJECT_DIR}` still in them. */
  words: Strings,
  timeoutSeconds: Type.Number(),
  /** Why it cannot run, and what to write instead. */
  problem: nullable(Type.String()),
});
export type HookDefinition = Static<typeof HookDefinition>;

export const Hook = Type.Object({
  ...HookDefinition.properties,
  id: Type.String(),
  source: oneOf(hookSources),
  /** The repository's file, or the plugin's name. */
  origin: Type.String(),
  enabled: Type.Boolean(),
  unconfined: Type.Boolean(),
  /**
   * A repository's hook is `offered` until it is accepted, `changed` once its scripts differ from the accepted ones, and
   * `withdrawn` where the file no longer has it, while the accepted copy goes on running.
   */
  standing: oneOf(['active', 'offered', 'changed', 'withdrawn']),
  /** For a repository's hook: the files that consent covers, and the digest to accept it by. */
  scripts: Strings,
  digest: Type.String(),
});
export type Hook = Static<typeof Hook>;

export const HookCandidate = Type.Object({
  ...HookDefinition.properties,
  digest: Type.String(),
  isSaved: Type.Boolean(),
});
export type HookCandidate = Static<typeof HookCandidate>;

export const HookResult = Type.Object({
  outcome: oneOf(hookOutcomes),
  exitCode: nullable(Type.Integer()),
  durationMs: Type.Integer(),
  /** What the model is told. */
  message: Type.String(),
  /** The start of what it printed. */
  output: Type.String(),
  sandboxed: Type.Boolean(),
});
export type HookResult = Static<typeof HookResult>;
