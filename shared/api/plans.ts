import Type from 'typebox';
import { exactly } from '../domain/schema';
import { Task } from '../domain/task';
import { method } from './define';
import { seen, taskId } from './tasks';

const text = Type.Optional(Type.String({ maxLength: 10_000 }));
const list = Type.Optional(Type.Array(Type.String({ maxLength: 500 }), { maxItems: 200 }));

// Every version is in the task's `plan-required` events. To regenerate a plan, reject it.
export const plansApi = {
  /** Makes a new version of the plan that waits, and the task goes on waiting. What is not given stays as it is. */
  'plans.edit': method(
    {
      taskId,
      seen,
      goal: text,
      /** The steps to keep, in their new order. `number` is the step's present place, counted from 1. */
      steps: Type.Optional(
        Type.Array(exactly({ number: Type.Integer(), title: text, description: text }), { maxItems: 50 }),
      ),
      /** Patterns, as in .gitignore. */
      forbiddenFiles: list,
      /** Starts of command lines. */
      forbiddenCommands: list,
    },
    Task,
    { needs: 'read' },
  ),
};
