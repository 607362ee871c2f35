import Type, { type Static } from 'typebox';
import { ProjectAccess } from './access';
import { nullable, oneOf, Strings, Time } from './schema';
import { approvalModes, checkKinds, trustLevels } from './vocabulary';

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

/** What the user has chosen for a project. A field that is absent follows the general settings, or the detection. */
export const ProjectPreferences = Type.Object({
  description: Type.Optional(Type.String()),
  /** The name of the model profile that serves its new tasks. */
  profile: Type.Optional(Type.String()),
  approval: Type.Optional(oneOf(approvalModes)),
  checks: Type.Optional(Type.Array(Check)),
});
export type ProjectPreferences = Static<typeof ProjectPreferences>;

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
  preferences: Type.Optional(nullable(ProjectPreferences)),
  openedAt: Time,
});
export type Project = Static<typeof Project>;
