import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { endlessScript, startBench } from '../support/client';
import { numberedLines } from '../support/exec-task';
import { edits, plans, says } from '../support/model-server';

const plan = plans(['notes.txt']);
const turn = (line) => [edits('notes.txt', `line ${line};`, 'task'), says('Done.')];
const notices = (events, kind) => events.filter(({ notice }) => notice === kind).map(({ message }) => message);

test('a task is warned of another that changes the same or adjacent lines, and of no other', async () => {
  const script = { planner: [plan, plan, plan], coder: [...turn(10), ...turn(13), ...turn(11)] };
  const { client } = await startBench({ files: { 'notes.txt': numberedLines() }, script });
  const [first, near, adjacent] = [await client.runTask(), await client.runTask(), await client.runTask()];
  expect(notices(await client.events(near.id), 'overlap')).toEqual([]);
  expect(notices(await client.events(adjacent.id), 'overlap')).toEqual([
    expect.stringMatching(`${first.id.slice(0, 8)}.*notes.txt`),
  ]);
  const order = (await client.events(adjacent.id)).flatMap(
    ({ type, notice, text }) => notice ?? (type === 'assistant-message' ? text : []),
  );
  expect(order).toEqual(['overlap', 'Done.']);
});

// With more cores there are more places, and filling them all would take a task for each.
test.runIf(availableParallelism() < 4)("a check waits for another task's, and runs once that is stopped", async () => {
  const endless = await endlessScript();
  const files = { 'notes.txt': numberedLines(), 'hang.js': endless.source };
  const { client } = await startBench({ files, script: { planner: [plan, plan], coder: [...turn(3), ...turn(30)] } });
  const first = await client.create({ checks: ['node hang.js'] });
  await endless.running;
  const second = await client.create({ checks: ['node --version'] });
  const { sequence: entered } = await client.until(second, ({ status }) => status === 'validating');
  if (notices(await client.events(second), 'checksQueued').length === 0) {
    await client.until(second, ({ sequence }) => sequence > entered);
  }
  expect((await client.events(second)).at(-1)).toMatchObject({ notice: 'checksQueued' });
  await client.call('tasks.cancel', { taskId: first });
  expect((await client.settled(second)).verdict).toBe('passed');
});
