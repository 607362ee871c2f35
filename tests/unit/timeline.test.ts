import fs from 'node:fs';
import path from 'node:path';
import type { ModelRequest } from '@shared/api/usage';
import type { EventBody, TaskEvent } from '@shared/domain/events';
import type { TaskStatus } from '@shared/domain/task-status';
import { commandsOf, filesOf, inOrder, nameOf, rowMatcher } from '@shared/domain/timeline-facts';
import { mergeRows, requestRow, TimelineRows } from '@shared/domain/timeline-rows';
import { totalsOf, WorkClock } from '@shared/domain/timeline-totals';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readTaskLog } from '../../workers/exec/assets/task-log';
import { tempFolder } from '../support/project';

const at = (seconds: number) => new Date(seconds * 1000).toISOString();
const moves = (to: TaskStatus): EventBody => ({ type: 'status-changed', from: 'queued', to });
const starts = (callId: string, tool: string, subject: string): EventBody => ({
  ...{ type: 'tool-start', role: 'coder', reason: '' },
  ...{ callId, tool, subject },
});
const ends = (callId: string, preview = ''): EventBody => ({
  ...{ type: 'tool-result', tool: '', error: null, durationMs: 0 },
  ...{ callId, preview },
});
const runs = (runId: string, callId: string, job?: { port: null }): EventBody => ({
  ...{ type: 'command-started', command: 'npm test', check: null, output: '' },
  ...{ runId, callId, job },
});
const request = (number: number, seconds: number, durationMs: number, inputTokens: number) =>
  requestRow({
    ...{ number, startedAt: at(seconds), durationMs, inputTokens },
    ...{ purpose: 'coder', model: 'm', profile: null, errorCode: null, outputTokens: 5, costUsd: null },
  } as ModelRequest);

function rowsOf(...timed: [seconds: number, body: EventBody][]) {
  const built = new TimelineRows();
  for (const [index, [seconds, body]] of timed.entries())
    built.add({ version: 1, taskId: 't', sequence: index + 1, time: at(seconds), ...body } as TaskEvent);
  return built.rows;
}

describe('a task that waits an hour in the middle of a call', () => {
  const rows = mergeRows(
    rowsOf(
      [0, moves('executing')],
      [3, starts('a', 'run_command', 'npm test')],
      [4, runs('1', 'a')],
      [9, { type: 'command-finished', runId: '1', passed: false, exitCode: 1, error: null, durationMs: 5000 }],
      [10, ends('a', 'Expected (3) but got 2')],
      [10, starts('b', 'ask_user', '')],
      [11, moves('clarifying')],
      [3611, ends('b')],
      [3611, moves('executing')],
      [3614, starts('c', 'rename_file', 'a.js → b.js')],
      [3614, ends('c')],
      [3615, moves('completed')],
      [9000, moves('rolledBack')],
    ),
    [request(1, 1, 2000, 100), request(2, 3612, 1000, 300)],
  );

  it('has one row for what begins and ends', () => {
    expect(rows.map((row) => `${nameOf(row)} ${row.status} ${row.durationMs}`)).toEqual([
      'executing done 11000',
      'coder done 2000',
      'run_command done 7000',
      'command-started failed 5000',
      'ask_user done 3601000',
      'clarifying done 3600000',
      'executing done 4000',
      'coder done 1000',
      'rename_file done 0',
      'completed done null',
      'rolledBack done null',
    ]);
    expect(commandsOf(rows[2]!)).toEqual(['npm test']);
    expect(rows.flatMap(filesOf)).toEqual(['a.js', 'b.js']);
  });

  it('counts each moment once, and the wait apart', () => {
    expect(totalsOf(rows, new WorkClock(rows, 99_000_000))).toEqual({
      workingMs: 15_000,
      waitingMs: 3_600_000,
      time: { model: 3000, command: 5000, tool: 3000, other: 4000 },
      tokens: [{ purpose: 'coder', requests: 2, inputTokens: 400, outputTokens: 10, costUsd: 0 }],
    });
  });

  it('is filtered by literal words in any case, and sorted', () => {
    const found = (filter: Parameters<typeof rowMatcher>[0]) => rows.filter(rowMatcher(filter)).map(nameOf);
    expect(found({ text: 'EXPECTED (3 npm' })).toEqual(['run_command']);
    expect(found({ text: '.*' })).toEqual([]);
    expect(found({ kinds: ['command', 'tool'], statuses: ['failed'] })).toEqual(['command-started']);
    expect(inOrder(rows, 'tokens').map(({ key }) => key)).toEqual(['request-2', 'request-1']);
  });
});

it('stops what a pause cuts short, and counts no background job as work', () => {
  const rows = rowsOf(
    [0, moves('executing')],
    [1, starts('a', 'run_command', 'npm start')],
    [1, runs('1', 'a', { port: null })],
    [5, moves('paused')],
  );
  expect(rows.map(({ status }) => status)).toEqual(['done', 'stopped', 'stopped', 'stopped']);
  expect(totalsOf(rows, new WorkClock(rows, 60_000)).time).toEqual({ model: 0, command: 0, tool: 4000, other: 1000 });
});

it("reads one task's log across rotated files, past a line that was cut short", async () => {
  const folder = tempFolder(onTestFinished);
  const line = (operation: string, task = 't', level = 'info') =>
    `${JSON.stringify({ level, time: at(1), module: 'tasks', operation, task })}\n`;
  fs.writeFileSync(path.join(folder, 'broker.log.2'), line('first'));
  fs.writeFileSync(path.join(folder, 'broker.log.1'), `${line('second', 't', 'warn')}${line('cut').slice(0, -2)}\n`);
  fs.writeFileSync(path.join(folder, 'broker.log'), line('foreign', 't2') + line('third'));
  const read = async (filter: object, maxBytes = 1000) => {
    const { lines, total } = await readTaskLog({ folder, taskId: 't', since: at(0), ...filter }, maxBytes);
    return [total, ...lines.map(({ operation }) => operation)];
  };
  expect(await read({})).toEqual([3, 'first', 'second', 'third']);
  expect(await read({}, 120)).toEqual([3, 'third']);
  expect(await read({ level: 'warn' })).toEqual([1, 'second']);
  expect(await read({ text: 'TASKS fir' })).toEqual([1, 'first']);
});
