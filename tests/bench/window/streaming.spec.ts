import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '../../e2e/window';
import type { ScriptedReply } from '../../support/model-server';
import { watchMainThread } from './measure';

const TASKS = 5;
const DELTA_LENGTH = 60;

const repeat = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => write(index)).join('\n');
const reply = [
  repeat(200, (n) => `## Part ${n}\n\nSome **bold** words on \`src/part${n}.ts\`, and a little more to read.\n`),
  `\`\`\`js\n${repeat(1200, (n) => `const value${n} = compute(${n}, 'a long line of code');`)}\n\`\`\`\n`,
  repeat(1000, (n) => `- Item ${n}, with *emphasis* and \`code\``),
  `\n| a | b |\n|---|---|\n${repeat(600, (n) => `| row ${n} | cell |`)}\n`,
  'The very end.',
].join('\n');

test('five tasks stream long replies', async ({ openWindow }) => {
  const go = Promise.withResolvers<void>();
  const streamed: ScriptedReply = {
    async raw(response) {
      const write = (delta: object, finish_reason: string | null = null) =>
        response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      write({ role: 'assistant', content: 'Beginning.\n\n' });
      await go.promise;
      for (let at = 0; at < reply.length; at += DELTA_LENGTH) {
        write({ content: reply.slice(at, at + DELTA_LENGTH) });
        await sleep(10);
      }
      write({}, 'stop');
      response.end('data: [DONE]\n\n');
    },
  };
  const app = await openWindow({ script: { analyst: Array<ScriptedReply>(TASKS).fill(streamed) } });
  await app.startTask('Tell me all', { mode: 'Ask' });
  await expect(app.conversation).toContainText('Beginning.');
  const others = Array.from({ length: TASKS - 1 }, () => app.run(['run', '--mode', 'analyze', 'Tell me too']));
  await expect.poll(() => app.model.requests.length).toBe(TASKS);

  const finish = await watchMainThread(app.page);
  go.resolve();
  await Promise.all(others);
  await app.page.waitForFunction(
    () => document.querySelector('[data-kind=assistant] .markdown')?.lastElementChild?.textContent === 'The very end.',
  );
  await finish(`${TASKS} replies of ${Math.round(reply.length / 1000)} KB`);
});
