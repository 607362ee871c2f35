import type { Task } from '@shared/domain/task';
import { expect, onTestFinished, test } from 'vitest';
import { CommandLine, type Progress } from '../../editors/vscode/src/core/command-line';
import { edits, plans, says, stall } from '../support/model-server';
import { greeter } from '../support/project';
import { cliPath, createWorkbench } from '../support/workbench';

test("the extension's calls take a task to its end, and cancel another", async () => {
  const slow = stall();
  const { project, env, run } = await createWorkbench(onTestFinished, {
    trust: 'write',
    script: {
      planner: [plans(['greet.js']), slow.step],
      coder: [edits('greet.js', 'Goodbye', 'Hello'), says('Done.')],
    },
  });
  const program: [string, string] = [process.execPath, cliPath];
  const commandLine = new CommandLine({ program, folder: project.root, offline: true, env, log() {} });
  const never = new AbortController().signal;
  const events: Progress[] = [];

  const goal = '--apply "politely"; $(exit 1)';
  const planned = await commandLine.drive({ command: 'run', operands: [goal] }, never, (event) => events.push(event));
  expect(planned).toMatchObject({ goal, status: 'awaitingPlanApproval' });
  expect(events[0]).toMatchObject({ taskId: planned.id, type: 'session-started', gist: goal });
  const operands = [planned.id];
  const shown = await commandLine.json<Task & { text: string }>({ command: 'show', options: ['--waiting'], operands });
  expect(shown.text).toMatch(/^Plan\n[^]*write +greet\.js/);

  const seen = ({ sequence }: Task) => ({ options: [`--seen=${sequence}`], operands });
  const ready = await commandLine.drive({ command: 'approve', ...seen(shown) }, never);
  const after = greeter['greet.js'].replace('Goodbye', 'Hello');
  expect(await commandLine.json({ command: 'sides', operands: [ready.id, 'greet.js'] })).toEqual({
    path: 'greet.js',
    before: greeter['greet.js'],
    after,
    notShown: null,
  });
  expect((await run(['sides', ready.id, 'greet.js', '--side', 'before'])).stdout).toBe(greeter['greet.js']);
  await expect(commandLine.json({ command: 'apply', ...seen(shown) })).rejects.toMatchObject({
    code: 'INVALID_TASK_STATE',
  });
  expect(project.read('greet.js')).toBe(greeter['greet.js']);
  await commandLine.json({ command: 'apply', ...seen(ready) });
  const lateDiscard = { command: 'rollback', options: ['--yes', ...seen(ready).options], operands };
  await expect(commandLine.json(lateDiscard)).rejects.toThrow('changed since you looked');
  expect(project.read('greet.js')).toBe(after);

  // Cancelled before its id is known.
  expect(await commandLine.drive({ command: 'run', operands: ['Wait'] }, AbortSignal.abort())).toMatchObject({
    status: 'cancelled',
  });
});
