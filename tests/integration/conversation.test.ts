import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { calls, edits, plans, says, stall } from '../support/model-server';
import { greeter, textOfAllFiles } from '../support/project';

const png = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const image = { name: 'image.png', content: png };
const judges = (met: string, note?: string) =>
  calls('submit_review', { summary: 'Read.', findings: [], criteria: [{ number: 1, met, note }] });

test('references reach the model through the gate, also in mid-task, and a conversation is compacted on request', async () => {
  const secret = 'hunter2-Zq81-very-secret';
  const [first, second] = [
    stall(calls('read_file', { path: 'lib/big.txt', endLine: 200 })),
    stall(calls('list_directory')),
  ];
  const { client, model, project, home, json } = await startBench({
    files: {
      ...greeter,
      '.gitignore': '.env\n',
      '.env': `TOKEN=${secret}\n`,
      'lib/cart.js': `${'// filler\n'.repeat(30)}function totalOf() {\n  return 'body of totalOf';\n}\n`,
      'lib/big.txt': 'a line of a long file\n'.repeat(9000),
      'my notes.md': `The token is ${secret}\n`,
    },
    script: {
      analyst: [
        first.step,
        says(`One.${' And on.'.repeat(200)}`),
        second.step,
        says('Two.'),
        says('Three.'),
        says('Four.'),
      ],
      summariser: [says('It read the long file.'), says('It said one.')],
    },
  });
  const { id: projectId } = await client.call('projects.open', { path: project.root });
  project.write('greet.js', `${project.read('greet.js')}// uncommitted remark\n`);

  const selection = { kind: 'selection', path: '.env', line: 1, endLine: 1, text: 'A=1' } as const;
  for (const [request, code] of [
    [{ goal: 'See @.env' }, 'SENSITIVE_FILE_ACCESS_DENIED'],
    [{ references: [selection] }, 'SENSITIVE_FILE_ACCESS_DENIED'],
    [{ references: [{ kind: 'file' as const, path: '../outside.txt' }] }, 'PATH_OUTSIDE_WORKSPACE'],
    [{ goal: 'See @file:missing.js' }, 'INVALID_INPUT'],
    [{ goal: 'See @symbol:missing' }, 'INVALID_INPUT'],
    [{ goal: 'See @terminal' }, 'INVALID_INPUT'],
    [{ untilMet: true }, 'INVALID_INPUT'],
  ] as [object, string][])
    await expect(client.create({ mode: 'analyze', strictMentions: true, ...request })).rejects.toMatchObject({ code });
  expect((await client.call('tasks.list', {})).tasks).toEqual([]);

  const { id: terminalId } = await client.call('terminals.open', { projectId, columns: 80, rows: 24 });
  await client.call('terminals.write', { terminalId, keystrokes: "printf 'from %s\\n' shell\r" });
  await expect
    .poll(async () => (await client.call('terminals.tail', { terminalId })).text, { timeout: 60_000 })
    .toContain('from shell');
  const goal =
    'Explain @lib/, @totalOf, @"my notes.md", @lib/big.txt, @changes and @terminal to ann@x.org, @types/node';
  const draft = { provider: 'openai', baseUrl: model.url, model: 'seeing', vision: true } as const;
  await client.call('models.save', { name: 'seeing', draft });
  const taskId = await client.create({ mode: 'analyze', goal, profile: 'seeing' });
  await first.reached;
  const opening = model.transcript('analyst');
  for (const text of ['lib/cart.js', 'body of totalOf', 'The token is', '+// uncommitted remark', 'from shell', goal])
    expect(opening).toContain(text);
  expect(opening.length).toBeLessThan(60_000);

  const references = [{ kind: 'output' as const, title: 'Stack', text: `at boom with ${secret}` }];
  const queued = await client.call('tasks.send', { taskId, text: 'And this?', references, attachments: [image] });
  expect(queued.queuedMessages).toEqual([queued.sequence]);
  expect(queued.attachments.map(({ name }) => name)).toEqual([
    ...['lib/', 'totalOf', 'my notes.md', 'lib/big.txt', '@changes', '@terminal'],
    ...['image.png', 'Stack'],
  ]);
  const strict = { taskId, text: 'And @.env', strictMentions: true };
  await expect(client.call('tasks.send', strict)).rejects.toThrow('may hold secrets');
  first.release();
  expect((await client.settled(taskId)).queuedMessages).toEqual([]);
  expect(await client.events(taskId)).toContainEqual(expect.objectContaining({ sequences: [queued.sequence] }));
  const lastSent = () => JSON.stringify(model.requests.findLast(({ role }) => role === 'analyst')!.body.messages);
  expect(lastSent()).toMatch(/at boom with[^]*And this\?/);
  expect(lastSent()).toContain(png);

  expect(await json(['task-context', 'compact', taskId])).toMatchObject({ outcome: 'compacted', exit: 0 });
  expect(await client.call('composer.compact', { taskId })).toEqual({ outcome: 'nothingToCompact' });
  await client.call('tasks.send', { taskId, text: 'More?' });
  await second.reached;
  expect(lastSent()).toMatch(/at boom with[^]*It read the long file[^]*One\./);
  expect(lastSent()).not.toContain('"role":"tool"');
  expect(await client.call('composer.compact', { taskId })).toEqual({ outcome: 'queued' });
  second.release();
  expect((await client.settled(taskId)).summary).toBe('Two.');
  expect(lastSent()).toContain('It said one.');

  // A script's text need not mean a mention, so none stops it.
  const unread = async (id: string) =>
    (await client.events(id)).flatMap((event) =>
      event.type === 'notice' && event.notice === 'mentionUnread' ? event.message.split('\n') : [],
    );
  const text =
    'Why @file:JvmName in @@ -1 +1 @@, @someone? Leave @.env and @terminal:none, and see @greet.js @greet.js:99';
  const scripted = await json(['run', text, '--mode', 'analyze', '--model', 'seeing']);
  expect(scripted).toMatchObject({ exit: 0, goal: text, summary: 'Three.', attachments: [{ name: 'greet.js' }] });
  expect(await unread(scripted.id)).toEqual([
    '"@file:JvmName" stays text. There is no file "JvmName".',
    expect.stringMatching(/^"@.env" stays text.*may hold secrets/),
    expect.stringMatching(/^"@terminal:none" stays text/),
    expect.stringMatching(/^"@greet.js:99" stays text/),
  ]);
  const many = Array.from({ length: 22 }, (_, index) => `@lib/cart.js:${index + 1}`).join(' ');
  await expect(client.call('tasks.send', { ...strict, text: many })).rejects.toThrow('at most 20 references');
  await client.call('tasks.send', { taskId: scripted.id, text: many });
  expect((await client.settled(scripted.id)).attachments).toHaveLength(21);
  expect((await unread(scripted.id)).slice(4)).toEqual([expect.stringMatching(/^"@lib\/cart.js:21".*no room/)]);

  expect(JSON.stringify(model.requests.map(({ wire }) => wire))).not.toContain(secret);
  expect(textOfAllFiles(`${home}/tasks`)).not.toContain(secret);
});

test('a goal is pursued until it is met or the coder gives up, a follow-up has steps, and a path is reviewed', async () => {
  const { client, model, project, json } = await startBench({
    files: { ...greeter, 'lib/a.js': 'const unchanged = 1;\n', 'lib/.env': 'A=1\n' },
    script: {
      analyst: [says('It is French.')],
      planner: [plans(['greet.js'])],
      coder: [
        ...[edits('greet.js', 'Goodbye', 'Hello'), says('Done.')],
        ...[edits('greet.js', 'exports', '// Polite\nexports'), says('Commented.')],
        ...[edits('greet.js', 'Polite', 'Poli'), says('Tried.'), says('It cannot be done.')],
        ...[edits('greet.js', 'Poli', 'Bonjour'), says('French.')],
        ...[edits('greet.js', 'Bonjour', 'Hallo'), says('German.')],
      ],
      reviewer: [
        judges('no', 'No comment.'),
        judges('yes'),
        judges('unsure'),
        judges('yes'),
        judges('no'),
        judges('yes'),
      ],
    },
  });
  const task = await json(['run', 'Greet', '--approve-plan', '--apply', '--until-met', '--criterion', 'Has a comment']);
  expect(task).toMatchObject({ status: 'completed', untilMet: true, applied: ['greet.js'] });
  expect(model.transcript('coder')).toContain('Not met: Has a comment (No comment.)');

  project.write('../run.log', 'attached later');
  const next = await json([
    'send',
    task.id,
    'Speak French, as @lib/a.js does',
    '--until-met',
    '--attach',
    '../run.log',
  ]);
  expect(next).toMatchObject({
    status: 'awaitingPatchApproval',
    criteria: ['Speak French, as @lib/a.js does'],
    steps: [
      { title: next.title, state: 'done' },
      { title: 'npm test', state: 'done' },
    ],
  });
  expect(model.transcript('coder')).toMatch(/attached later[^]*const unchanged/);
  const notices = async () =>
    (await client.events(next.id)).flatMap((event) =>
      event.type === 'notice' && event.notice.startsWith('goal') ? event.notice : [],
    );
  expect(await notices()).toEqual(['goalPursued', 'goalUnmet']);

  await client.runTask({ mode: 'analyze', goal: 'Explain @changes', referencesFrom: next.id });
  expect(model.transcript('analyst')).toMatch(/-\/\/ Polite\n\+\/\/ Poli\n/);

  // A goal that has been met does not undo what is asked for afterwards.
  for (const text of ['Say Bonjour', 'German after all']) {
    await client.call('tasks.send', { taskId: next.id, text });
    expect((await client.settled(next.id)).status).toBe('awaitingPatchApproval');
  }
  expect(await notices()).toEqual(['goalPursued', 'goalUnmet', 'goalUnmet']);

  const review = await json(['review', '--path', 'lib']);
  expect(review).toMatchObject({ status: 'completed', reviewed: 'lib', changes: [{ path: 'lib/a.js' }] });
  expect(model.transcript('reviewer')).toMatch(/This is existing code[^]*\+const unchanged = 1;/);
  await expect(client.create({ mode: 'review', review: { path: 'nowhere' } })).rejects.toThrow('nothing to review');
});
