import type { Handlers } from '@shared/rpc/peer';
import type { ExecChecksProtocol } from '@shared/workers/exec-checks';
import { narrowToAffected } from './affected';
import { narrowToTests } from './failed-tests';
import { findNearTests } from './near-tests';
import { findNewTests, judgeNewTests } from './new-tests';
import { compareRuns, readRecord } from './run-records';
import { openTree } from './tree-files';

export const checksHandlers: Handlers<ExecChecksProtocol> = {
  // The readers are many, and most workers never run a check.
  readRun: async ({ scope, ...run }) => (await import('./read-run')).readRun(scope, run),
  compareRuns: ({ scope, runId, baseline }) => compareRuns(scope, runId, baseline),
  narrowToAffected: async ({ scope, tree, check, paths }) =>
    narrowToAffected(await openTree(scope, tree), check, paths),
  narrowToTests: async ({ scope, tree, check, failures }) =>
    narrowToTests(await openTree(scope, tree), check, failures),
  findNewTests: ({ scope, ...trees }) => findNewTests(scope, trees),
  judgeNewTests: async ({ scope, tests, runIds }) => {
    const records = await Promise.all(runIds.map((runId) => readRecord(scope.folders.artifacts, runId)));
    return judgeNewTests(
      tests,
      records.filter((record) => record !== null),
    );
  },
  findNearTests: ({ scope, paths, request }) => findNearTests(scope, paths, request),
};
