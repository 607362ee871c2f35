// One decision as the pipeline makes it: paths resolved on disk, the policy and the setting read, and the record flushed.
import os from 'node:os';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { defaultAccess } from '@shared/domain/access';
import { toErrorData } from '@shared/errors';
import { callerFromEnvironment } from '@shared/node/caller';
import type { Effect } from '@shared/tools/define';
import { expect, onTestFinished, test } from 'vitest';
import { verifyChain } from '../../main/audit/verify';
import { grantOf } from '../../main/gate/grant';
import { Policies } from '../../main/policy/policies';
import { Store } from '../../main/store/store';
import type { TaskRun } from '../../main/tasks/context';
import type { TaskRecord } from '../../main/tasks/record';
import { auditVerdict, judgeEffects } from '../../main/tools/judgement';
import { fillAudit, openAudit } from '../support/audit';
import { createProject, tempFolder } from '../support/project';

const DECISIONS = 1000;
const TARGET_MS = 20;
const FILE = 'packages/shop/src/cart/total.ts';

const command = (program: string, ...args: string[]): Effect => ({ kind: 'command', program, args, cwd: '.' });
const cases: [Effect, string][] = [
  [{ kind: 'read', path: FILE }, 'allow'],
  [{ kind: 'write', path: FILE }, 'allow'],
  [{ kind: 'write', path: 'docs/unplanned.md' }, 'ask'],
  [{ kind: 'read', path: '../outside.txt' }, 'deny'],
  [command('pytest', '-q', 'tests/test_cart.py'), 'allow'],
  [command('git', 'log', '--oneline', '--', FILE), 'allow'],
  [command('env', 'CI=1', 'timeout', '60', 'git', 'push'), 'ask'],
  [command('sudo', 'true'), 'deny'],
];

test.each([0, 100_000])('a decision with its record, after %i records', async (earlier) => {
  const { root } = createProject(onTestFinished, { [FILE]: '', 'tests/test_cart.py': '' }, { git: false });
  const home = tempFolder(onTestFinished);
  if (earlier > 0) await fillAudit(home, [new Date().toISOString().slice(0, 7)], earlier);
  const store = await Store.open(home);
  onTestFinished(() => store.close());
  const audit = openAudit(home);

  const ref = { tenant: 'default', id: crypto.randomUUID() };
  const run = { store, audit, ref, policies: new Policies(home), caller: callerFromEnvironment({}) } as TaskRun;
  const step = {
    title: 'Fix',
    kind: 'edit' as const,
    expectedFiles: ['packages/shop/**'],
    expectedCommands: ['pytest -q'],
  };
  const record = {
    row: { options: { approval: 'balanced', checks: [] }, planApproved: true, worktree: { root }, permits: [] },
    project: { path: root, trust: 'commands', access: defaultAccess },
    plan: { grant: grantOf({ goal: 'Fix the total', steps: [step] }) },
  } as unknown as TaskRecord;

  const times: number[] = [];
  for (let round = 0; round < DECISIONS; round++) {
    const [effect, expected] = cases[round % cases.length]!;
    const start = performance.now();
    const outcome = await judgeEffects(run, record, [effect]).catch(toErrorData);
    await auditVerdict(run, 'tool.bench', 'subject' in outcome ? outcome.subject : '', outcome);
    times.push(performance.now() - start);
    expect('verdict' in outcome ? outcome.verdict : outcome.code === 'INTERNAL_ERROR' ? outcome : 'deny').toBe(
      expected,
    );
  }

  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const start = performance.now();
  const report = await verifyChain(ref.tenant, await audit.snapshot(ref.tenant));
  const verifyMs = performance.now() - start;
  stalls.disable();
  expect(report).toMatchObject({ ok: true, records: earlier + DECISIONS });

  const at = (share: number) => times.toSorted((one, other) => one - other)[Math.ceil(DECISIONS * share) - 1]!;
  const figures = { first: times[0]!, median: at(0.5), p95: at(0.95), p99: at(0.99), verify: verifyMs };
  console.log(
    `${os.availableParallelism()} × ${os.cpus()[0]?.model}, in ${os.tmpdir()}; ${earlier} earlier records; in ms:`,
  );
  const shown = Object.entries({ ...figures, 'longest stall in verify': stalls.max / 1e6 });
  console.log(shown.map(([name, ms]) => `${name} ${ms.toFixed(1)}`).join(', '));
  expect(figures.p95).toBeLessThan(TARGET_MS);
});
