import Type, { type Static } from 'typebox';
import { nullable, oneOf, Strings, Time } from './schema';
import { sandboxLevels } from './vocabulary';

/** What confines a command, with the absolute paths of its programs. */
export type Mechanism =
  | { name: 'bubblewrap'; bash: string; bwrap: string; socat: string }
  | { name: 'Seatbelt'; bash: string }
  | { name: 'Docker' | 'Podman'; engine: string; image: string };

/** Why a level cannot be enforced here. `cause` names the missing programs, or quotes bubblewrap. */
export const SandboxProblem = Type.Object({
  kind: oneOf(['missingPrograms', 'blocked', 'unsupported', 'noEngine', 'noImage']),
  cause: Type.String(),
});
export type SandboxProblem = Static<typeof SandboxProblem>;

/** What confines a project's commands on this machine. */
export const SandboxStatus = Type.Object({
  level: oneOf(sandboxLevels),
  /** Null with a problem, and under `full-access`. Commands then run unconfined or, under `container`, not at all. */
  mechanism: nullable(oneOf(['bubblewrap', 'Seatbelt', 'Docker', 'Podman'])),
  problem: nullable(SandboxProblem),
  image: Type.String(),
  offline: Type.Boolean(),
  /** Those that every command can really reach. */
  allowedDomains: Strings,
});
export type SandboxStatus = Static<typeof SandboxStatus>;

/** Something that the sandbox kept a command from doing. */
export const Denial = Type.Object({
  kind: oneOf(['network', 'write', 'read']),
  /** A host or a path; empty where the output does not tell. */
  subject: Type.String(),
  /** The restriction that a rerun may ask to go without; null where no approval lifts it. */
  lift: nullable(Type.String()),
});
export type Denial = Static<typeof Denial>;

/** A command that runs in the background. Its id is that of its run. */
export const Job = Type.Object({
  taskId: Type.String(),
  id: Type.String(),
  command: Type.String(),
  port: nullable(Type.Integer()),
  startedAt: Time,
});
export type Job = Static<typeof Job>;
