import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { PluginPreview, PluginSource } from '@shared/domain/plugin';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { expect, onTestFinished, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { everything, visibleInSandbox } from '../support/mcp';
import { calls, edits, plans } from '../support/model-server';
import { guardScript, kit, serveRepository } from '../support/plugins';
import { createProject } from '../support/project';

test('a plugin with a skill, a hook and a server works in a whole task, and is updated, switched and removed', async () => {
  const coder = [
    calls('load_skill', { name: 'greeting' }),
    calls('kit_sums_get-sum', { a: 2, b: 3 }),
    calls('create_file', { path: 'notes.js', content: '' }),
    edits('greet.js', 'Goodbye', 'Hello'),
  ];
  const bench = await startBench({ script: { planner: [plans(['greet.js', 'notes.js'])], coder } });
  const { client, json, run, model } = bench;
  const repository = createProject(onTestFinished, kit(everything, 'plugins/kit/'));
  const { origin, heard } = await serveRepository(onTestFinished, repository);
  const head = () => repository.git('rev-parse', 'HEAD').trim();
  const { id: projectId } = await client.call('projects.open', { path: bench.project.root });
  const copiesFolder = path.join(bench.home, 'plugins/default');
  const copies = () => fs.readdirSync(copiesFolder);
  const servers = async (projectId?: string) =>
    (await client.call('mcp.list', { projectId })).servers.map(({ name }) => name);
  const withId = async (make: (previewId: string) => Promise<PluginPreview>, previewId = randomUUID()) => ({
    ...(await make(previewId)),
    previewId,
  });
  const preview = (source: PluginSource, projectId?: string) =>
    withId((previewId) => client.call('plugins.preview', { previewId, source, projectId }));
  const previewUpdate = () => withId((previewId) => client.call('plugins.previewUpdate', { previewId, name: 'kit' }));
  const install = ({ previewId, digest }: { previewId: string; digest: string }) =>
    client.call('plugins.install', { previewId, digest });

  const command = ['plugins', 'install', `${origin}/kit`, '--subfolder', 'plugins/kit'];
  const shown = await run([...command, '--show', 'hooks/guard.cjs']);
  expect(shown.exit).toBe(3);
  for (const fact of [head(), 'greeting', 'guard.cjs', 'kit.sums', '/server.mjs', 'commands/', 'allows edits only'])
    expect(shown.stdout).toContain(fact);
  expect([copies(), await servers()]).toEqual([[], []]);
  expect((await run([...command, '--confirm', '0'.repeat(20)])).exit).toBe(1);
  const { installed } = await json([...command, '--confirm', /--confirm (\w+)/.exec(shown.stdout)![1]!]);
  expect(installed).toMatchObject({ commit: head(), enabled: true, counts: { skill: 1, hook: 1, server: 1 } });
  await expect(client.call('mcp.remove', { name: 'kit.sums' })).rejects.toThrow('belongs to the plugin');

  // What was agreed to runs, and not what the source has by now.
  repository.write('plugins/kit/hooks/guard.cjs', guardScript('A later version.'));
  repository.commit();
  const asking = await client.runTask();
  expect(asking.waitingFor).toMatchObject({ why: 'mcpTool', mcp: { server: 'kit.sums', tool: 'get-sum' } });
  await client.call('tasks.approve', { taskId: asking.id, scope: 'once' });
  expect(await client.settled(asking.id)).toMatchObject({
    status: 'awaitingPatchApproval',
    checks: [{ passed: true }],
    changes: [{ path: 'greet.js' }],
  });
  expect(model.transcript('coder')).toContain('How this team greets people.');
  expect(model.toolResults('coder').slice(0, 3)).toEqual([
    expect.stringContaining('Always say Hello.'),
    expect.stringContaining('is 5'),
    expect.stringContaining('The kit allows edits only.'),
  ]);

  const [{ id: hookId } = { id: '' }] = (await client.call('hooks.list', {})).hooks;
  expect(await client.call('hooks.set', { id: hookId, unconfined: true })).toMatchObject({ unconfined: true });
  const script = path.join(copiesFolder, copies()[0]!, 'files/server.mjs');
  fs.appendFileSync(script, '\n');
  const altered = 'server.mjs has changed since it was installed';
  expect((await client.call('hooks.try', { projectId, id: hookId })).message).toContain(altered);
  await expect(client.call('mcp.start', { name: 'kit.sums' })).rejects.toThrow(altered);

  const tampered = await previewUpdate();
  expect(tampered.parts.map(({ change }) => change)).toEqual([null, 'changed', null]);
  expect(tampered.changedFiles).toBe(2);
  for (const copy of copies()) fs.writeFileSync(path.join(copiesFolder, copy, 'files/extra.js'), '');
  await expect(install(tampered)).rejects.toThrow('not the ones that were previewed');
  await client.call('plugins.discard', { previewId: tampered.previewId });

  // Its secret has no keychain to go to, so this update fails at its last step.
  const withSecret = { other: { command: 'node', env: { API_KEY: 'must-not-be-shown' } } };
  repository.write('plugins/kit/.mcp.json', JSON.stringify(withSecret));
  repository.commit();
  const failing = await previewUpdate();
  expect(JSON.stringify(failing)).not.toContain('must-not-be-shown');
  await expect(install(failing)).rejects.toMatchObject({ code: 'KEYCHAIN_UNAVAILABLE' });
  expect([(await client.call('plugins.list', {})).plugins, await servers()]).toEqual([[installed], ['kit.sums']]);

  repository.write('plugins/kit/.mcp.json', JSON.stringify({ other: { command: 'node' } }));
  repository.commit();
  await client.call('plugins.setEnabled', { name: 'kit', enabled: false });
  expect(await install(await previewUpdate())).toMatchObject({ commit: head(), enabled: false });
  expect(await servers()).toEqual([]);
  await client.call('plugins.discard', { previewId: failing.previewId });
  await client.call('plugins.setEnabled', { name: 'kit', enabled: true });
  expect((await client.call('hooks.list', {})).hooks).toMatchObject([{ id: hookId, unconfined: false }]);
  await json(['plugins', 'disable', 'kit', '--project']);
  expect([await servers(), await servers(projectId), copies().length]).toEqual([['kit.other'], [], 1]);
  expect(JSON.stringify(await client.call('skills.list', { projectId }))).not.toContain('How this team greets');

  await client.call('plugins.setEnabled', { name: 'kit', projectId, enabled: true });
  const folder = { location: createProject(onTestFinished, kit(everything), { git: false }).root };
  const namesake = await preview(folder);
  await expect(install(namesake)).rejects.toThrow('from another source');
  await client.call('plugins.discard', { previewId: namesake.previewId });
  const [own, overtaken] = [await preview(folder, projectId), await preview(folder, projectId)];
  await install(own);
  await expect(install(overtaken)).rejects.toThrow('after this preview');
  await client.call('plugins.discard', { previewId: overtaken.previewId });
  expect([await servers(), await servers(projectId)]).toEqual([['kit.other'], ['kit.sums']]);
  if ((await probeSandbox()).mechanism) {
    // The sandbox hides the data folder, where the plugin's files are.
    const sums = { command: process.execPath, args: ['./server.mjs'], cwd: '.', env: visibleInSandbox };
    fs.writeFileSync(path.join(folder.location, '.mcp.json'), JSON.stringify({ sums }));
    await install(await preview(folder, projectId));
    const named = { name: 'kit.sums', projectId };
    await client.call('mcp.setSandbox', { ...named, sandbox: { level: 'read-only', domains: [] } });
    expect((await client.call('mcp.call', { ...named, tool: 'get-sum', text: '{"a":1,"b":2}' })).text).toContain(
      'is 3',
    );
  }
  await client.call('plugins.remove', { name: 'kit', projectId });
  expect([await servers(projectId), copies().length]).toEqual([['kit.other'], 1]);

  // An ssh address never counts as this machine's, so this one is refused although it names the test's own server.
  const asked = heard.length;
  const request = { previewId: randomUUID(), source: { location: `${origin.replace('http', 'ssh')}/kit` } };
  const offline = await connectClient(bench, { FORGEPILOT_OFFLINE: '1' });
  await expect(offline.call('plugins.preview', request)).rejects.toThrow('Offline mode');
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer' });
  await expect(viewer.call('plugins.preview', request)).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  const stranger = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  expect([await stranger.call('plugins.list', {}), heard.length]).toEqual([{ plugins: [] }, asked]);

  const { records } = await json(['audit', '--limit', '500']);
  expect(records).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ action: 'request.repository', resource: `${origin}/kit` }),
      expect.objectContaining({ action: 'plugin.accepted', reason: expect.stringContaining(installed.digest) }),
    ]),
  );
  await json(['plugins', 'remove', 'kit']);
  expect([copies(), await servers()]).toEqual([[], []]);
});
