import path from 'node:path';
import type { EventBody } from '@shared/domain/events';
import Database from 'better-sqlite3';
import { expect, serve, test } from '../../e2e/window';
import { calls, edits, plans } from '../../support/model-server';
import { createWorkbench } from '../../support/workbench';
import { watchMainThread } from './measure';

const EVENTS = 50_000;
const LIVE_CALLS = 40;

/** Ten events: a reply, three calls with results of the longest kind, a command and a new diff. */
function round(number: number): EventBody[] {
  const call = (tool: string, subject: string, ...between: EventBody[]): EventBody[] => {
    const callId = `${tool}-${number}`;
    const preview = `${`line of round ${number}, with some source text\n`.repeat(60).slice(0, 1999)}…`;
    return [
      { type: 'tool-start', callId, role: 'coder', tool, subject, reason: 'To see how it works' },
      ...between,
      { type: 'tool-result', callId, tool, error: null, preview, durationMs: 10 },
    ];
  };
  const [runId, passed] = [`old-${number}`, number % 50 > 0];
  const command = { runId, callId: `run_command-${number}`, command: 'npm test', check: null, output: 'output-0.log' };
  return [
    { type: 'assistant-message', role: 'coder', text: `Round ${number} goes on with **module ${number}**.` },
    ...call('read_file', `src/module-${number}.js`),
    ...call('edit_file', `src/module-${number}.js`),
    ...call(
      'run_command',
      'npm test',
      { type: 'command-started', ...command },
      { type: 'command-finished', runId, passed, exitCode: passed ? 0 : 1, error: null, durationMs: 10 },
    ),
    { type: 'changes-updated', files: 1, additions: number, deletions: 0 },
  ];
}

/** Lengthens the history of a task that waits, which no scripted model could do in reasonable time. */
function addEvents(home: string, taskId: string) {
  const database = new Database(path.join(home, 'forgepilot.db'));
  const last = database.prepare('SELECT * FROM events WHERE taskId = ? ORDER BY sequence DESC').get(taskId) as {
    sequence: number;
  };
  const insert = database.prepare(
    'INSERT INTO events (tenant, taskId, sequence, time, type, body) VALUES (@tenant, @taskId, @sequence, @time, @type, @body)',
  );
  let { sequence } = last;
  database.transaction(() => {
    for (let number = 1; number <= EVENTS / 10; number++)
      for (const body of round(number))
        insert.run({ ...last, sequence: ++sequence, type: body.type, body: JSON.stringify(body) });
    database.prepare('UPDATE tasks SET sequence = ? WHERE id = ?').run(sequence, taskId);
  })();
  database.close();
}

test('50,000 events', async ({ defer, openTab }) => {
  const reads = Array.from({ length: LIVE_CALLS }, (_, line) => calls('search_text', { query: `word ${line}` }));
  const bench = await createWorkbench(defer, {
    files: { 'notes.md': 'Draft\n' },
    script: { planner: [plans(['notes.md'])], coder: [...reads, edits('notes.md', 'Draft', 'Final')] },
  });
  const { id } = await bench.json(['run', 'Finish the notes']);
  addEvents(bench.home, id);
  const page = await openTab();
  await page.goto((await serve(defer, bench)).url);
  await expect(page.getByRole('link', { name: /Finish the notes/ }).first()).toBeVisible();
  const panel = page.getByRole('region', { name: 'Panel', exact: true });
  const rows = panel.getByRole('list', { name: 'Timeline' }).getByRole('listitem');

  let finish = await watchMainThread(page);
  // The diff has a benchmark of its own.
  await page.evaluate((taskId) => (location.hash = `/tasks/${taskId}?pane=plan`), id);
  await expect(page.getByRole('log', { name: 'Conversation' })).toContainText('Round 5000 goes on');
  await finish('50,000 events: loading the conversation');

  finish = await watchMainThread(page);
  await panel.getByRole('tab', { name: 'Timeline' }).click();
  await expect(rows.last()).toContainText('+5000');
  await finish('50,000 events: opening the timeline');

  finish = await watchMainThread(page);
  await panel.getByLabel('Filter the timeline').pressSequentially('read module-4321.js', { delay: 60 });
  await expect(rows).toHaveCount(1);
  await panel.getByLabel('Filter the timeline').clear();
  await expect(rows.last()).toContainText('+5000');
  await finish('50,000 events: filtering');

  finish = await watchMainThread(page);
  await bench.json(['approve', id]);
  await expect(rows.last()).toContainText('Change ready');
  await finish('50,000 events: following');
});
