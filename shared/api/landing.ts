import Type from 'typebox';
import { Landing } from '../domain/landing';
import { MAX_LANDED_TASKS, MIN_LANDED_TASKS } from '../domain/landing-rules';
import { anyoneLooks, method } from './define';
import { taskId } from './tasks';

/** Any unique prefix of a landing's id. */
const landingId = Type.String({ minLength: 1, maxLength: 64 });

// Whoever has subscribed to one of a landing's tasks hears `landingChanged`.
export const landingApi = {
  /**
   * Merges the accepted parts, in this order, onto the user's present files in a worktree of its own, and runs the
   * checks there. Returns at once. With `apply`, the tasks are applied if every check passes.
   */
  'landing.start': method(
    {
      taskIds: Type.Array(taskId, { minItems: MIN_LANDED_TASKS, maxItems: MAX_LANDED_TASKS }),
      apply: Type.Optional(Type.Boolean()),
    },
    Landing,
    { needs: 'edit' },
  ),
  /** Applies all the tasks of a `ready` landing, or none. Returns once the files are written. */
  'landing.apply': method({ landingId }, Landing, { needs: 'edit' }),
  /** Ends the trial, and returns once its commands and its worktree are gone. */
  'landing.cancel': method({ landingId }, Landing, { needs: 'anyone' }),
  'landing.get': method({ landingId }, Landing, anyoneLooks),
  /** The newest twenty, newest first. */
  'landing.list': method(
    { projectId: Type.Optional(Type.String()) },
    Type.Object({ landings: Type.Array(Landing) }),
    anyoneLooks,
  ),
};
