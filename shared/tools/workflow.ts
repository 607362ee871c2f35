import Type from 'typebox';
import { Plan, Question } from '../domain/plan';
import { SubmittedReview } from '../domain/review';
import { defineTool } from './define';

/** For each of the planner and the coder. More than a handful feels like a form, and the plan is reviewed anyway. */
export const MAX_QUESTIONS = 5;

const movesTask = { home: 'broker', idempotent: true, effects: (): [] => [] } as const;

export const workflowTools = {
  ask_user: defineTool({
    ...movesTask,
    roles: ['planner', 'coder'],
    description:
      `Ask the user and wait for the answers. At most ${MAX_QUESTIONS} questions in all, and none that reading ` +
      'the code would answer. Give `options` with kind single or multiple. A yes to a risk allows no call by itself.',
    parameters: { questions: Type.Array(Question, { minItems: 1, maxItems: MAX_QUESTIONS }) },
    subject: ({ questions }) => questions.map(({ text }) => text).join(' '),
  }),
  submit_plan: defineTool({
    ...movesTask,
    roles: ['planner'],
    description: 'Give the user your plan. Approving it allows exactly the files and commands that it names.',
    parameters: Plan.properties,
    subject: ({ goal }) => goal,
  }),
  submit_review: defineTool({
    ...movesTask,
    roles: ['reviewer'],
    description: 'Finish the review. Give an empty list of findings if the change is sound.',
    parameters: SubmittedReview.properties,
    subject: ({ summary }) => summary,
  }),
};
