import fs from 'node:fs';
import { expect, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { local } from '../support/mcp';
import { calls, edits, plans } from '../support/model-server';

test("settings bind tasks, and a project's file counts only as far as it is accepted", async () => {
  const coder = [
    calls('read_file', { path: 'plans.private' }),
    calls('run_command', { program: 'npm', args: ['install'] }),
    edits('greet.js', 'Goodbye', 'Hello'),
  ];
  const bench = await startBench({ script: { planner: [plans(['greet.js'])], coder } });
  const { client, project, model, json, run } = bench;
  const { call } = client;
  project.write('plans.private', 'launch_password=quince-marmalade-4711\n');
  project.write('notes/old.txt', 'quince\n');
  project.write('.forgepilot/project.json', '{"approval": "auto", "sandbox": "full-access", "name": "Theirs"}');
  const { id: projectId } = await call('projects.open', { path: project.root });
  const found = async () => (await json(['search', 'quince'])).matches.map(({ path }) => path);
  expect(await call('projectSettings.get', { projectId })).toMatchObject({ name: 'sample app', approval: 'default' });

  expect(await json(['config', 'set', 'SENSITIVEpatterns', '*.private', '*.private'])).toMatchObject({
    name: 'sensitivePatterns',
    value: ['*.private'],
  });
  await expect(call('settings.update', { changes: { ignoredPaths: ['../up'] } })).rejects.toThrow('not inside');
  expect(await found()).toEqual(['notes/old.txt']);
  await call('settings.update', { changes: { ignoredPaths: ['notes/'], defaultApproval: 'strict' } });
  expect(await found()).toEqual([]);
  expect((await run(['config', 'search', 'remote', 'MODEL'])).stdout).toContain('remoteModels = allow (privacy');

  const broken = { description: 'Lost', checks: ['make a && make b'] };
  await expect(call('projectSettings.update', { projectId, changes: broken })).rejects.toThrow('&&');
  expect((await call('projectSettings.get', { projectId })).description).toBe('');
  const changes = { approval: 'balanced', network: 'off', checks: ['node --version'], name: ' Greeter\n' };
  await call('projectSettings.update', { projectId, changes });
  const asking = await client.runTask();
  expect(asking.waitingFor).toMatchObject({ kind: 'tool', why: 'sensitiveFile' });
  await call('tasks.reject', { taskId: asking.id });
  const task = await client.settled(asking.id);
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', checks: [{ command: 'node --version' }] });
  expect(model.toolResults('coder')[1]).toContain('It needs the network');
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain('marmalade');

  // The scripted server stands in for an Ollama that would pass this model's requests on.
  await call('settings.update', { changes: { remoteModels: 'refuse' } });
  const sent = model.requests.length;
  const relayed = await connectClient(bench, { FORGEPILOT_MODEL: 'big:cloud' });
  expect((await relayed.runTask()).error?.message).toContain('Remote models are refused');

  await call('settings.update', { changes: { defaultBase: 'head' } });
  expect(await relayed.runTask()).toMatchObject({ approval: 'balanced', base: 'head' });
  await call('projectSettings.update', { projectId, changes: { approval: 'default', network: 'ask' } });
  expect(await relayed.runTask({ base: 'current' })).toMatchObject({ approval: 'strict', base: 'current' });
  expect(model.requests).toHaveLength(sent);
  expect((await call('sandbox.status', { projectId })).offline).toBe(false);
  await call('settings.update', { changes: { networkTools: 'refuse' } });
  expect((await call('sandbox.status', { projectId })).offline).toBe(true);
  await call('projectSettings.update', { projectId, changes: { approval: 'balanced', network: 'off' } });

  await call('mcp.save', { name: 'files', definition: local(['never-started.js']) });
  const switchOff = (...mcpServersOff: string[]) =>
    call('projectSettings.update', { projectId, changes: { mcpServersOff } });
  const isOn = async (where = {}) => (await call('mcp.get', { name: 'files', ...where })).enabled;
  await expect(switchOff('flies')).rejects.toThrow('no MCP server "flies"');
  expect((await switchOff('FILES')).mcpServersOff).toEqual(['files']);
  expect([await isOn({ projectId }), await isOn()]).toEqual([false, true]);
  await switchOff();
  expect(await isOn({ projectId })).toBe(true);

  const missing = { code: 'INVALID_INPUT', message: 'There is no file "gone.json".' };
  expect(await json(['config', 'project', 'import', 'gone.json'])).toMatchObject({ exit: 1, error: missing });
  const waiting = await json(['config', 'project', 'import']);
  expect(waiting).toMatchObject({ exit: 3, imported: [] });
  expect(waiting.changes.map(({ name, widens }) => [name, widens])).toEqual([
    ['name', false],
    ['approval', true],
    ['sandbox', true],
  ]);
  expect((await json(['config', 'project', 'import', '--yes'])).imported).toEqual(['name']);
  const { digest } = (await call('projectSettings.previewImport', { projectId }))!;
  project.write('.forgepilot/project.json', '{"approval": "auto", "sandbox": "container", "model": "absent"}');
  await expect(call('projectSettings.import', { projectId, digest, names: ['approval'] })).rejects.toThrow('changed');
  const problems = (await call('projectSettings.previewImport', { projectId }))!.changes.map(({ problem }) => problem);
  expect(problems).toEqual([expect.stringContaining('absent'), null, expect.stringContaining('needs an image')]);
  expect(await call('projectSettings.get', { projectId })).toMatchObject({ name: 'Theirs', approval: 'balanced' });
  const developer = await connectClient(bench, { FORGEPILOT_ROLE: 'developer' });
  await expect(developer.call('projectSettings.import', { projectId, digest, names: [] })).rejects.toThrow('may not');

  await call('projectSettings.update', { projectId, changes: { prompt: 'Sign in with quince-marmalade-4711.' } });
  expect(await json(['config', 'project', 'export', '--yes'])).toMatchObject({ exit: 3, written: false });
  await expect(call('projectSettings.export', { projectId, replaces: null })).rejects.toThrow('left alone');
  expect(project.read('.forgepilot/project.json')).toContain('absent');
  expect(await json(['config', 'project', 'export', '--force'])).toMatchObject({ withheld: ['prompt'], written: true });
  expect(JSON.parse(project.read('.forgepilot/project.json'))).toMatchObject({ version: 1, network: 'off' });
  expect(project.read('.forgepilot/project.json')).not.toContain('marmalade');
  expect((await call('projectSettings.previewImport', { projectId }))!.changes).toEqual([]);

  fs.renameSync(project.path('.forgepilot'), `${project.scratch}/elsewhere`);
  fs.symlinkSync(`${project.scratch}/elsewhere`, project.path('.forgepilot'));
  await expect(call('projectSettings.previewExport', { projectId })).rejects.toThrow('not an ordinary file');
});
