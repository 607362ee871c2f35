import fs from 'node:fs/promises';
import { parseJson } from '@shared/domain/json-values';
import { type ExecScope, outputArtifact } from '@shared/workers/exec';
import type { FinishedRun, RunReading } from '@shared/workers/exec-checks';
import { plainOutput } from '../commands/output';
import { unlessMissing } from '../files/entry';
import { artifactPath } from '../files/task-folder';
import { requireWorktree } from '../worktree/record';
import { digestOf, type RunRecord } from './comparison';
import { percentOf, readCoverageReport, together } from './coverage';
import { locatorOf, toDiagnostics } from './diagnostics';
import { readJsonReport } from './formats/json';
import { readJunit } from './formats/junit';
import { inFolder, parseOutput, withoutRoot } from './parse';
import type { Problem } from './reading';
import { readReportFiles, type ReportFiles } from './report-files';
import { readingOf, writeRecord } from './run-records';
import { openTree } from './tree-files';

/** Past this, a run is compared with its baseline by its whole output. */
const MAX_PROBLEMS = 20_000;

interface Evidence extends Pick<FinishedRun, 'passed' | 'cutShort'> {
  root: string;
  output: string;
  paths: string[];
  reports: ReportFiles;
}

export function recordOf({ root, paths, reports, passed, cutShort, ...evidence }: Evidence): RunRecord {
  const output = withoutRoot(plainOutput(evidence.output), root);
  const readings = reports.tests.flatMap(({ folder, text: given }) => {
    const text = withoutRoot(given, root);
    const reading = text.startsWith('{') ? readJsonReport(parseJson(text)) : readJunit(text);
    return reading ? inFolder(folder)(reading) : [];
  });
  const { problems, isGuess, isPartial, ...parsed } = parseOutput(output, !passed && cutShort === null, readings);
  const ending: Problem[] = cutShort === null ? [] : [{ severity: 'error', message: cutShort, places: [] }];
  // What a passing command prints in the form of an error is, for instance, a test's sample.
  const [errors, warnings] = (['error', 'warning'] as const).map((wanted) =>
    problems.filter(({ severity }) => severity === wanted),
  );
  const kept = [ending, passed ? [] : (errors ?? []), warnings ?? []].flat().slice(0, MAX_PROBLEMS);
  const measured = percentOf(together(reports.coverage.flatMap((text) => readCoverageReport(text) ?? [])));
  return {
    ...parsed,
    passed,
    diagnostics: toDiagnostics(kept, locatorOf(paths)),
    coverage: measured ?? parsed.coverage,
    stoppedEarly: parsed.stoppedEarly || isGuess || cutShort !== null,
    digest: isGuess || isPartial || (errors?.length ?? 0) > MAX_PROBLEMS ? digestOf(output) : null,
  };
}

export async function readRun(
  scope: ExecScope,
  { runId, kind, tree, startedAt, ...ending }: FinishedRun,
): Promise<RunReading> {
  const { root } = requireWorktree(scope);
  const output = (await unlessMissing(fs.readFile(await artifactPath(scope, outputArtifact(runId)), 'utf8'))) ?? '';
  const { paths } = await openTree(scope, tree);
  const reports =
    kind === 'test' ? await readReportFiles(root, paths, new Date(startedAt)) : { tests: [], coverage: [] };
  const record = recordOf({ ...ending, root, output, paths, reports });
  await writeRecord(scope, runId, record);
  return readingOf(record);
}
