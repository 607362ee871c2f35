import fs from 'node:fs/promises';
import path from 'node:path';
import type { Origin } from '@shared/domain/checks';
import type { ExecScope } from '@shared/workers/exec';
import type { RunReading } from '@shared/workers/exec-checks';
import writeFileAtomic from 'write-file-atomic';
import { unlessMissing } from '../files/entry';
import { artifactPath } from '../files/task-folder';
import { gravestFirst, type RunRecord, withOrigins } from './comparison';

const MAX_SHOWN_DIAGNOSTICS = 100;

/** It is not masked, so it has a name that no client may ask for. */
const nameOf = (runId: string): string => `_run-${runId}.json`;

export async function writeRecord(scope: ExecScope, runId: string, record: RunRecord): Promise<void> {
  await writeFileAtomic(await artifactPath(scope, nameOf(runId)), JSON.stringify(record), {
    mode: 0o600,
    fsync: false,
  });
}

export async function readRecord(artifacts: string, runId: string): Promise<RunRecord | null> {
  const text = await unlessMissing(fs.readFile(path.join(artifacts, nameOf(runId)), 'utf8'));
  // A power cut can leave it empty.
  return text ? (JSON.parse(text) as RunRecord) : null;
}

export function readingOf({ diagnostics, tests, coverage }: RunRecord): RunReading {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const count = (wanted: Origin): number => errors.filter(({ origin }) => origin === wanted).length;
  const origins = errors[0]?.origin ? { new: count('new'), changed: count('changed'), old: count('old') } : null;
  return {
    summary: { tests, errors: errors.length, warnings: diagnostics.length - errors.length, coverage, origins },
    diagnostics: gravestFirst(diagnostics).slice(0, MAX_SHOWN_DIAGNOSTICS),
  };
}

export async function compareRuns(
  scope: ExecScope,
  runId: string,
  baseline: { artifacts: string; runId: string },
): Promise<RunReading | null> {
  const [now, before] = await Promise.all([
    readRecord(scope.folders.artifacts, runId),
    readRecord(baseline.artifacts, baseline.runId),
  ]);
  return now && before && readingOf({ ...now, diagnostics: withOrigins(now, before) });
}
