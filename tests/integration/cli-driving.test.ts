import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { buffer, text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { formatCommand } from '@shared/domain/command-line';
import { expect, onTestFinished, test } from 'vitest';
import { calls, edits, plans, says, stall } from '../support/model-server';
import { needPrograms } from '../support/needs';
import { greeter } from '../support/project';
import { cliPath, createWorkbench, type Workbench } from '../support/workbench';

const fix = edits('greet.js', 'Goodbye', 'Hello');
const CLEAR_SCREEN = '\u001b[2J';

function begin(bench: Workbench, args: string[]) {
  const child = bench.start(args);
  const output = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { child, ended: output.then(([stdout, stderr, [exit]]) => ({ stdout, stderr, exit })) };
}

/** Runs a command on a real terminal, which util-linux's `script` provides. */
function onTerminal(bench: Workbench, args: string[]) {
  needPrograms('script');
  const command = `exec ${formatCommand({ program: process.execPath, args: [cliPath, ...args] })}`;
  const child = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd: bench.project.root,
    env: { ...bench.env, SHELL: '/bin/sh', TERM: 'xterm' },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let [raw, read] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (chunk) => (raw += chunk));
  const screen = () => stripVTControlCharacters(raw);
  async function sees(expected: string) {
    await expect.poll(() => screen().slice(read), { timeout: 60_000 }).toContain(expected);
    read = screen().indexOf(expected, read) + expected.length;
  }
  const type = (keys: string) => void child.stdin.write(keys);
  return {
    sees,
    type,
    answer: (question: string, answer: string) => sees(question).then(() => type(`${answer}\r`)),
    raw: () => raw,
    exit: once(child, 'close').then(([code]) => code),
  };
}

test('without a terminal a task stops, shows what approval allows, and names the next command', async () => {
  const planner = [{ ...plans(['greet.js'], ['npm run lint']), text: `Read it.${CLEAR_SCREEN}` }];
  const bench = await createWorkbench(onTestFinished, { script: { planner } });
  const { exit, stdout } = await bench.run(['run', 'Greet politely']);
  expect(exit).toBe(3);
  expect(stdout).toMatch(/Read it\.\\u001b\[2J[^]*write +greet\.js[^]*run +npm run lint[^]*Commands (will )?run/);
  expect(stdout).not.toContain('\u001b');

  const [, id] = /forgepilot approve (\w+)/.exec(stdout)!;
  expect(await bench.json(['show', id])).toMatchObject({ exit: 0, status: 'awaitingPlanApproval' });
  bench.project.write('other/a.txt', 'a');
  expect((await bench.json(['tasks', '-C', 'other'])).tasks).toEqual([]);
  expect((await bench.json(['tasks', '-C', '.'])).tasks).toHaveLength(1);
});

test('Ctrl-C pauses the task and says how to go on', async () => {
  const thinking = stall();
  const bench = await createWorkbench(onTestFinished, { script: { planner: [thinking.step] } });
  const { child, ended } = begin(bench, ['run', 'Greet politely']);
  await thinking.reached;
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ exit: 3, stdout: expect.stringMatching(/paused[^]*forgepilot resume \w+/) });
});

test('a task that is cancelled from elsewhere ends its driver with 1 and its follower with 0', async () => {
  const thinking = stall();
  const bench = await createWorkbench(onTestFinished, { script: { planner: [thinking.step] } });
  const driver = begin(bench, ['run', 'Greet politely', '--json']);
  await thinking.reached;
  const [{ id }] = (await bench.json(['tasks'])).tasks;
  const follower = begin(bench, ['events', id, '--follow', '--json']);
  expect(await bench.json(['cancel', id])).toMatchObject({ exit: 0, status: 'cancelled' });

  const [driven, followed] = [await driver.ended, await follower.ended];
  expect([driven.exit, followed.exit]).toEqual([1, 0]);
  expect(JSON.parse(driven.stdout)).toMatchObject({ status: 'cancelled', error: { code: 'CANCELLED' } });
  expect(followed.stdout).toMatch(/^\{.*"session-started"[^]*"to":"cancelled"/);
});

test('a command that loses its broker says so, with the task to resume', async () => {
  const thinking = stall();
  const bench = await createWorkbench(onTestFinished, { script: { planner: [thinking.step] } });
  const { ended } = begin(bench, ['run', 'Greet politely', '--json']);
  await thinking.reached;
  process.kill((await bench.json(['status'])).broker.pid, 'SIGKILL');
  const { exit, stdout } = await ended;
  const { error } = JSON.parse(stdout);
  expect([exit, error.code]).toEqual([1, 'PROCESS_EXITED']);
  expect((await bench.json(['show', error.context.taskId])).status).toBe('interrupted');
});

test('a large diff reaches a pipe byte for byte, and a closed pipe is no error', async () => {
  const latin1 = Buffer.from(`caf\xe9 ${CLEAR_SCREEN}\r\n`.repeat(30_000), 'latin1');
  const files = { ...greeter, 'old.txt': latin1 };
  const script = { planner: [plans(['greet.js', 'old.txt'])], coder: [fix, calls('delete_file', { path: 'old.txt' })] };
  const bench = await createWorkbench(onTestFinished, { files, script });
  const { id } = await bench.json(['run', 'Tidy up', '--approve-plan']);
  expect((await bench.json(['approve', id])).status).toBe('awaitingPatchApproval');

  const patchFile = `${bench.project.scratch}/change.patch`;
  fs.writeFileSync(patchFile, await buffer(bench.start(['diff', id]).stdout));
  bench.project.git('apply', patchFile);
  expect(bench.project.exists('old.txt')).toBe(false);
  expect((await bench.json(['diff', id])).patch).toContain('+exports.greet');

  const cut = bench.start(['diff', id]);
  cut.stdout.once('data', () => cut.stdout.destroy());
  expect(await Promise.all([text(cut.stderr), once(cut, 'exit')])).toEqual(['', [0, null]]);
});

test.runIf(process.platform === 'linux')('on a terminal every decision is asked in place', async () => {
  const thinking = stall({ ...plans(['check.js']), text: `Planning now ${CLEAR_SCREEN}` });
  const question = calls('ask_user', { questions: [{ text: 'Which word?', options: ['Hi', 'Hello'] }] });
  const script = {
    planner: [question, thinking.step, plans(['greet.js'])],
    coder: [fix, calls('create_file', { path: 'notes.txt', content: 'extra\n' }), says('Done.')],
  };
  const bench = await createWorkbench(onTestFinished, { script, trust: null });
  const terminal = onTerminal(bench, ['run', 'Greet politely']);
  await terminal.answer('How far do you trust', 'c');
  await terminal.answer('or your own words', '2');

  await terminal.sees('Planning now');
  terminal.type('y\r');
  await terminal.sees('y');
  thinking.release();
  await terminal.answer('Approve this plan?', 'n');
  await terminal.answer('instead?', 'Leave the check alone');
  await terminal.answer('Approve this plan?', 'y');
  await terminal.sees('notes.txt');
  await terminal.answer('Allow it once?', 'y');
  await terminal.sees("+exports.greet = (name) => 'Hello, '");
  await terminal.answer('Apply it to your files?', 'y');

  expect(await terminal.exit).toBe(0);
  expect(terminal.raw()).not.toContain(CLEAR_SCREEN);
  expect(bench.model.transcript('planner')).toMatch(/Hello[^]*Leave the check alone/);
  expect(bench.project.read('notes.txt')).toBe('extra\n');

  const rollback = onTerminal(bench, ['rollback', (await bench.json(['tasks'])).tasks[0].id]);
  await rollback.sees('-extra');
  await rollback.answer('Undo', 'y');
  expect(await rollback.exit).toBe(0);
  expect(bench.project.git('status', '--porcelain')).toBe('');
});

test.runIf(process.platform === 'linux')('a question that is answered elsewhere is withdrawn', async () => {
  const bench = await createWorkbench(onTestFinished, { script: { planner: [plans(['greet.js'])], coder: [fix] } });
  const terminal = onTerminal(bench, ['run', 'Greet politely']);
  await terminal.sees('Approve this plan?');
  await bench.json(['approve', (await bench.json(['tasks'])).tasks[0].id]);
  await terminal.sees('Apply it to your files?');
  terminal.type('\u0003');
  expect(await terminal.exit).toBe(3);
  await terminal.sees('forgepilot apply');
  expect(bench.project.git('status', '--porcelain')).toBe('');
});

test.runIf(process.platform === 'linux')('with uncommitted work, the plan prompt offers the last commit', async () => {
  const bench = await createWorkbench(onTestFinished, { script: { planner: [plans(['greet.js'])], coder: [fix] } });
  bench.project.write('draft.txt', 'uncommitted\n');
  const terminal = onTerminal(bench, ['run', 'Greet politely']);
  await terminal.sees('1 uncommitted file');
  await terminal.answer('Approve this plan?', 'y');
  await terminal.answer('from the last commit?', 'h');
  await terminal.answer('Apply it to your files?', 'n');
  expect(await terminal.exit).toBe(3);
  expect((await bench.json(['tasks'])).tasks[0].base).toBe('head');
});

test.runIf(process.platform === 'linux')(
  'on a terminal a plan is edited, and ticks and scopes are offered',
  async () => {
    const note = calls('create_file', { path: 'notes.txt', content: 'extra\n' });
    const script = {
      planner: [plans(['greet.js', 'Dockerfile'])],
      coder: [note, calls('delete_file', { path: 'check.js' })],
    };
    const bench = await createWorkbench(onTestFinished, { script });
    const terminal = onTerminal(bench, ['run', 'Greet politely']);
    await terminal.answer('Approve this plan?', 'e');
    await terminal.answer('forbid what?', 'f');
    await terminal.answer('never to edit', '../docs');
    await terminal.sees('is not inside the project');
    await terminal.answer('never to edit', 'docs/');
    await terminal.sees('Plan, version 2');
    await terminal.answer('Approve this plan?', 'y');
    await terminal.answer('to allow now', '1');
    await terminal.sees('write anything to notes.txt');
    await terminal.answer('Allow it once?', 't');
    await terminal.answer('Allow it once?', 'l');
    expect(await terminal.exit).toBe(3);
    expect((await bench.json(['approvals'])).tasks).toMatchObject([
      {
        plan: { grant: { forbiddenFiles: ['docs/'] } },
        permits: [{ subject: 'Dockerfile' }, { subject: 'notes.txt' }],
      },
    ]);
  },
);
