import type { Task } from '@shared/domain/task';
import { ForgeError, toErrorData } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { expect, test } from 'vitest';
import { answerQuestions } from '../../cli/drive/decisions';

/** Types `typed` in turn, to a broker that takes only "a.js" for the second question. */
async function interview(...typed: (string | null)[]) {
  const heard: string[] = [];
  async function call(_method: string, { answers }: { answers: string[] }) {
    if (answers[1] !== 'a.js') throw new ForgeError('INVALID_INPUT', 'No such file.', { context: { question: 2 } });
    return answers;
  }
  const outcome = await answerQuestions({ call } as Broker, {} as Task, [{ text: 'Why?' }, { text: 'Where?' }], {
    ask: async ({ text }) => (heard.push(text), typed.shift() ?? null),
    explain: (error) => heard.push(toErrorData(error).message),
  });
  return { heard, outcome };
}

test('only an empty or a refused answer is asked for again', async () => {
  expect(await interview('', 'Because', 'b.js', 'a.js')).toEqual({
    heard: ['Why?', 'Why?', 'Where?', 'No such file.', 'Where?'],
    outcome: ['Because', 'a.js'],
  });
});

test('backing out leaves the task waiting', async () => {
  expect(await interview('Because', null)).toEqual({ heard: ['Why?', 'Where?'], outcome: null });
});
