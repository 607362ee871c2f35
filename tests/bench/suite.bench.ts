// Proves the evaluation suite. It needs Python and Go, which CI does not install.
import { spawnSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { suite } from '../../main/evaluation/suite';
import { countHidden, toolchains } from '../../main/evaluation/suite/toolchains';
import { createProject } from '../support/project';
import { createWorkbench } from '../support/workbench';

test.each(suite)('$id: the hidden tests fail before the reference solution, and pass after it', (task) => {
  const toolchain = toolchains[task.language];
  const { program, check, hidden, sources } = toolchain;
  function run(args: string[], files: Record<string, string>) {
    const { root, env } = createProject(onTestFinished, files, { git: false });
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: root, env, encoding: 'utf8' });
    if (error) throw error;
    return { status, output: stdout + stderr, ...countHidden(toolchain, task.hiddenTests, stdout + stderr) };
  }
  const [solved, tests] = [{ ...task.files, ...task.solution }, { [hidden.file]: task.hiddenTests }];
  expect(Object.keys(task.solution).filter((file) => !sources.pattern.test(file))).toEqual([]);
  expect(run(check, task.files)).toMatchObject({ status: 0 });
  expect(run(check, solved)).toMatchObject({ status: 0 });
  const before = run(hidden.args, { ...task.files, ...tests });
  expect(before.status).not.toBe(0);
  expect(before).toMatchObject({ passed: 0, of: 3 });
  expect(run(hidden.args, { ...solved, ...tests })).toMatchObject({ status: 0, passed: 3, of: 3 });
});

test('every reference solution passes through the engine and the sandbox', async () => {
  const bench = await createWorkbench(onTestFinished, { trust: null });
  const run = await bench.json(['eval', '--scripted']);
  const results: { id: string; state: string; note: string | null }[] = run.results ?? [run];
  expect(results.filter(({ state }) => state !== 'solved')).toEqual([]);
  expect(run).toMatchObject({ exit: 0, kind: 'harnessTest', totals: { solved: suite.length } });
});
