import fs from 'node:fs';
import path from 'node:path';
import { defaultAccess } from '@shared/domain/access';
import type { McpLaunch, McpTool } from '@shared/domain/mcp';
import { builtInPolicy } from '@shared/domain/policy';
import type { McpEffect } from '@shared/tools/define';
import { describe, expect, onTestFinished, test } from 'vitest';
import { decide } from '../../main/gate/decide';
import type { Permissions } from '../../main/gate/facts';
import { fillIn, requireValid, separateSecrets } from '../../main/mcp/definition';
import { isRemote } from '../../main/mcp/launch';
import { findRewritten, namedPaths } from '../../main/mcp/named-code';
import { compactOffersOf, offersOf, withNames } from '../../main/mcp/offers';
import { serverSwitches, type Switches, toolSwitches, withChanges } from '../../main/mcp/switches';
import { fixedPart } from '../../workers/agent/request';
import { readEntries } from '../../workers/exec/mcp/configuration';
import { local, remote } from '../support/mcp';
import { tempFolder } from '../support/project';

const tool = (name: string, more: Partial<McpTool> = {}): McpTool => ({
  name,
  description: '',
  parameters: { type: 'object' },
  digest: 'one',
  destructive: false,
  network: false,
  problem: null,
  ...more,
});

describe('the gate', () => {
  const call: McpEffect = {
    kind: 'mcp',
    name: 'notes/say',
    digest: 'one',
    callId: 'c1',
    enabled: true,
    approval: 'first',
    destructive: false,
    network: false,
    networkAllowed: true,
  };
  const usual: Permissions = {
    trust: 'commands',
    userRole: 'operator',
    approval: 'balanced',
    grant: { files: [], commands: [], highRisk: [], refused: [], forbiddenFiles: [], forbiddenCommands: [] },
    checks: [],
    access: defaultAccess,
    policy: builtInPolicy,
    permits: [],
    offline: false,
  };
  const permits = [{ action: 'mcp', subject: 'notes/say@one' }] as const;
  const never = { approval: 'never', trustedDigest: 'one' };

  test.each([
    ['a first call', {}, {}, { why: 'mcpTool', risk: 'medium', permits }],
    ['a first call in auto mode', {}, { approval: 'auto' }, { why: 'mcpTool' }],
    ['a destructive tool', { destructive: true }, {}, { risk: 'high' }],
    ['an allowed tool', {}, { permits }, { verdict: 'allow' }],
    ['a tool with a project rule', {}, { access: { ...defaultAccess, rules: permits } }, { verdict: 'allow' }],
    ['an allowed tool that has changed', { digest: 'two' }, { permits }, { why: 'mcpToolChanged' }],
    ['an allowed tool that always asks', { approval: 'always' }, { permits }, { permits: [{ for: 'c1' }] }],
    ['a tool that never asks', never, {}, { verdict: 'allow' }],
    ['the same in strict mode', never, { approval: 'strict' }, { verdict: 'ask' }],
    ['the same, changed', { ...never, digest: 'two' }, {}, { why: 'mcpToolChanged' }],
    ['a new tool of a server that never asks', { approval: 'never' }, {}, { why: 'mcpTool' }],
    ['a tool that is off', { enabled: false }, { permits }, { code: 'MCP_TOOL_DENIED' }],
    ['a network tool offline', { network: true }, { permits, offline: true }, { code: 'MCP_TOOL_DENIED' }],
    ['a forbidden network tool', { network: true, networkAllowed: false }, {}, { code: 'MCP_TOOL_DENIED' }],
    ['a call before the plan', {}, { grant: null }, { code: 'PLAN_NOT_APPROVED' }],
    ['a call without trust', {}, { trust: 'write' }, { code: 'PROJECT_NOT_TRUSTED' }],
    ["a developer's call", never, { userRole: 'developer' }, { code: 'TOOL_NOT_ALLOWED' }],
  ])('judges %s', (_case, effect, permissions, verdict) => {
    expect(decide([{ ...call, ...effect } as McpEffect], { ...usual, ...permissions } as Permissions)).toMatchObject(
      verdict,
    );
  });

  test('takes every address but a loopback one for the network', () => {
    const urls = ['http://localhost:1/mcp', 'http://127.0.0.1/', 'https://mcp.example/', '${SERVER}/mcp'];
    expect(urls.map((url) => isRemote(remote(url).launch))).toEqual([false, false, true, true]);
    const withPorts = [
      'http://localhost:${PORT}/mcp',
      'http://localhost:${A}@mcp.example/',
      'http://a.example:${PORT}',
    ];
    expect(withPorts.map((url) => isRemote(remote(url).launch))).toEqual([false, true, true]);
  });
});

test("a project's switches come before those for all, and a tool's before its server's", () => {
  const listed = [tool('say'), tool('drop', { destructive: true })];
  let switches: Switches[] = [];
  const set = (projectId, changes) => (switches = withChanges(switches, projectId, listed, changes));
  const of = (projectId, at = 0) => toolSwitches(switches, projectId, listed[at]!);
  expect([of('p'), of('p', 1).enabled]).toEqual([{ enabled: true, approval: 'first' }, false]);
  set(null, { approval: 'never' });
  set(null, { tool: 'drop', enabled: true, approval: 'always' });
  expect([of('p'), of('p', 1)]).toEqual([
    { enabled: true, approval: 'never', trustedDigest: 'one' },
    { enabled: true, approval: 'always' },
  ]);
  set('p', { enabled: false, approval: 'first' });
  expect([of('p').approval, of('q').approval]).toEqual(['first', 'never']);
  expect(['p', 'q'].map((id) => serverSwitches(switches, id).enabled)).toEqual([false, true]);
  expect(set('p', { reset: true }).map(({ projectId }) => projectId)).toEqual([null]);
});

test('names are ones that providers take, and never collide', () => {
  const pairs = [
    ['a', 'b_c'],
    ['a_b', 'c'],
    ['read', 'file'],
    ['submit', 'it'],
    ['笔记', 'x'],
    ['日历', 'x'],
    ['long', 'y'.repeat(99)],
    ['my.notes', 'say'],
  ];
  const names = withNames(pairs.map(([server, name]) => ({ server: server!, tool: tool(name!) }))).map(
    ({ name }) => name,
  );
  expect(new Set(names).size).toBe(pairs.length);
  expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name) || /^(read_file$|submit_)/.test(name))).toEqual([]);
  expect(names.at(-1)).toBe('my_notes_say');
});

test("a server's code is found however its command names it, and when a build has rewritten it", async () => {
  const root = tempFolder(onTestFinished);
  const named = (...args: string[]) => namedPaths(local(args).launch as never, root);
  expect(named('-m', 'tools.notes')).toContain(path.join(root, 'tools/notes.py'));
  for (const file of ['built.js', 'notes.db']) fs.writeFileSync(path.join(root, file), '');
  const { ctimeMs } = fs.statSync(path.join(root, 'built.js'));
  expect(await findRewritten(named('${workspaceFolder}/built'), root, ctimeMs - 1)).toBe('built.js');
  expect(await findRewritten(named('built.js'), root, ctimeMs)).toBeUndefined();
  expect(await findRewritten(named('--data=notes.db'), root, 0)).toBeUndefined();
});

test('many tools are looked up', () => {
  const tools = withNames(
    Array.from({ length: 200 }, (_, n) => ({
      server: 's',
      tool: tool(`t${n}`, { description: `Waters plant${n}x.` }),
    })),
  );
  const offered = (queries: string[], count = 200) => offersOf(tools.slice(0, count), queries).map(({ name }) => name);
  expect(offered([], 30)).toHaveLength(30);
  expect(offered([])).toEqual(['find_mcp_tools']);
  expect(offered(['plant77x', 's_t150'])).toEqual(['find_mcp_tools', 's_t77', 's_t150']);
});

test('a compact model looks up even a few tools, and gets the best three in a size that it has room for', () => {
  const properties = { id: { type: 'string' }, style: { description: 'x'.repeat(3000) } };
  const tools = withNames([
    ...Array.from({ length: 9 }, (_, n) => ({ server: 's', tool: tool(`t${n}`, { description: 'Waters plants.' }) })),
    { server: 's', tool: tool('big', { parameters: { type: 'object', properties, required: ['id'] } }) },
  ]);
  const sent = (compact: boolean, ...queries: string[]) =>
    fixedPart('coder', [...offersOf(tools, queries), ...compactOffersOf(tools, queries)], compact).tools;
  expect(sent(true).map(({ name }) => name)).toEqual(['find_mcp_tools']);
  expect(sent(true, 's_t7', 'waters').map(({ name }) => name)).toEqual(['find_mcp_tools', 's_t7', 's_t0', 's_t1']);
  expect(sent(true, 'big')[1]).toEqual({
    name: 's_big',
    description: '[MCP server s]',
    parameters: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  });
  expect(sent(false, 'big')).toEqual(offersOf(tools, []));
});

describe('secrets', () => {
  const token = `ghp_${'a'.repeat(36)}`;
  const values = { variables: { HOME: '/home/ada', EMPTY: '' }, workspace: '/tree', onSecret() {} };

  test.each([
    [
      local(['--api-key', 'hunter2hunter2', '--token=opensesame', 'postgres://ada:s3cret@localhost/db', token], {
        API_KEY: 'a$&b${c',
        DB_PASSWORD: 'correct horse',
      }),
      5,
    ],
    [
      remote('https://mcp.example/?team=core&api_key=0123456789', [
        { name: 'Authorization', text: 'Bearer 0123456789' },
      ]),
      2,
    ],
    [
      local(['--password', 'root', 'Server=db;User=sa;Password=Pa55;Encrypt=true'], {
        MYSQL_PASS: 'abc',
        API_KEY_2: '0123456789',
        HEADERS: '{"Authorization": "Bearer ntn_0123456789"}',
      }),
      5,
    ],
    [local(['--no-password', 'notes'], { USE_PASSWORD: 'true', BYPASS: 'localhost', DB_PASS: '' }), 0],
    [local(['--key', './private.pem'], { MAX_TOKENS: '100000000', AUTH: 'none', TOKEN: '${GITHUB_TOKEN}' }), 0],
  ])('are taken out of a definition (%#)', (given, count) => {
    const { definition, secrets } = separateSecrets(given);
    expect(secrets).toHaveLength(count);
    for (const { secret } of secrets) expect(JSON.stringify(definition)).not.toContain(secret);
    expect(separateSecrets(definition)).toEqual({ definition, secrets: [] });
    const kept = new Map(secrets.map(({ name, secret }) => [name, secret]));
    if (count > 0) expect(fillIn('s', definition.launch, { ...values, secrets: kept })).toEqual(given.launch);
  });

  test('are masked whatever the variable that they come from is called', () => {
    const masked: string[] = [];
    const variables = { GH: 'first-secret', DB: 'postgres://ada:second-secret@localhost/db', DIR: '/home/ada/notes' };
    const { launch } = local(['${DB}', '${DIR}'], { GITHUB_TOKEN: '${GH}' });
    fillIn('s', launch, { ...values, variables, secrets: new Map(), onSecret: (value) => masked.push(value) });
    expect(new Set(masked)).toEqual(new Set(['first-secret', 'second-secret']));
  });

  test('and variables are filled in once, or named as missing', () => {
    const fill = (...args: string[]) =>
      (
        fillIn('s', local(args).launch, { ...values, secrets: new Map([['a', '${HOME}']]) }) as McpLaunch & {
          args: string[];
        }
      ).args;
    expect(
      fill('${env:HOME}', '${userHome}', '${workspaceFolder}/a', '${EMPTY:-b}', '${EMPTY}', '$HOME', '${input:a}'),
    ).toEqual(['/home/ada', '/home/ada', '/tree/a', 'b', '', '$HOME', '${HOME}']);
    expect(() => fill('${NOWHERE}')).toThrow(/variable NOWHERE, which is not set/);
    expect(() => fill('${input:b}')).toThrow(/secret b/);
  });
});

test.each([
  ['../up', local([]), /cannot name a server/],
  ['s', remote('file:///etc/passwd'), /not an http/],
  ['s', remote('https://ada:pw@mcp.example/'), /user name or a password/],
  ['s', local([], { 'A B': '' }), /invalid name/],
  ['s', local(['\0']), /null character/],
])('a wrong definition is refused (%#)', (name, definition, cause) => {
  expect(() => requireValid(name, definition)).toThrow(cause);
});

describe("another tool's file", () => {
  const launch = { transport: 'stdio', command: 'npx', args: ['-y', 'notes'], env: [{ name: 'PORT', text: '1' }] };

  test.each([
    '{"mcpServers":{"notes":{"command":"npx","args":["-y","notes"],"env":{"PORT":"1"}}}}',
    '\ufeff{\r\n// VS Code\r\n"servers":{"notes":{"type":"stdio","command":"npx","args":["-y","notes",],"env":{"PORT":1},},},}\r\n',
    '```json\n{"mcp":{"Servers":{"notes":{"Type":"STDIO","Command":"npx -y notes","args":null,"Env":{"PORT":"1"}}}}}\n```\n',
    '\ufeffmodel = "o3"\r\n[mcp_servers.notes]\r\ncommand = "npx"\r\nargs = ["-y", "notes"]\r\nenv = { PORT = "1" }\r\n',
  ])('reads the same however it is written (%#)', (text) => {
    expect(readEntries(text, 'file')).toMatchObject([{ name: 'notes', definition: { launch }, unknownFields: [] }]);
  });

  test('marks what it cannot take, and hides no other server', () => {
    const mcpServers = {
      'My Server': { url: 'http://localhost:1/mcp', disabled: true, autoApprove: ['all'] },
      old: { type: 'sse', url: 'http://localhost:1/sse' },
      wrong: { command: 'npx', args: 'notes' },
      nothing: null,
    };
    expect(readEntries(JSON.stringify({ mcpServers }), 'file')).toMatchObject([
      { name: 'My-Server', transport: 'http', disabled: true, unknownFields: ['autoApprove'], problem: null },
      { problem: expect.stringContaining('HTTP+SSE') },
      { problem: '"args" must be a list.' },
      { problem: 'It has neither "command" nor "url".' },
    ]);
  });

  test.each([
    ['', /it is empty/],
    ['{\n"servers": {\n"a" {}}}', /line 3 is not JSON/],
    ['{"name":"app"}', /no list of servers/],
    ['[mcp_servers.a]\ncommand = ', /line 2 is not TOML/],
  ])('that is broken is refused with the cause (%#)', (text, cause) => {
    expect(() => readEntries(text, 'file')).toThrow(cause);
  });
});

test('a server that Claude Code keeps for one project is imported switched off', () => {
  const projects = { '/code/shop': { mcpServers: { db: { command: 'db-mcp' } } }, '/code/blog': { mcpServers: {} } };
  expect(readEntries(JSON.stringify({ projects }), '.claude.json')).toMatchObject([
    { name: 'db', disabled: true, onlyIn: '/code/shop', problem: null },
  ]);
});
