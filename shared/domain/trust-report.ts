import Type, { type Static } from 'typebox';
import { oneOf } from './schema';

/** The gravest first. */
export const dangers = [
  'downloadAndRun',
  'privilege',
  'credentials',
  'encoded',
  'system',
  'runsOnOpen',
  'installHook',
  'forcePush',
  'recursiveDelete',
] as const;
export type Danger = (typeof dangers)[number];

export const configurationKinds = ['mcp', 'tasks', 'hooks', 'git', 'build'] as const;
export type ConfigurationKind = (typeof configurationKinds)[number];

/** `name` is a script's, a server's or a task's, or else the number of a line. */
export const ProjectScript = Type.Object({
  path: Type.String(),
  name: Type.String(),
  command: Type.String(),
  dangers: Type.Array(oneOf(dangers)),
});
export type ProjectScript = Static<typeof ProjectScript>;

/** What a project would have run, for the person who decides whether to trust it. It grants nothing. */
export const TrustReport = Type.Object({
  /** From any file, the gravest first. */
  dangerous: Type.Array(ProjectScript),
  scripts: Type.Array(ProjectScript),
  configuration: Type.Array(
    Type.Object({ path: Type.String(), kind: oneOf(configurationKinds), entries: Type.Array(ProjectScript) }),
  ),
  /** Environment files and other sensitive ones. They are not opened. */
  sensitiveFiles: Type.Array(Type.String()),
  problems: Type.Array(Type.Object({ path: Type.String(), message: Type.String() })),
  /** Whether the project has more than was read or listed. */
  truncated: Type.Boolean(),
});
export type TrustReport = Static<typeof TrustReport>;
