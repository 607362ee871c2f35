import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { edits, plans, says } from '../support/model-server';
import { releasesFolder, savedModelOnly, unpack } from '../support/released-data';
import { createWorkbench } from '../support/workbench';

const values = (stdout: string) =>
  stdout
    .trim()
    .split(/\n(?=\{)/)
    .map((text) => JSON.parse(text));

test.each(fs.readdirSync(releasesFolder))('what was stored as in %s opens whole, and its tasks go on', async (name) => {
  const coder = [says('Added.'), edits('todo.md', 'Open', 'Closed'), says('Closed.')];
  const script = { planner: [plans(['greet.js'])], coder };
  const { json, run, project, model } = await createWorkbench(onTestFinished, {
    files: {},
    git: false,
    trust: null,
    script,
  });
  const { answers, taskIds } = unpack(name, project.scratch);

  for (const { args, stdout } of answers) {
    const now = await run([...args, '--json'], savedModelOnly);
    expect(values(now.stdout), args.join(' ')).toMatchObject(values(stdout));
  }

  const waitingForDiff = { status: 'awaitingPatchApproval', verdict: 'passed' };
  expect(await json(['approve', taskIds.tool!])).toMatchObject({
    ...waitingForDiff,
    changes: [{ path: 'unplanned.md' }],
  });
  expect(await json(['approve', taskIds.plan!])).toMatchObject({ ...waitingForDiff, changes: [{ path: 'todo.md' }] });
  expect(await json(['answer', taskIds.answers!, 'Hello'])).toMatchObject({ status: 'awaitingPlanApproval' });
  expect(model.transcript('planner')).toMatch(/Be polite[^]*Which word\?/);

  expect(await json(['apply', taskIds.patch!])).toMatchObject({ status: 'completed' });
  expect(project.read('greet.js')).toContain('Hello');
  expect(await json(['rollback', taskIds.applied!, '--yes'])).toMatchObject({ status: 'rolledBack' });
  expect(project.read('notes.md')).toBe('Draft\n');
  expect(await json(['audit', 'verify'])).toMatchObject({ ok: true });
});
