import Type, { type Static } from 'typebox';
import { ProjectAccess } from './access';
import { nullable, oneOf, Strings, Time } from './schema';
import { checkKinds, trustLevels } from './vocabulary';

export const Check = Type.Object({ kind: oneOf(checkKinds), program: Type.String(), args: Strings });
export type Check = Static<typeof Check>;

/** What a project's files say about it. Finding these runs nothing that the project configures. */
export const ProjectFacts = Type.Object({
  fileCount: Type.Integer(),
  /** Most files first. */
  languages: Type.Array(Type.Object({ name: Type.String(), files: Type.Integer() })),
  buildTools: Strings,
  /** In the order in which they run. */
  checks: Type.Array(Check),
  /** Manifests that could not be read, each with the cause. */
  problems: Type.Array(Type.Object({ path: Type.String(), message: Type.String() })),
});
export type ProjectFacts = Static<typeof ProjectFacts>;

export const Project = Type.Object({
  id: Type.String(),
  name: Type.String(),
  /** The folder's real path, so that a folder opened through a link is the same project. */
  path: Type.String(),
  trust: oneOf(trustLevels),
  /** Null until the user has chosen a level; the window then asks. */
  trustChosenAt: nullable(Time),
  facts: ProjectFacts,
  /** The bundled sample, whose tasks use the scripted model. */
  demo: Type.Boolean(),
  /** The user's own command line that prepares a worktree for testing. A repository's files can never set it. */
  setupCommand: nullable(Type.String()),
  /** New tasks edit the user's own files, and get no worktree. A repository's files can never set it. */
  inPlace: Type.Boolean(),
  access: ProjectAccess,
  openedAt: Time,
});
export type Project = Static<typeof Project>;
