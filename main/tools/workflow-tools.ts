import { MAX_QUESTIONS, type workflowTools } from '@shared/tools/workflow';
import { submitReview } from '../modes/submit-review';
import { recordWorkSoFar } from '../tasks/changes';
import { type BrokerTools, refusal } from './broker-call';
import { submitPlan } from './submit-plan';

export const workflowToolHandlers: BrokerTools<keyof typeof workflowTools> = {
  async ask_user({ questions }, { run, call }) {
    await recordWorkSoFar(run);
    return (task) => {
      const asked = task.row.counters.questions[call.role] ?? 0;
      if (asked + questions.length > MAX_QUESTIONS) {
        const detail = 'Decide the rest yourself, and state your assumptions.';
        return refusal(`You may ask ${MAX_QUESTIONS} questions in all, and ${MAX_QUESTIONS - asked} are left.`, detail);
      }
      task.row.counters.questions[call.role] = asked + questions.length;
      task.emit({ type: 'questions-required', callId: call.id, questions });
      task.moveTo('clarifying', { kind: 'answers', callId: call.id, questions });
      return null;
    };
  },

  submit_plan: ({ reason, ...content }, { run, record }) => submitPlan(run, record, content),

  submit_review: ({ reason, ...review }, { run, record }) => submitReview(run, record, review),
};
