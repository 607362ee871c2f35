import { describeCounts, withoutChangeWords } from '@shared/domain/check-wording';
import { asData } from '@shared/domain/conversation';
import type { Contribution, Contributor } from '../context/contribution';
import { plannedFiles } from '../gate/grant';
import { describeReading } from '../tasks/command-reports';
import { execScope, type TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { runInWorker } from '../tools/in-worker';
import { judgeEffects } from '../tools/judgement';
import { firstResults } from './first-run';
import { presentChecks } from './present';
import { diagnosticsOf, rethrowIfStopped } from './readings';

/** The top of a test file has its imports, its set-up and a test or two. */
const EXAMPLE_LINES = 60;
const MAX_EXAMPLES = 2;

async function failingChecks(run: TaskRun, { row }: TaskRecord): Promise<Contribution[]> {
  const part = {
    source: 'checks',
    title: 'The checks before any change',
    reason: 'A fix starts from what fails',
  } as const;
  return run.store.transact(run.ref.tenant, async (tables) => {
    const results = await firstResults(tables, row);
    if (results.length === 0) return [];
    const described: string[] = [];
    for (const result of results.filter(({ passed }) => !passed)) {
      const diagnostics = await diagnosticsOf(tables, row.id, Number(result.runId));
      const heading = `$ ${result.command} (output id "${result.runId}")`;
      described.push([heading, ...describeReading({ summary: result, diagnostics })].join('\n'));
    }
    const text =
      described.length > 0
        ? `These fail. Start from them, and fix the cause and not the test.\n${asData(described.join('\n\n'))}`
        : 'Every check passes, so none covers this bug. Reproduce it in a test where you can, then fix it.';
    return [{ ...part, text }];
  });
}

async function mayRead(run: TaskRun, record: TaskRecord, path: string): Promise<boolean> {
  const judgement = await judgeEffects(run, record, [{ kind: 'read', path }], { approval: 'balanced' }).catch(
    () => null,
  );
  return judgement?.verdict === 'allow';
}

async function testStyle(run: TaskRun, record: TaskRecord): Promise<Contribution[]> {
  const { row, plan } = record;
  const near = { paths: plan ? plannedFiles(plan.content) : [], request: row.goal };
  const { frameworks, paths: found } = await run.exec.call('findNearTests', { scope: execScope(run, record), ...near });
  const paths: string[] = [];
  for (const path of found) if (await mayRead(run, record, path)) paths.push(path);
  const examples: string[] = [];
  for (const path of paths.slice(0, MAX_EXAMPLES)) {
    // It may be one of the user's files that the task's base lacks.
    const start = await runInWorker(run, record, 'read_file', { path, endLine: EXAMPLE_LINES }).catch(() => null);
    if (start !== null) examples.push(`${path} begins:\n${start}`);
  }
  const text = [
    frameworks.length > 0 && `The project tests with ${frameworks.join(', ')}. Add no other framework.`,
    paths.length > 0
      ? `Follow the place, names, imports and assertions of the nearest tests:\n${asData([paths.join('\n'), ...examples].join('\n\n'))}`
      : 'No test files were found. Put new ones where the checks will run them.',
    'Each new test must fail if the behaviour that it is about breaks.',
  ];
  const reason = 'New tests follow the existing ones';
  return [{ source: 'checks', title: "The project's tests", text: text.filter(Boolean).join('\n'), reason }];
}

function gateTerms({ gate }: TaskRecord): Contribution[] {
  if (!gate || gate.minCoverage === null) return [];
  const text = `The change is held back unless the tests cover at least ${gate.minCoverage}% of the lines.`;
  return [{ source: 'checks', title: 'Coverage', text, reason: "The project's quality gate" }];
}

function triedTests(record: TaskRecord): Contribution[] {
  const { onlyTests, tests = [] } = presentChecks(record).newTests ?? {};
  if (onlyTests || tests.length === 0) return [];
  const lines = tests.map(({ path, name, withoutChange }) => `${path}: "${name}" ${withoutChangeWords[withoutChange]}`);
  const reason = 'A test that passes without the change does not guard it';
  return [{ source: 'checks', title: 'The new tests on the code as it was', text: asData(lines.join('\n')), reason }];
}

function failureOrigins({ checks }: TaskRecord): Contribution[] {
  const lines = checks.flatMap((check) =>
    check.origins && !check.stale ? `- ${check.command}: ${describeCounts(check)}` : [],
  );
  const text = `${lines.join('\n')}\nget_diagnostics lists them.`;
  const reason = 'The checks also ran without the change';
  return lines.length > 0 ? [{ source: 'checks', title: 'Which failures are new', text, reason }] : [];
}

async function ofMode(run: TaskRun, record: TaskRecord): Promise<Contribution[]> {
  if (record.row.mode === 'fix') return failingChecks(run, record);
  if (record.row.mode !== 'test') return [];
  return testStyle(run, record).catch((error: unknown) => {
    rethrowIfStopped(run, error);
    return [];
  });
}

export const checkContributions: Contributor = async (run, record, role) => {
  if (role === 'reviewer') return [...failureOrigins(record), ...triedTests(record)];
  return role === 'planner' || role === 'coder' ? [...(await ofMode(run, record)), ...gateTerms(record)] : [];
};
