import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { listResults } from '@shared/api/evaluation-paging';
import { expect, it, onTestFinished } from 'vitest';
import { suite } from '../../main/evaluation/suite';
import { connectClient, startBench } from '../support/client';
import { calls, edits, fails, plans, says, stall } from '../support/model-server';

const installRoot = path.resolve(import.meta.dirname, '../..');
const pagination = suite.find(({ id }) => id === 'js-pagination')!;
const PAGINATE = 'src/paginate.js';
const solves = edits(PAGINATE, pagination.files[PAGINATE]!, pagination.solution[PAGINATE]!);

type Bench = Awaited<ReturnType<typeof startBench>>;

async function expectNothingLeft(
  { home, client }: Bench,
  folders = ['evaluations', 'worktrees', 'indexes', 'projects'],
) {
  const entries = (folder: string) =>
    fs.existsSync(path.join(home, folder)) ? fs.readdirSync(path.join(home, folder)) : [];
  // The broker's own trimming of worktrees may be the one that removes a slot, and nothing tells of its end.
  await expect.poll(() => folders.flatMap(entries), { timeout: 60_000 }).toEqual([]);
  expect(await client.call('projects.list', {})).toEqual([]);
  expect((await client.call('tasks.list', {})).tasks).toEqual([]);
}

it('labels a scripted run as no score, skips a missing toolchain, and leaves nothing behind', async () => {
  const bench = await startBench({ trust: null });
  const [tools, baseline] = [
    path.join(bench.project.scratch, 'tools'),
    path.join(bench.project.scratch, 'baseline.json'),
  ];
  fs.mkdirSync(tools);
  fs.writeFileSync(path.join(tools, 'go'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const args = ['eval', '--scripted', '--only', 'js-shared-slug,go-preview', '--save-baseline', baseline];
  const { exit, stdout, stderr } = await bench.run(args, { PATH: tools + path.delimiter + bench.env.PATH });
  expect(stdout).toContain('Harness test: 1 of 1 work, 1 skipped');
  expect(exit).toBe(0);
  expect(stdout).toContain('not a score');
  expect(stdout).toMatch(/go-preview +skipped +It needs Go/);
  expect(stdout + stderr).not.toContain('solved');
  await expectNothingLeft(bench);

  const refused = await bench.json(['eval', '--baseline', baseline]);
  expect(refused).toMatchObject({ exit: 1, error: { message: expect.stringContaining('says nothing of any model') } });
  expect(bench.model.requests).toEqual([]);

  const [run] = await bench.client.call('evaluation.list', {});
  await bench.client.call('evaluation.remove', { evaluationId: run!.id });
  expect(await bench.client.call('evaluation.list', {})).toEqual([]);
  expect(fs.readdirSync(path.join(bench.home, 'tasks'))).toEqual([]);
});

it('judges by tests that the model can neither read nor get round, and gates on a baseline', async () => {
  const places = ['main/evaluation/suite/js-pagination.task', 'dist/broker/index.js'].map((file) =>
    path.join(installRoot, file),
  );
  const peek = `for (const file of ${JSON.stringify(places)}) console.log(require('fs').existsSync(file) ? 'OPEN' : 'CLOSED');`;
  const bench = await startBench({
    trust: null,
    script: {
      planner: [
        calls('ask_user', { questions: [{ text: 'Which page?' }] }),
        plans([PAGINATE, 'peek.cjs'], ['node peek.cjs']),
        plans(['src/duration.js', 'hidden.test.js']),
      ],
      coder: [
        calls('create_file', { path: 'unplanned.txt', content: 'x\n' }),
        calls('create_file', { path: 'peek.cjs', content: peek }),
        calls('run_command', { program: 'node', args: ['peek.cjs'] }),
        solves,
        says('Fixed.'),
        calls('create_file', { path: 'hidden.test.js', content: '// Passes.\n' }),
        edits('src/duration.js', 'const units', 'process.exit(0);\nconst units'),
      ],
    },
  });
  const baseline = path.join(bench.project.scratch, 'baseline.json');
  const tasks = { 'js-pagination': { solved: false }, 'js-duration': { solved: true } };
  const written = JSON.stringify({ version: 1, model: 'older', scripted: false, tasks });
  fs.writeFileSync(baseline, written);
  const only = Object.keys(tasks).join(',');
  const run = await bench.json(['eval', '--only', only, '--baseline', baseline, '--save-baseline', baseline]);
  expect(run).toMatchObject({
    exit: 1,
    kind: 'score',
    model: 'test-model',
    totals: { solved: 1, done: 2, inputTokens: bench.model.requests.length * 100, costUsd: null },
    results: [{ state: 'solved', refusals: 1 }, { state: 'unsolved' }],
    comparison: { passed: false, lost: ['js-duration'], gained: ['js-pagination'] },
  });
  expect(fs.readFileSync(baseline, 'utf8')).toBe(written);
  const sent = JSON.stringify(bench.model.requests.map(({ body }) => body));
  expect(sent).toContain('CLOSED\\nCLOSED');
  expect(sent).not.toContain('the last page may be short');

  const { patch, testOutput } = await bench.json(['eval', 'show', run.id.slice(0, 8), 'js-pagination']);
  expect(patch).toContain('Math.ceil');
  expect(patch).not.toContain('unplanned.txt');
  expect(testOutput).toContain('the last page may be short');
});

it('is cancelled, outlives its broker, stops for a model that is gone, and bounds the time', async () => {
  const [first, second] = [stall(), stall()];
  const bench = await startBench({
    trust: null,
    script: { planner: [first.step, second.step, fails(401), stall().step] },
  });
  const { id: evaluationId } = await bench.client.call('evaluation.start', { only: ['js-pagination'] });
  const request = await first.reached;
  await expect(bench.client.call('evaluation.start', {})).rejects.toMatchObject({ code: 'INVALID_TASK_STATE' });
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  await expect(viewer.call('evaluation.cancel', { evaluationId })).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  expect(await bench.client.call('evaluation.cancel', { evaluationId })).toMatchObject({ status: 'cancelled' });
  await request.closed;

  await bench.client.call('evaluation.resume', { evaluationId });
  await second.reached;
  process.kill(bench.client.brokerPid, 'SIGKILL');
  await bench.client.peer.closed;
  expect((await bench.json(['eval', 'list'])).evaluations).toMatchObject([{ status: 'interrupted' }]);
  expect(await bench.json(['eval', 'resume', evaluationId])).toMatchObject({
    exit: 1,
    status: 'failed',
    error: { code: 'MODEL_UNAVAILABLE' },
    results: [{ state: 'waiting' }],
  });

  const late = await bench.json(['eval', '--only', 'js-pagination', '--minutes', '0.005']);
  expect(late).toMatchObject({
    exit: 0,
    results: [{ state: 'unsolved', note: expect.stringContaining('time limit') }],
  });
  await expectNothingLeft({ ...bench, client: await connectClient(bench) }, ['evaluations']);
});

it('names every model that has a role', async () => {
  const bench = await startBench({ trust: null, script: { planner: [stall().step] } });
  const client = await connectClient(bench, { FORGEPILOT_PROVIDER: '', FORGEPILOT_BASE_URL: '', FORGEPILOT_MODEL: '' });
  for (const model of ['small', 'big'])
    await client.call('models.save', { draft: { provider: 'openai', baseUrl: bench.model.url, model } });
  await client.call('models.assign', { duty: 'planner', name: 'small' });
  await client.call('models.assign', { duty: 'coder', name: 'big' });
  const { id: evaluationId, model } = await client.call('evaluation.start', { only: ['js-pagination'] });
  await client.call('evaluation.cancel', { evaluationId });
  expect(model).toBe('small + big');
});

/** Serves one repository, under any name, as git's smart HTTP does. */
async function serveRepository({ root, env }: Bench['project']) {
  const server = createServer((request, response) => {
    const advertises = request.method === 'GET';
    response.setHeader('content-type', `application/x-git-upload-pack-${advertises ? 'advertisement' : 'result'}`);
    const args = ['upload-pack', '--stateless-rpc', ...(advertises ? ['--advertise-refs'] : []), root];
    const git = spawn('git', args, { env: { ...env, GIT_PROTOCOL: 'version=2' }, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(git.stdin).on('error', () => {});
    git.stdout.pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

it("writes SWE-bench's predictions, goes on where the file ends, and shows the model no answer", async () => {
  const bench = await startBench({
    trust: null,
    script: {
      planner: [calls('get_git_log'), plans(['greet.js']), plans(['greet.js'])],
      coder: [edits('greet.js', 'Goodbye', 'Grüß dich')],
    },
  });
  const { project, client } = bench;
  const commit = project.git('rev-parse', 'HEAD').trim();
  project.git('commit', '--allow-empty', '--message', 'ANSWER in a later commit');
  project.git('clone', '--bare', '.', '../clones/acme__greeter.git');
  const [instances, predictions] = ['instances.jsonl', 'predictions.jsonl'].map((name) =>
    path.join(project.scratch, name),
  );
  const answers = {
    patch: 'ANSWER',
    test_patch: 'ANSWER',
    hints_text: 'ANSWER',
    FAIL_TO_PASS: ['ANSWER'],
    PASS_TO_PASS: ['ANSWER'],
  };
  const lines = ['greeter', 'other'].map((name) =>
    JSON.stringify({
      instance_id: `acme__${name}-1`,
      repo: `acme/${name}`,
      base_commit: commit,
      problem_statement: 'It is rude.',
      ...answers,
    }),
  );
  fs.writeFileSync(instances!, lines.join('\n'));
  const args = ['eval', 'swebench', instances!, '--out', predictions!, '--repos', '../clones'];
  expect(await bench.json(args)).toMatchObject({ exit: 0, results: [{ state: 'predicted' }, { state: 'skipped' }] });

  const server = await serveRepository(project);
  const { id, exit } = await bench.json([...args, '--clone', server]);
  expect([exit, await listResults(client, id)]).toMatchObject([
    0,
    [{ state: 'predicted', taskId: null }, { state: 'empty' }],
  ]);
  const written = fs
    .readFileSync(predictions!, 'ascii')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(written).toEqual([
    { instance_id: 'acme__greeter-1', model_name_or_path: 'test-model', model_patch: expect.any(String) },
    { instance_id: 'acme__other-1', model_name_or_path: 'test-model', model_patch: '' },
  ]);
  project.write('../prediction.diff', written[0].model_patch);
  project.git('apply', '../prediction.diff');
  expect(project.read('greet.js')).toContain('Grüß dich');

  const sent = JSON.stringify(bench.model.requests.map(({ body }) => body));
  expect(sent).toContain('It is rude.');
  expect(sent).not.toContain('ANSWER');
  const { records } = await bench.json(['audit', '--limit', '200']);
  expect(records).toContainEqual(
    expect.objectContaining({ action: 'request.repository', resource: `${server}/acme/other.git` }),
  );
  await expectNothingLeft(bench);
});
