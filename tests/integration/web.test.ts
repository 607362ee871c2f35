// Every request and every redirect here goes to a server that the test has started.
import type { Task } from '@shared/domain/task';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { expect, onTestFinished, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { startKeyring } from '../support/keyring';
import { calls, edits, plans } from '../support/model-server';
import { greeter, textOfAllFiles } from '../support/project';
import { redirects, serves, servesJson, startSite } from '../support/site';

/** Prints what the sandbox's proxy answers for each address. */
const viaProxy = `const { hostname: host, port, username, password } = new URL(process.env.HTTP_PROXY);
const headers = { 'proxy-authorization': 'Basic ' + btoa(decodeURIComponent(username) + ':' + password) };
for (const path of process.argv.slice(2))
  require('http').get({ host, port, path, headers, agent: new (require('http').Agent)() }, (answer) => console.log(path, answer.resume().statusCode));`;

test('a task reads and searches the web behind the gate', async () => {
  const [secret, key] = ['s3cr3t-of-the-project-9f2', 'key-of-the-search-service'];
  const [other, denied] = [await startSite(onTestFinished), await startSite(onTestFinished)];
  const site = await startSite(onTestFinished, {
    '/long': serves(`<title>Manual</title>${'<p>Greet with Hello.</p>'.repeat(1500)}<p>The end.</p>`),
    '/away': redirects(`${other.url}/there`),
    '/denied': redirects(denied.url),
    '/search': servesJson({ results: [{ title: 'Greetings', url: other.url, content: 'Say hello' }] }),
  });
  const fetches = (path: string, part?: number) => calls('web_fetch', { url: site.url + path, part });
  const planner = [
    fetches('/long'),
    fetches('/long', 2),
    fetches('/away'),
    fetches('/denied'),
    fetches(`/long?token=${secret.replace('s', '%73')}`),
    calls('web_search', { query: `what is ${secret}` }),
    calls('web_search', { query: 'how to greet' }),
    calls('web_fetch', { url: other.url }),
    fetches('/x/../guarded'),
    plans(['greet.js']),
  ];
  const allowed = await startSite(onTestFinished, { '/': serves('Open') });
  const isConfined = (await probeSandbox(process.env.PATH)).mechanism !== null;
  const command = calls('run_command', { program: 'node', args: ['via-proxy.js', allowed.url, denied.url] });
  const bench = await startBench({
    files: { ...greeter, '.env': `API_TOKEN=${secret}\n`, 'via-proxy.js': viaProxy },
    script: {
      planner,
      coder: [fetches('/long'), ...(isConfined ? [command] : []), edits('greet.js', 'Goodbye', 'Hello')],
    },
    env: { SEARCH_KEY: key, FORGEPILOT_POLICY: JSON.stringify({ denyDomains: [denied.host] }) },
  });
  const { client, model, json, run, home } = bench;
  const offeredTo = (role: string) =>
    (model.requests.find((request) => request.role === role)?.body.tools ?? [])
      .map((tool) => tool.function.name)
      .filter((name) => name.startsWith('web_'));
  async function allow({ id: taskId }: Task, scope: 'once' | 'project') {
    await client.call('tasks.approve', { taskId, scope });
    return client.settled(taskId);
  }

  const trial = { url: `${site.url}/long` };
  await expect(client.call('web.fetch', trial)).rejects.toThrow('The web tools are off.');
  await client.call('web.setup', { enabled: true });
  await expect(client.call('web.fetch', trial)).rejects.toThrow('private address');
  await expect(client.call('web.setup', { enabled: false, privateHosts: [site.url] })).rejects.toThrow('not a host');
  expect(
    await json(['web', 'setup', '--searxng', site.url, '--key-env', 'SEARCH_KEY', '--private', '127.0.0.1']),
  ).toMatchObject({
    enabled: true,
    search: { url: `${site.url}/search`, keySource: 'environment', keyMissing: false },
    deniedDomains: [denied.host],
  });
  const offline = await connectClient(bench, { FORGEPILOT_OFFLINE: '1' });
  await expect(offline.call('web.fetch', trial)).rejects.toThrow('Offline mode');
  const developer = await connectClient(bench, { FORGEPILOT_ROLE: 'developer' });
  await expect(developer.call('web.search', { query: 'a' })).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  const stranger = await connectClient(bench, { FORGEPILOT_TENANT: 'other' });
  expect(await stranger.call('web.status', {})).toMatchObject({ enabled: false, search: null, privateHosts: [] });

  const guard = `const { url } = JSON.parse(require('fs').readFileSync(0, 'utf8')).tool_input;
    if (url === process.argv[1]) { console.error('Not that page.'); process.exit(2); }`;
  const hook = ['node', '-e', guard, `${site.url}/guarded`];
  await client.call('hooks.add', { event: 'PreToolUse', matcher: 'WebFetch', command: hook });

  let task = await client.runTask({ approvePlan: false });
  expect(task.waitingFor).toMatchObject({ why: 'webFetch', subject: trial.url });
  expect((await run(['show', task.id])).stdout).toContain(`read any page of ${site.url}`);
  expect(site.requests).toEqual([]);
  task = await allow(task, 'project');
  expect(task.waitingFor).toMatchObject({ why: 'webSearch', subject: 'how to greet' });
  task = await allow(task, 'once');
  expect(task.waitingFor).toMatchObject({ why: 'webFetch', subject: `${other.url}/` });
  await client.call('tasks.reject', { taskId: task.id, message: '' });
  await client.settled(task.id);
  expect(model.toolResults('planner')[8]).toContain('Not that page.');
  await client.call('settings.update', { changes: { webTools: 'off' } });
  // The policy's denial holds for a command too, whatever the project allows.
  const changes = { allowedDomains: [allowed.host, denied.host] };
  await client.call('access.update', { projectId: task.projectId, changes });
  task = await allow(task, 'once');
  if (isConfined) {
    task = await allow(task, 'once');
    expect(model.toolResults('coder')[1]).toContain(`${allowed.url} 200`);
    expect(model.toolResults('coder')[1]).toContain(`${denied.url} 403`);
  }
  expect(task.status).toBe('awaitingPatchApproval');

  expect([offeredTo('planner'), offeredTo('coder')]).toEqual([['web_fetch', 'web_search'], []]);
  expect(model.toolResults('planner').slice(0, 8)).toEqual(
    [
      /^Address: .*\nTitle: Manual\nPart 1 of 2/,
      /Part 2 of 2[^]*The end\.$/,
      /redirects to another site.*\/there/,
      /denied by the domain rule/,
      /holds a secret/,
      /holds a secret/,
      /^1\. Greetings/,
      /The user refused/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  const sent = model.requests.findLast(({ role }) => role === 'planner')!.body.messages;
  expect(sent.filter(({ content }) => /^<data-\w+>\n(Address|1\. Greetings)/.test(content))).toHaveLength(3);
  expect(model.toolResults('coder')[0]).toContain('The web tools are off.');
  expect(site.requests.map(({ url }) => url)).toEqual([
    '/long',
    '/away',
    '/denied',
    '/search?q=how+to+greet&format=json',
  ]);
  expect(site.requests.map(({ headers }) => headers.authorization).filter(Boolean)).toEqual([`Bearer ${key}`]);
  expect([...other.requests, ...denied.requests]).toEqual([]);

  const { records } = await client.call('audit.list', { limit: 200 });
  expect(records.filter(({ action }) => action === 'request.web')).toHaveLength(4);
  const refusals = records.filter(({ action, decision }) => action.startsWith('tool.web_') && decision === 'deny');
  expect(refusals).toHaveLength(5);
  expect(JSON.stringify(records)).not.toContain(secret.slice(1));
  expect(textOfAllFiles(home)).not.toContain(key);

  await client.call('web.setup', { enabled: true });
  expect((await run(['web', 'fetch', trial.url, '--part', '2'])).stdout).toMatch(
    /^Manual\n[^]*The end\.\n\nPart 2 of 2/,
  );
  expect((await run(['web', 'search', 'how', 'to'])).stdout).toContain('Say hello');
});

test('the search key is in the keychain, and goes only where it was given for', async () => {
  const apiKey = 'only-in-the-keychain';
  const site = await startSite(onTestFinished, { '/res/v1/web/search': servesJson({ type: 'search' }) });
  const other = await startSite(onTestFinished);
  const { client, home } = await startBench({ env: { DBUS_SESSION_BUS_ADDRESS: await startKeyring() } });
  const brave = (url: string, more = {}) =>
    client.call('web.setup', { enabled: true, search: { provider: 'brave', url, ...more } });
  await brave(site.url, { apiKey });
  await brave(`${site.url}/`);
  await expect(brave(other.url)).rejects.toThrow('needs a key');
  expect(await client.call('web.search', { query: 'a' })).toEqual({ results: [] });
  expect(site.requests[0]!.headers['x-subscription-token']).toBe(apiKey);
  expect(textOfAllFiles(home)).not.toContain(apiKey);
  await brave(site.url, { keyVariable: 'NOT_SET' });
  await expect(client.call('web.search', { query: 'a' })).rejects.toThrow('NOT_SET, which is not set');
});
