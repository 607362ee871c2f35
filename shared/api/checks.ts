import Type from 'typebox';
import { Diagnostic, QualityGate } from '../domain/checks';
import { nullable, oneOf } from '../domain/schema';
import { Task } from '../domain/task';
import { taskBases } from '../domain/vocabulary';
import { anyoneLooks, method } from './define';
import { seen, taskId } from './tasks';

const projectId = Type.String();

export const checksApi = {
  /** Starts a task that runs the checks on a copy of the user's files, with no model. */
  'checks.run': method(
    {
      projectId,
      /** Command lines that replace the detected and the required checks. */
      checks: Type.Optional(QualityGate.properties.requiredChecks),
      base: Type.Optional(oneOf(taskBases)),
    },
    Task,
    { needs: 'check' },
  ),
  /** The project's newest task that `checks.run` started. */
  'checks.latest': method({ projectId }, nullable(Task), anyoneLooks),
  /** Runs the failed checks again, their failed tests first. For a task of `checks.run` it returns a new one. */
  'checks.rerunFailed': method({ taskId }, Task, { needs: 'check' }),
  /**
   * Runs every check again, whole. A change that waits is checked as by `tasks.recheck`. For any other task it returns a
   * new one, on a copy of the user's files.
   */
  'checks.rerunAll': method({ taskId }, Task, { needs: 'check' }),
  /** The first of a run's diagnostics: errors before warnings, and new ones before old ones. */
  'checks.diagnostics': method(
    { taskId, runId: Type.String({ pattern: '^\\d{1,9}$' }) },
    Type.Array(Diagnostic),
    anyoneLooks,
  ),

  'checks.gate': method({ projectId }, QualityGate, anyoneLooks),
  'checks.setGate': method({ projectId, gate: QualityGate }, QualityGate),
  /** `index` is the finding's place in the task's review. A dismissed finding does not hold the gate. */
  'checks.dismissFinding': method(
    { taskId, seen, index: Type.Integer({ minimum: 0 }), dismissed: Type.Boolean() },
    Task,
  ),
  /** Lets a person apply the change as it is now, though it fails the gate as that is now. */
  'checks.overrideGate': method({ taskId, seen }, Task),
};
