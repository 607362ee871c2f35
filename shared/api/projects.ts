import Type from 'typebox';
import { Project } from '../domain/project';
import { RemovalPreview } from '../domain/project-removal';
import { nullable, oneOf, Strings } from '../domain/schema';
import { trustLevels } from '../domain/vocabulary';
import { anyoneLooks, method, readerLooks } from './define';

/** Absolute, or beginning with `~`. */
const path = Type.String({ maxLength: 4096 });
const projectId = Type.String();

export const projectsApi = {
  /** Registers the folder if it is new, as `read-only`, and detects its facts afresh. */
  'projects.open': method({ path }, Project, readerLooks),
  /** Copies the bundled sample to a fresh folder, trusted for commands. `goal` is the request that its script solves. */
  'projects.openDemo': method({}, Type.Object({ project: Project, goal: Type.String() }), { needs: 'edit' }),
  /** Makes the folder `name` in `parent`, with `git` a repository in it, and opens it. An empty folder may be there. */
  'projects.create': method({ parent: path, name: Type.String({ maxLength: 255 }), git: Type.Boolean() }, Project, {
    needs: 'edit',
  }),
  /** What removing it with its data would lose. Edits made by hand in its worktrees are taken in first. */
  'projects.previewRemoval': method({ projectId }, RemovalPreview, { onlyLooks: true }),
  /**
   * Never touches the project's own files, and is refused while one of its tasks runs. Unapplied work is deleted only
   * if `losing` is the `digest` of a preview that still holds.
   */
  'projects.remove': method(
    { projectId, withData: Type.Boolean(), losing: Type.Optional(Type.String({ maxLength: 64 })) },
    Type.Object({ warnings: Strings }),
  ),
  /** Those that were removed without their data. Opening one lists it again. */
  'projects.listRemoved': method({}, Type.Array(Project), anyoneLooks),
  /** The most recently opened first. */
  'projects.list': method({}, Type.Array(Project), anyoneLooks),
  'projects.get': method({ projectId }, Project, anyoneLooks),
  'projects.trust': method({ projectId, level: oneOf(trustLevels) }, Project),
  /** The subfolders of a folder, by default the home folder, for a browser, which has no native dialog. */
  'projects.browse': method(
    { path: Type.Optional(path) },
    Type.Object({
      path: Type.String(),
      parent: nullable(Type.String()),
      folders: Type.Array(Type.Object({ name: Type.String(), path: Type.String() })),
      truncated: Type.Boolean(),
    }),
    readerLooks,
  ),
};
