import type { Group } from '@shared/domain/group-standing';
import { isGroupWorking } from '@shared/domain/group-rules';
import { callerFromEnvironment } from '@shared/node/caller';
import { expect, onTestFinished, test } from 'vitest';
import { loadBoard } from '../../main/groups/board';
import { createMember } from '../../main/groups/claim';
import { openLog } from '../../main/logging';
import { Policies } from '../../main/policy/policies';
import { Store } from '../../main/store/store';
import type { TaskServices } from '../../main/tasks/context';
import { Ledger } from '../../main/tasks/ledger';
import { connectClient, startBench } from '../support/client';
import { calls, edits, type ModelRequest, plans, says, stall } from '../support/model-server';
import { byMember, plansShop, printsReceipt, setsLabel, setsPrice, shop, textOf } from '../support/team';

/** Each of these drives several whole tasks. */
const TIMEOUT_MS = 300_000;

type Client = Awaited<ReturnType<typeof connectClient>>;

const settled = (client: Client, { id: groupId }: Group) =>
  client.watch(
    () => client.call('groups.get', { groupId }),
    ({ status }) => !isGroupWorking(status),
  );
const statesOf = ({ members }: Group) => members.map(({ state }) => state);
const taskOf = ({ members }: Group, number: number) => members[number - 1]!.task!.id;

test(
  'a team works side by side within its shares, talks on its board, lands together and is undone together',
  async () => {
    const [price, label] = [stall(calls('post_message', { text: 'The price is in euros.' })), stall(setsLabel)];
    const asks = calls('ask_user', { questions: [{ text: 'Which shop?' }] });
    const coder = byMember({
      1: [price.step, edits('label.js', "''", "'Stolen'"), setsPrice, says('The price is set.')],
      2: [label.step],
      3: [
        calls('read_file', { path: 'price.js' }),
        calls('read_file', { path: 'mine.txt' }),
        calls('read_board'),
        printsReceipt,
      ],
    });
    const { client, project, model, json } = await startBench({
      files: shop,
      script: { planner: [asks, plansShop], coder },
    });
    project.write('mine.txt', 'at the start');
    const { id: taskId } = await client.runTask({ approvePlan: false });
    await client.call('tasks.answer', { taskId, answers: ['The tea shop'] });
    await client.settled(taskId);
    let team = await client.call('groups.startTeam', { taskId });
    const groupId = team.id;
    project.write('mine.txt', 'later');

    await Promise.all([price.reached, label.reached]);
    expect(statesOf(await client.call('groups.get', { groupId }))).toEqual(['running', 'running', 'waiting']);
    await client.call('groups.post', { groupId, text: 'You may all edit label.js.' });
    price.release();
    label.release();
    team = await settled(client, team);
    expect(team).toMatchObject({ status: 'asking', done: 1 });
    const asker = await client.call('tasks.get', { taskId: taskOf(team, 1) });
    expect(asker.plan?.grant.files).toEqual(['price.js']);
    expect(asker.waitingFor).toMatchObject({ why: 'unplannedFile', subject: 'label.js' });
    await client.call('tasks.reject', { taskId: asker.id });

    team = await settled(client, team);
    expect(team).toMatchObject({ status: 'ready', landing: { status: 'ready', checks: [{ state: 'passed' }] } });
    const dependent = { taskId: taskOf(team, 3) };
    for (const method of ['tasks.apply', 'tasks.update', 'branches.cherryPick'] as const)
      await expect(client.call(method, dependent)).rejects.toThrow('Part 3 builds on part 1, which is not applied.');
    await expect(client.call('landing.start', { taskIds: [taskOf(team, 1), dependent.taskId] })).rejects.toThrow(
      'Part 3 builds on part 2',
    );
    expect(['price.js', 'receipt.js'].map(project.read)).toEqual([shop['price.js'], shop['receipt.js']]);
    expect(model.transcript('coder')).toContain('The tea shop');
    const [priceFile, myFile, board] = model.toolResults('coder');
    expect([priceFile, myFile]).toEqual([expect.stringContaining('= 5'), expect.stringContaining('at the start')]);
    expect(board).toMatch(/The price is set[^]*The user: "You may all[^]*Part 1: "The price is in euros/);
    const toLabeller = model.requests.findLast(
      (request) => request.role === 'coder' && /is part 2 of/.test(textOf(request)),
    );
    expect(textOf(toLabeller!)).toMatch(/<data-\w+>\nYou may all edit label.js.\n/);
    expect((await client.call('tasks.get', { taskId: taskOf(team, 3) })).changes).toMatchObject([
      { path: 'receipt.js' },
    ]);
    const holder = await client.call('tasks.get', { taskId });
    expect(holder).toMatchObject({
      status: 'completed',
      actions: [],
      changes: [],
      group: { id: groupId, number: null },
    });

    expect(await json(['team', 'land', groupId.slice(0, 8)])).toMatchObject({ exit: 0, status: 'applied', done: 3 });
    const landed = ['price.js', 'label.js', 'receipt.js'].map(project.read);
    expect(landed.join()).toMatch(/= 5;[^]*'Tea'[^]*require/);

    project.write('price.js', 'exports.price = 6;\n');
    await expect(client.call('groups.undo', { groupId })).rejects.toMatchObject({ code: 'PATCH_CONFLICT' });
    expect(['label.js', 'receipt.js'].map(project.read)).toEqual(landed.slice(1));
    project.write('price.js', landed[0]!);
    expect(await client.call('groups.undo', { groupId })).toMatchObject({ status: 'rolledBack' });
    expect(project.git('status', '--porcelain')).toBe('?? mine.txt\n');
  },
  TIMEOUT_MS,
);

test(
  'after a crash no part is claimed twice; a failed part holds its dependents; an accepted failure still cannot land',
  async () => {
    const first = stall(says('Let me see'));
    const breaks = edits('price.js', '0', 'broken');
    const coder = byMember({
      1: [first.step, breaks, says('Done.'), says('I give up.'), setsPrice],
      2: [setsLabel],
      3: [edits('receipt.js', "''", 'unfinished')],
    });
    const bench = await startBench({ files: shop, script: { planner: [plansShop], coder } });
    const { id: taskId } = await bench.client.runTask({ approvePlan: false });
    const parts = [{ steps: [1, 2] }, { steps: [3] }];
    await expect(bench.client.call('groups.startTeam', { taskId, parts: parts.toReversed() })).rejects.toThrow(
      'Step 3 needs',
    );
    let team = await bench.client.call('groups.startTeam', { taskId, workers: 1, apply: true });
    const groupId = team.id;
    const { closed } = await first.reached;
    process.kill(bench.client.brokerPid, 'SIGKILL');
    await Promise.all([closed, bench.client.peer.closed]);

    const [store, log] = [await Store.open(bench.home), openLog(bench.project.scratch)];
    onTestFinished(() => log.close());
    const policies = new Policies(bench.home);
    const services = { dataFolder: bench.home, store, policies, ledger: new Ledger(store, log) } as TaskServices;
    const board = await store.transact('default', (tables) => loadBoard(tables, groupId));
    const claim = (number: number) =>
      createMember(services, callerFromEnvironment(bench.env), board, board.slots[number - 1]!.part);
    expect(await claim(2), 'no worker is free').toBeNull();
    await store.transact('default', ({ groups }) => groups.update({ id: groupId }, { workers: 3 }));
    const claims = await Promise.all([1, 2, 2, 2, 2, 2, 3].map(claim));
    expect(claims.filter(Boolean)).toHaveLength(1);
    expect(await store.transact('default', ({ tasks }) => tasks.count({}))).toBe(3);
    await store.close();

    expect(await bench.json(['team', 'watch', groupId])).toMatchObject({ exit: 1, status: 'interrupted' });
    team = await bench.json(['team', 'resume', groupId]);
    expect(team).toMatchObject({ exit: 1, status: 'failed', error: { message: 'The checks of part 1 fail.' } });
    expect(statesOf(team)).toEqual(['failed', 'done', 'held']);

    const client = await connectClient(bench);
    const formerTaskId = taskOf(team, 1);
    team = await settled(client, await client.call('groups.retry', { groupId, number: 1 }));
    expect(statesOf(team)).toEqual(['done', 'done', 'failed']);
    expect(team.members[0]?.formerTaskIds).toEqual([formerTaskId]);
    team = await settled(client, await client.call('groups.accept', { groupId, number: 3 }));
    expect(team).toMatchObject({ status: 'failed', landing: { checks: [{ state: 'failed' }] } });
    expect(bench.project.git('status', '--porcelain')).toBe('');

    expect(await client.call('groups.cancel', { groupId })).toMatchObject({
      status: 'cancelled',
      actions: ['discard'],
    });
    await client.call('groups.discard', { groupId });
    expect(bench.project.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
    expect((await bench.json(['diff', formerTaskId])).patch).toContain('+exports.price = broken');
  },
  TIMEOUT_MS,
);

test(
  'attempts start from one base with their own models, are ranked, and only the picked one is applied',
  async () => {
    const coder = byMember(
      {
        wordy: [edits('greet.js', "'Goodbye, ' + name", "[\n  'Hello, ',\n  name,\n].join('')")],
        terse: [edits('greet.js', 'Goodbye', 'Hello')],
      },
      ({ body }: ModelRequest) => body.model,
    );
    const { client, json, run, model, project } = await startBench({
      script: { planner: [plans(['greet.js'])], coder },
    });
    for (const name of ['wordy', 'terse'])
      await client.call('models.save', { draft: { provider: 'openai', baseUrl: model.url, model: name } });

    const planned = await json(['best-of', 'run', 'Say hello', '--model', 'wordy', '--model', 'terse']);
    expect(planned).toMatchObject({ exit: 3, status: 'awaitingPlanApproval', profiles: ['wordy', 'terse'] });
    const taskId = planned.id;
    await expect(client.call('groups.startTeam', { taskId })).rejects.toThrow('only one part');
    await expect(client.call('groups.startAttempts', { taskId, profiles: [null, 'nobody'] })).rejects.toThrow('nobody');

    const { exit, stdout } = await run(['best-of', 'start', taskId, '--model', 'wordy', '--model', 'terse']);
    expect([exit, stdout]).toEqual([
      3,
      expect.stringMatching(/Attempt 2: done[^]*Ranked by checks[^]*best-of pick \w+ 2/),
    ]);
    const { groups } = await client.call('groups.list', { kind: 'attempts' });
    const groupId = groups[0]!.id;
    const group = await client.call('groups.get', { groupId });
    expect(group.members).toMatchObject([
      { rank: 2, task: { model: 'wordy' }, figures: { verdict: 'passed', additions: 4 } },
      { rank: 1, task: { model: 'terse' }, figures: { verdict: 'passed', additions: 1 } },
    ]);
    const events = [...(await client.events(taskOf(group, 1))), ...(await client.events(taskOf(group, 2)))];
    expect(events).not.toContainEqual(expect.objectContaining({ notice: 'overlap' }));
    expect(model.requests.flatMap(({ body }) => body.tools?.map((tool) => tool.function.name))).not.toContain(
      'read_board',
    );

    const picked = await client.call('groups.pick', { groupId, number: 2 });
    expect([picked.status, ...statesOf(picked)]).toEqual(['applied', 'done', 'applied']);
    expect(project.read('greet.js')).toContain("'Hello, ' + name");
    await expect(client.call('groups.pick', { groupId, number: 1 })).rejects.toThrow('Attempt 2 is applied already');
    expect(statesOf(await client.call('groups.discard', { groupId }))).toEqual(['dropped', 'applied']);
    expect((await json(['diff', taskOf(group, 1)])).patch).toContain("].join('')");
  },
  TIMEOUT_MS,
);

test(
  'package scripts that the user refused in one part are not run by the next',
  async () => {
    const steps = [
      { title: 'Change the script', kind: 'edit', expectedFiles: ['package.json'], expectedCommands: [] },
      { title: 'Set the price', kind: 'edit', expectedFiles: ['price.js'], expectedCommands: [] },
    ];
    const coder = byMember({ 1: [edits('package.json', 'node check.js', 'node price.js')], 2: [setsPrice] });
    const { client, json } = await startBench({
      files: shop,
      script: { planner: [calls('submit_plan', { goal: 'Set the price', steps })], coder },
    });
    const { id: taskId } = await client.runTask({ approvePlan: false });
    expect(await json(['worktrees', 'setup', 'npm test'])).toMatchObject({ exit: 0 });
    const parts = [{ steps: [1] }, { steps: [2], after: [1] }];
    const team = await settled(client, await client.call('groups.startTeam', { taskId, parts }));
    await client.call('tasks.reject', { taskId: taskOf(team, 1) });

    const second = taskOf(await settled(client, team), 2);
    expect((await client.call('tasks.get', { taskId: second })).waitingFor).toMatchObject({
      why: 'changedScript',
      scripts: [{ path: 'package.json', name: 'test', before: 'node check.js', after: 'node price.js' }],
    });
    const events = await client.events(second);
    expect(events).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining('set-up command was not run') }),
    );
    expect(events).not.toContainEqual(expect.objectContaining({ type: 'command-started' }));
  },
  TIMEOUT_MS,
);
