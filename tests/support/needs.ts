// Skips the running test where the machine lacks something optional. `npm test` ends by listing the reasons.
import { explainProblem } from '@shared/domain/sandbox-problems';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { TestRunner } from 'vitest';
import which from 'which';

export function skipBecause(reason: string): never {
  const { meta, context } = TestRunner.getCurrentTest()!;
  // The JSON report has a test's meta, but not the note of its skip.
  Object.assign(meta, { skippedBecause: reason });
  return context.skip(reason);
}

export function needPrograms(...names: string[]): void {
  const missing = names.find((name) => !which.sync(name, { nothrow: true }));
  if (missing) skipBecause(`${missing} is not installed.`);
}

export async function needSandbox(): Promise<void> {
  const { problem } = await probeSandbox(process.env.PATH);
  if (problem) skipBecause(explainProblem(problem).message);
}
