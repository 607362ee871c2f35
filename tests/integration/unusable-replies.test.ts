import { expect, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { calls, edits, plans, says } from '../support/model-server';

test('output that stays invalid pauses the task with its cause sent back, and the task then finishes over Anthropic', async () => {
  const malformed = [
    calls('submit_plan', '{"goal": '),
    calls('submit_plan', { goal: 'A' }),
    calls('submit_plan', { steps: 1 }),
  ];
  const unreadable = Array(3).fill(says('<tool_call>{"name": "submit_plan", "arguments": {'));
  const bench = await startBench({
    script: {
      planner: [...malformed, ...unreadable, plans(['greet.js'])],
      coder: [edits('greet.js', 'Goodbye', 'Hello')],
    },
  });
  const { model } = bench;
  const client = await connectClient(bench, { FORGEPILOT_PROVIDER: 'anthropic', FORGEPILOT_BASE_URL: model.origin });
  await client.call('settings.update', { changes: { maxRepeatedCalls: 3 } });
  const paused = { status: 'paused', waitingFor: { kind: 'limit', limit: 'invalidReplies', value: 3 } };

  const { id: taskId, ...task } = await client.runTask();
  expect(task).toMatchObject(paused);
  expect(model.toolResults('planner')).toEqual([expect.stringContaining('not JSON'), expect.stringContaining('steps')]);
  await client.call('tasks.resume', { taskId });
  expect(await client.settled(taskId)).toMatchObject(paused);
  expect(model.requests).toHaveLength(6);

  await client.call('tasks.resume', { taskId });
  expect(await client.settled(taskId)).toMatchObject({ status: 'awaitingPatchApproval', verdict: 'passed' });
});
