// What every way of asking has in common: the commands, the terminal mode and an editor.
import type { Question } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import { toErrorData } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';

/** Binds a decision to the task as it was shown. The broker refuses it if the task has moved on. */
export const asSeen = ({ id, sequence }: Task): { taskId: string; seen: number } => ({ taskId: id, seen: sequence });

interface Interviewer {
  /** Null leaves the task waiting. */
  ask(question: Question): Promise<string | null>;
  /** Says why the broker has refused an answer, before that one question is asked again. */
  explain(error: unknown): void;
}

export async function answerQuestions(
  broker: Broker,
  task: Task,
  questions: Question[],
  interviewer: Interviewer,
): Promise<Task | null> {
  const answers: string[] = [];
  for (;;) {
    for (const [index, question] of questions.entries()) {
      while (!answers[index]) {
        const given = await interviewer.ask(question);
        if (given === null) return null;
        answers[index] = given;
      }
    }
    try {
      return await broker.call('tasks.answer', { taskId: task.id, answers });
    } catch (error) {
      const { question } = toErrorData(error).context;
      if (typeof question !== 'number') throw error;
      interviewer.explain(error);
      answers[question - 1] = '';
    }
  }
}
