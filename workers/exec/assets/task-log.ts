import fs from 'node:fs/promises';
import path from 'node:path';
import type { LogLine } from '@shared/api/assets';
import { BROKER_LOG_NAME, logLevels } from '@shared/domain/asset-terms';
import type { TaskLogQuery } from '@shared/workers/exec-assets';
import writeFileAtomic from 'write-file-atomic';
import { statOf, unlessMissing } from '../files/entry';

/** Rotation gives the older files the higher numbers. */
async function filesOldestFirst(folder: string): Promise<string[]> {
  const ageOf = (name: string): number => Number(name.slice(BROKER_LOG_NAME.length + 1));
  return ((await unlessMissing(fs.readdir(folder))) ?? [])
    .filter((name) => name.startsWith(BROKER_LOG_NAME) && Number.isInteger(ageOf(name)))
    .sort((one, other) => ageOf(other) - ageOf(one))
    .map((name) => path.join(folder, name));
}

/** A crash or a full disk can cut a line short. */
function parseLine(line: string): LogLine | [] {
  try {
    const { time, level, module, operation, errorCode, workerPid, durationMs, stack } = JSON.parse(line) as LogLine;
    return { time, level, module, operation, errorCode, workerPid, durationMs, stack };
  } catch {
    return [];
  }
}

async function findLines({ folder, taskId, since, level = 'info', text = '' }: TaskLogQuery): Promise<LogLine[]> {
  const mark = `"task":${JSON.stringify(taskId)}`;
  const words = text.toLowerCase().split(/\s+/);
  const isWanted = (line: LogLine): boolean => {
    const said = [line.module, line.operation, line.errorCode, line.workerPid, line.stack].join(' ').toLowerCase();
    return logLevels.indexOf(line.level) >= logLevels.indexOf(level) && words.every((word) => said.includes(word));
  };
  const byFile: LogLine[][] = [];
  for (const file of await filesOldestFirst(folder)) {
    if (Number((await statOf(file))?.mtimeMs ?? 0) < Date.parse(since)) continue;
    const lines = ((await unlessMissing(fs.readFile(file, 'utf8'))) ?? '').split('\n');
    byFile.push(lines.flatMap((line) => (line.includes(mark) ? parseLine(line) : [])).filter(isWanted));
  }
  return byFile.flat();
}

export async function readTaskLog(query: TaskLogQuery, maxBytes: number): Promise<{ lines: LogLine[]; total: number }> {
  const lines = await findLines(query);
  let bytes = 0;
  const lastLeftOut = lines.findLastIndex((line) => (bytes += Buffer.byteLength(JSON.stringify(line))) > maxBytes);
  return { lines: lines.slice(lastLeftOut + 1), total: lines.length };
}

export async function copyTaskLog(query: TaskLogQuery, file: string): Promise<void> {
  const text = (await findLines(query)).map((line) => `${JSON.stringify(line)}\n`).join('');
  await writeFileAtomic(file, text, { mode: 0o600, fsync: false });
}
