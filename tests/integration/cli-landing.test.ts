import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { numberedLines } from '../support/exec-task';
import { edits, plans, says } from '../support/model-server';

test('"land" and "landings" say what happened and what to type next', async () => {
  const work = [edits('notes.txt', 'line 3;', 'ALPHA'), edits('notes.txt', 'line 30;', 'OMEGA')];
  const coder = [...work, edits('notes.txt', 'line 3;', 'RIVAL')].flatMap((edit) => [edit, says('Done.')]);
  const script = { planner: Array(3).fill(plans(['notes.txt'])), coder };
  const { client, run, project } = await startBench({ files: { 'notes.txt': numberedLines() }, script });
  const ready = async (goal: string, checks: string[] = []) => (await client.runTask({ goal, checks })).id.slice(0, 8);
  const alpha = await ready('Add alpha', ['node --version']);
  const [omega, rival] = [await ready('Add omega'), await ready('Add a rival')];
  expect((await run(['landings', 'list'])).stdout).toContain('No landings yet');

  const conflict = await run(['land', alpha, rival]);
  expect(conflict.exit).toBe(1);
  expect(conflict.stdout).toMatch(new RegExp(`Conflicts\\n +notes.txt +${rival} with ${alpha}`));
  expect(conflict.stdout).toContain('Nothing was written');

  const trial = await run(['land', alpha, omega, '--no-apply']);
  expect(trial.exit).toBe(0);
  expect(trial.stdout).toMatch(/2 tasks together[^]*Add alpha[^]*Add omega[^]*✓ node --version[^]*ready to apply/);
  expect(project.git('status', '--porcelain')).toBe('');
  const id = /landings apply (\w+)/.exec(trial.stdout)![1]!;
  expect(await run(['landings', 'cancel', id])).toMatchObject({ exit: 1, stderr: expect.stringContaining('no trial') });
  expect((await run(['landings', 'show', 'unknown'])).stderr).toContain('There is no landing');

  const applied = await run(['landings', 'apply', id]);
  expect(applied).toMatchObject({ exit: 0, stdout: expect.stringContaining(`rollback ${omega} --yes`) });
  expect((await run(['landings', 'list'])).stdout).toMatch(new RegExp(`${id} +applied[^]*failed`));
  expect((await run(['events', omega])).stdout).toContain(`in landing ${id}: notes.txt`);
  expect(await run(['land', alpha, rival])).toMatchObject({ exit: 1, stderr: expect.stringContaining('is completed') });

  await run(['rollback', omega, '--yes']);
  expect(project.read('notes.txt')).toBe(numberedLines({ 3: 'ALPHA' }));
  await client.call('tasks.reapply', { taskId: omega });
  await run(['rollback', alpha, '--yes']);
  expect(project.read('notes.txt')).toBe(numberedLines({ 30: 'OMEGA' }));
});
