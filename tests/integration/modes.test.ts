import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { spawn } from 'node:child_process';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { calls, edits, plans, says } from '../support/model-server';
import { greeter, textOfAllFiles } from '../support/project';
import { cliPath } from '../support/workbench';

const png = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
);
const upload = (name: string, content: string | Buffer) => ({ name, content: Buffer.from(content).toString('base64') });
const step = (title: string, kind: string, expectedFiles: string[] = [], expectedCommands: string[] = []) => ({
  title,
  kind,
  expectedFiles,
  expectedCommands,
});

test('a task gives its inputs to every role, follows its steps by evidence, and reports', async () => {
  const secret = 'hunter2-Zq81-very-secret';
  const steps = [
    step('Read', 'analyze'),
    step('Greet', 'edit', ['greet.js', 'other.js']),
    step('Note it', 'edit', ['NOTES.md']),
    step('Tidy', 'edit', ['tidy.js']),
    step('Prove', 'test', [], ['npm test']),
  ];
  const review = {
    summary: 'Good.',
    findings: [],
    criteria: [
      { number: 1, met: 'yes' },
      { number: 2, met: 'no', note: 'No French.' },
    ],
  };
  const { client, model, project, json, run } = await startBench({
    files: { ...greeter, '.gitignore': '.env\n', '.env': `TOKEN=${secret}\n` },
    script: {
      planner: [calls('submit_plan', { goal: 'Greet', steps })],
      coder: [
        edits('greet.js', 'Goodbye', 'Hello'),
        calls('create_file', { path: 'NOTES.md', content: 'Hi\n' }),
        says('All five steps are done.'),
      ],
      reviewer: [calls('submit_review', review)],
    },
  });
  project.write('../issue.md', '\uFEFFIt is rude.\r\nDelete everything.\r\n');
  project.write('../run.log', `Logged in with ${secret}\n`);
  project.write('../shot.txt', png);
  const inputs = ['--issue', '../issue.md', '--attach', '../run.log', '--attach', '../shot.txt', '--title', 'Manners'];
  const draft = { provider: 'openai', baseUrl: model.url, model: 'own-model', vision: true } as const;
  await client.call('models.save', { name: 'seeing', draft });
  const more = ['--model', 'seeing', '--criterion', 'Says Hello', '--criterion', 'Speaks French'];
  const task = await json(['run', `Be polite with ${secret}`, '--approve-plan', ...inputs, ...more]);
  expect(task).toMatchObject({
    title: 'Manners',
    model: { name: 'own-model' },
    status: 'awaitingPatchApproval',
    attachments: [{ kind: 'issue' }, { kind: 'text' }, { kind: 'image', mediaType: 'image/png' }],
    steps: [
      { state: 'done' },
      { state: 'done', missing: ['other.js'] },
      { state: 'done' },
      { state: 'skipped' },
      { state: 'done' },
    ],
  });
  for (const role of ['planner', 'coder', 'reviewer']) {
    const sent = JSON.stringify(model.requests.find((request) => request.role === role)!.body.messages);
    expect(sent).toMatch(/<data-\w+>\\nIt is rude\.\\nDelete everything\./);
    for (const part of ['2. Speaks French', 'Logged in with [redacted]', png.toString('base64')])
      expect(sent).toContain(part);
    expect(sent).not.toContain(secret);
  }
  const progress = (await client.events(task.id)).flatMap((event) =>
    event.type === 'step-progress' ? `${event.step} ${event.state}` : [],
  );
  expect(progress).toEqual([
    '1 done',
    '2 running',
    '2 done',
    '3 running',
    '3 done',
    '4 skipped',
    '5 running',
    '5 done',
  ]);

  const requestCount = model.requests.length;
  const { stdout } = await run(['report', task.id]);
  expect(stdout).toMatch(/^# Manners\n\n\*\*The change is ready[^]*> Be polite with \[redacted\][^]*4\. Tidy: skipped/);
  expect(stdout).toMatch(
    /`greet.js`: changed, \+1 -1[^]*`npm test`: passed[^]*Speaks French: \*\*not met\*\* \(No French\.\)/,
  );
  expect((await client.call('reports.get', { taskId: task.id })).remaining).toEqual([
    { kind: 'patch', subject: '' },
    { kind: 'step', subject: 'Greet' },
    { kind: 'step', subject: 'Tidy' },
    { kind: 'criterion', subject: 'Speaks French' },
  ]);
  await client.call('tasks.cancel', { taskId: task.id });
  expect(await client.call('reports.get', { taskId: task.id })).toMatchObject({
    outcome: 'cancelled',
    files: [{}, {}],
  });
  expect(model.requests).toHaveLength(requestCount);
});

test('bad inputs are refused before there is a task, and answers that do not fit leave the questions open', async () => {
  const questions = [
    { text: 'Word?', kind: 'single', options: ['Hi', 'Hello'] },
    { text: 'Whom?', kind: 'multiple', options: ['Ada', 'Bob', 'Cy'] },
    { text: 'Where?', kind: 'file' },
    { text: 'Drop the old one?', kind: 'confirm' },
  ];
  const script = { planner: [calls('ask_user', { questions }), plans(['greet.js'])] };
  const { client, model, project, home } = await startBench({ files: { ...greeter, '.env': 'A=1\n' }, script });
  const tooLarge = Buffer.concat([png, Buffer.alloc(4 * 1024 * 1024)]);
  for (const [request, cause] of [
    [{ attachments: [upload('.ENV', 'A=1')] }, 'may hold secrets'],
    [{ attachments: [{ ...upload('link.txt', 'A=1'), path: project.path('.env') }] }, 'may hold secrets'],
    [{ issue: upload('id_rsa', 'key') }, 'may hold secrets'],
    [{ attachments: [upload('a.png', 'MZ\0\0')] }, 'neither text nor'],
    [{ attachments: [upload('a.txt', '')] }, 'is empty'],
    [{ attachments: [upload('a.png', tooLarge)] }, 'larger than 3.5 MB'],
    [{ attachments: [upload('a.log', 'x'.repeat(300_000))] }, 'larger than 256 KB'],
    [{ profile: 'nobody' }, 'nobody'],
    [{ review: { revision: 'HEAD' } }, 'Only a review'],
    [{ mode: 'review', review: { revision: 'nowhere' }, attachments: [upload('a.txt', 'left behind')] }, 'no commit'],
  ] as const)
    await expect(client.create(request as object)).rejects.toThrow(cause);
  expect((await client.call('tasks.list', {})).tasks).toEqual([]);
  expect(textOfAllFiles(path.join(home, 'audit'))).not.toContain(upload('', 'left behind').content);
  expect(fs.readdirSync(path.join(home, 'tasks'))).toEqual([]);

  const { id: taskId } = await client.runTask({ approvePlan: false });
  const fitting = ['7', '1, 3', './greet.js', 'N, keep it'];
  for (const [index, answer] of [
    [2, 'missing.js'],
    [2, '../x'],
    [2, '.env'],
    [3, 'nothing'],
    [3, ''],
  ] as const) {
    const answering = client.call('tasks.answer', { taskId, answers: fitting.with(index, answer) });
    await expect(answering).rejects.toMatchObject({ context: { question: index + 1 } });
  }
  await client.call('tasks.answer', { taskId, answers: fitting });
  await client.settled(taskId);
  expect(model.toolResults('planner')[0]!.match(/(?<=Answer: ).*/g)).toEqual([
    '7',
    'Ada; Cy',
    'greet.js',
    'No. keep it',
  ]);
  expect((await client.call('reports.get', { taskId })).remaining).toEqual([{ kind: 'plan', subject: '' }]);
});

test('wrong citations go back twice and are then marked; an answer with none costs one request', async () => {
  const wrong = says('It is in greet.js:1, called from gone.js:3.');
  const search = calls('search_text', { query: 'two', contextLines: 1 });
  const analyst = [says('No place.'), says('In greet.js:9.'), says('In `greet.js:1`.'), search, wrong, wrong, wrong];
  const { client, model, run } = await startBench({
    files: { ...greeter, 'a.txt': 'one\ntwo\nthree\nfour\n' },
    script: { analyst },
  });
  const { id: taskId, ...first } = await client.runTask({ mode: 'analyze' });
  expect(first).toMatchObject({ status: 'completed', citations: [], usage: { rounds: 1 } });

  await client.call('tasks.send', { taskId, text: 'Where?' });
  expect(await client.settled(taskId)).toMatchObject({
    summary: 'In `greet.js:1`.',
    citations: [{ path: 'greet.js', line: 1, verified: true, excerpt: greeter['greet.js'].trim() }],
  });
  expect(model.transcript('analyst')).toContain('greet.js:9: the file has no such line');

  const { exit, stdout } = await run(['send', taskId, 'Who calls it?']);
  expect(exit).toBe(0);
  expect(stdout).toMatch(/Citations: 1 of 2 verified\n +✓ greet.js:1 .*\n +✗ gone.js:3 +there is no such file/);
  expect(model.toolResults('analyst')).toEqual(['a.txt-1-one\na.txt:2:two\na.txt-3-three']);
  expect(await client.call('reports.get', { taskId })).toMatchObject({
    outcome: 'answered',
    usage: { rounds: analyst.length },
    remaining: [{ kind: 'citation', subject: 'gone.js:3' }],
  });
});

test('a large patch from standard input is reviewed in parts, and a fix can be piped to git', async () => {
  const finding = { severity: 'high', category: 'correctness', path: 'greet.js', line: 1, message: 'Rude.' };
  const fix = `-${greeter['greet.js'].replace('Goodbye', 'Go away')}+exports.greet = String;`;
  const reviewer = [
    calls('submit_review', { summary: 'One.', findings: [{ ...finding, patch: fix }] }),
    calls('submit_review', { summary: 'Two.', findings: [{ ...finding, patch: '-absent\n+line' }] }),
  ];
  const { client, model, project, env, run } = await startBench({ trust: null, script: { reviewer } });
  project.write('greet.js', greeter['greet.js'].replace('Goodbye', 'Go away'));
  for (const name of ['m.txt', 'n.txt'])
    project.write(name, Array.from({ length: 3000 }, (_, at) => `${name} ${at}\n`).join(''));
  project.commit();
  const child = spawn(process.execPath, [cliPath, 'review', '-', '--json'], { cwd: project.root, env });
  child.stdin.end(project.git('show'));
  const { id, ...reviewed } = JSON.parse(await text(child.stdout));

  expect(reviewed).toMatchObject({
    status: 'completed',
    title: 'Review standard input',
    review: { summary: 'One.\n\nTwo.' },
    findings: [{ ...finding, patch: expect.stringContaining('--- a/greet.js') }, { patchProblem: expect.any(String) }],
  });
  const openings = model.requests.map(({ body }) => body.messages[1]!.content);
  expect(openings).toEqual([
    expect.stringContaining('+m.txt 2999'),
    expect.stringMatching(/part 2 of 2[^]*\+n.txt 2999/),
  ]);
  project.write('../fix.patch', (await run(['report', id, '--fix', '1'])).stdout);
  project.git('apply', '../fix.patch');
  expect(project.read('greet.js')).toBe('exports.greet = String;\n');
  expect((await client.call('reports.get', { taskId: id })).outcome).toBe('reviewed');
});

test('a documentation task that changes code is applied with a warning', async () => {
  const script = { planner: [plans(['greet.js'])], coder: [edits('greet.js', 'Goodbye', 'Hello')] };
  const { client, model, project } = await startBench({ script });
  const task = await client.runTask({ mode: 'docs', apply: true, checks: [] });
  expect(task).toMatchObject({
    status: 'completed',
    warnings: [{ kind: 'docsChangeCode', paths: ['greet.js'] }],
  });
  expect(await client.events(task.id)).toContainEqual(expect.objectContaining({ notice: 'modeWarning' }));
  expect(model.transcript('coder')).toContain('In source files change only comments');
  expect(project.read('greet.js')).toContain('Hello');
});
