// Each kind of JSON file that users write, through the code that reads it from the disk.
import fs from 'node:fs';
import path from 'node:path';
import { MAX_JSON_DEPTH } from '@shared/domain/json-depth';
import { decodeProjectFile } from '@shared/domain/project-file';
import { toErrorData } from '@shared/errors';
import { callerFromEnvironment } from '@shared/node/caller';
import { describe, expect, onTestFinished, test } from 'vitest';
import { matchedName } from '../../main/hooks/occasions';
import { Policies } from '../../main/policy/policies';
import { parseProjectFile } from '../../main/projects/project-file';
import { readServerLimit } from '../../main/queue/limit-file';
import { TenantRegistry } from '../../main/tenants/registry';
import { parseHooks } from '../../workers/exec/hooks/parse';
import { readConfiguration } from '../../workers/exec/mcp/configuration';
import { readPluginJson } from '../../workers/exec/plugins/manifest';
import { parseSkill } from '../../workers/exec/skills/parse';
import { tempFolder } from '../support/project';

interface Kind {
  name: string;
  content: object;
  read(file: string, folder: string): unknown;
  expected: unknown;
}

const tenant = { name: 'acme', roots: ['/srv/café'], unconfined: false, createdAt: '2026-01-01T00:00:00.000Z' };
const kinds: Kind[] = [
  {
    name: 'policy.json',
    content: { denyPaths: ['café/'] },
    read: async (_file, folder) => (await new Policies(folder).resolve(callerFromEnvironment({}))).denyPaths,
    expected: ['café/'],
  },
  {
    name: 'project.json',
    content: { prompt: 'café' },
    read: (file) => parseProjectFile(decodeProjectFile(fs.readFileSync(file))).prompt,
    expected: 'café',
  },
  { name: 'queue.json', content: { limit: 7 }, read: (_file, folder) => readServerLimit(folder), expected: 7 },
  {
    name: 'tenants.json',
    content: { version: 1, tenants: [tenant], tokens: [] },
    async read(_file, folder) {
      const registry = await TenantRegistry.open(folder);
      registry.requireSound();
      return registry.list();
    },
    expected: [tenant],
  },
  {
    name: 'mcp.json',
    content: { mcpServers: { notes: { command: 'serve', args: ['café'] } } },
    read: (file) => readConfiguration({ source: { path: file }, searchPath: '' }),
    expected: [{ name: 'notes', definition: { launch: { args: ['café'] } } }],
  },
  {
    name: 'hooks.json',
    content: { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'echo café' }] }] } },
    read: (file) => parseHooks(fs.readFileSync(file, 'utf8'), file),
    expected: [{ words: ['echo', 'café'], problem: null }],
  },
  {
    name: 'plugin.json',
    content: { description: 'café' },
    read: async (_file, root) => (await readPluginJson({ root, index: [] }, 'plugin.json')).description,
    expected: 'café',
  },
];

describe.each(kinds)('$name', ({ name, content, read, expected }) => {
  const clean = JSON.stringify(content, null, 2);
  async function readAs(text: string): Promise<{ value: unknown }> {
    const folder = tempFolder(onTestFinished);
    fs.writeFileSync(path.join(folder, name), text);
    return { value: await read(path.join(folder, name), folder) };
  }

  test('reads the same with a byte-order mark, any line ends, comments and a trailing comma', async () => {
    const annotated = `// Ours\n${clean.replace(/\n\}$/, ', /* last */\n}')}\n`;
    for (const text of [clean, `\ufeff${annotated.replaceAll('\n', '\r\n')}`, annotated.replaceAll('\n', '\r')])
      expect(await readAs(text)).toMatchObject({ value: expected });
  });

  test('is refused with the line and the cause', async () => {
    const onLine3 = /(line |json:)3\b/;
    const causes = { '"a": 1 "b": 2': 'CommaExpected', [`"a": ${'['.repeat(20_000)}`]: `${MAX_JSON_DEPTH} levels` };
    for (const [fields, cause] of Object.entries(causes)) {
      const { message } = toErrorData(await readAs(`\ufeff{\r\n\r\n${fields}\r\n}`).catch((error: unknown) => error));
      expect(message).toMatch(onLine3);
      expect(message).toContain(cause);
    }
  });
});

test('an MCP server whose argument is in a legacy encoding is not offered with another argument', async () => {
  const file = path.join(tempFolder(onTestFinished), 'mcp.json');
  const mcpServers = { a: { command: 'serve', args: ['café'] }, b: { command: 'serve' } };
  fs.writeFileSync(file, `// café\n${JSON.stringify({ mcpServers })}`, 'latin1');
  expect(await readConfiguration({ source: { path: file }, searchPath: '' })).toMatchObject([
    { definition: null, problem: 'Some of its text is not saved as UTF-8.' },
    { problem: null },
  ]);
});

test('a hook or a skill in a legacy encoding says so', () => {
  const inLatin1 = (text) => Buffer.from(text, 'latin1').toString();
  const problem = 'Some of its text is not saved as UTF-8.';
  const PreToolUse = [{ command: 'guard café' }, { command: 'guard', paths: 'café/*' }, { command: 'guard' }];
  const hooks = parseHooks(inLatin1(`// café\n${JSON.stringify({ hooks: { PreToolUse } })}`), 'hooks.json');
  expect(hooks.map((hook) => hook.problem)).toEqual([problem, problem, null]);
  expect(hooks[0].words).toEqual(['guard', 'caf\ufffd']);
  expect(matchedName(hooks[1], { tool: 'edit_file', aliases: [], path: 'café/menu.txt' })).toBe('edit_file');
  expect(parseSkill(inLatin1('---\ndescription: Order\n---\nAsk the café.'), 'order').warnings).toEqual([problem]);
});

test('a path that cannot be used is named, with the cause in plain words', async () => {
  const folder = tempFolder(onTestFinished);
  fs.writeFileSync(path.join(folder, 'file'), '');
  const causes = {
    'gone/a': 'there is no such file or folder',
    'file/a':
      process.platform === 'win32' ? 'there is no such file or folder' : 'a file stands where a folder is expected',
  };
  for (const [name, cause] of Object.entries(causes)) {
    const file = path.join(folder, name);
    const error: unknown = await fs.promises.writeFile(file, '').catch((thrown: unknown) => thrown);
    expect(toErrorData(error)).toMatchObject({ code: 'IO_ERROR', message: `${file} cannot be used: ${cause}.` });
  }
});
