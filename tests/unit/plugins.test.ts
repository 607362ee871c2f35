import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { PluginPart, PluginSource } from '@shared/domain/plugin';
import { describe, expect, onTestFinished, test } from 'vitest';
import { compareParts } from '../../main/plugins/parts';
import { resolveSource } from '../../main/plugins/source';
import { listFiles, readFile } from '../../workers/exec/plugins/compare';
import { digestOfCopy, progressOf, stagePlugin, stopStaging } from '../../workers/exec/plugins/stage';
import { kit, serveRepository, skillText } from '../support/plugins';
import { createProject, type Files, type TestProject } from '../support/project';

const files = kit('server.js');
const folderWith = (given: Files) => createProject(onTestFinished, given, { git: false });

function begin(project: TestProject, source: Partial<PluginSource> = {}) {
  const copy = path.join(project.scratch, randomUUID());
  const setting = { copy, env: project.env, variables: {}, offline: false };
  return { copy, staging: stagePlugin({ ...resolveSource({ location: project.root, ...source }), ...setting }) };
}

async function stage(project: TestProject, source: Partial<PluginSource> = {}) {
  const { copy, staging } = begin(project, source);
  return { ...(await staging), copy };
}

describe('a source', () => {
  test.each([
    ['https://example.com/a/kit.git', 'https', false],
    ['git@example.com:a/kit.git', 'ssh', false],
    ['ssh://git@localhost/kit', 'ssh', false],
    ['http://127.0.0.1:1/kit/', 'http', true],
    ['file:///srv/kit', 'file', true],
  ])('%s is fetched by %s', (location, protocol, local) => {
    expect(resolveSource({ location })).toMatchObject({ remote: { protocol, local }, fallbackName: 'kit' });
  });

  test("can be a folder's page on GitHub", () => {
    expect(resolveSource({ location: ' https://github.com/a/b/tree/main/plugins/kit/ ' }).source).toEqual({
      location: 'https://github.com/a/b',
      ref: 'main',
      subfolder: 'plugins/kit',
    });
  });

  test.each<[Partial<PluginSource>, RegExp]>([
    [{ location: 'ext::true' }, /URLs only/],
    [{ location: 'git://example.com/kit' }, /URLs only/],
    [{ location: 'ssh://-v/kit' }, /URLs only/],
    [{ location: 'file://example.com/kit' }, /URLs only/],
    [{ location: 'http://127.0.0.1\\@example.com/kit' }, /URLs only/],
    [{ location: 'https://token@example.com/kit' }, /holds a password/],
    [{ location: '--upload-pack=true' }, /neither a git URL/],
    [{ ref: '--all' }, /not a branch/],
    [{ ref: 'main:refs/heads/x' }, /not a branch/],
    [{ subfolder: 'a/../../b' }, /leads out/],
  ])('%j is refused', (source, cause) => {
    expect(() => resolveSource({ location: '/srv/kit', ...source })).toThrow(cause);
  });
});

describe('a folder', () => {
  test('shows all its parts, however its JSON was saved', async () => {
    const clean = await stage(folderWith(files));
    expect(clean).toMatchObject({
      ...{ name: 'kit', version: '1.0.0', commit: null, unsupported: ['commands/'], files: 7 },
      parts: [
        { kind: 'skill', name: 'greeting', problem: null },
        { kind: 'hook', name: 'PreToolUse create_file', lines: [expect.stringContaining('guard.cjs')], problem: null },
      ],
      servers: [{ name: 'sums', definition: { launch: { args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] } } }],
    });
    const asSaved = Object.entries(files).map(([file, text]) => [
      file.replace('plugin.json', 'Plugin.JSON'),
      file.endsWith('.json') ? `\ufeff// Ours\r\n${String(text).replace(/}$/, ',\r\n}')}` : text,
    ]);
    const saved = await stage(folderWith(Object.fromEntries(asSaved)));
    expect({ ...saved, digest: '', bytes: 0, copy: '' }).toEqual({ ...clean, digest: '', bytes: 0, copy: '' });
  });

  test('may name other places and write parts out, and a broken part hides no other', async () => {
    const manifest = {
      name: 'My Kit',
      skills: ['./extra/one', './extra'],
      hooks: { Stop: [{ hooks: [{ command: 'true' }] }] },
      mcpServers: { own: { command: 'node', args: ['./s.js', './theirs.js', '${CLAUDE_PROJECT_DIR}'], cwd: '.' } },
      lspServers: {},
    };
    const plugin = await stage(
      folderWith({
        'plugin.json': JSON.stringify(manifest),
        'extra/one/SKILL.md': skillText('one', 'Do.'),
        'hooks/hooks.json': '{',
        's.js': '',
      }),
    );
    expect(plugin).toMatchObject({ name: 'my-kit', unsupported: ['plugin.json: lspServers'] });
    expect(plugin.parts.map(({ name, problem }) => [name, problem])).toEqual([
      ['one', null],
      ['hooks/hooks.json', expect.stringContaining('line 1 is not JSON')],
      ['TaskEnd', null],
    ]);
    expect(plugin.hookFiles).toHaveLength(1);
    expect(plugin.servers[0]!.definition!.launch).toMatchObject({
      args: ['${CLAUDE_PLUGIN_ROOT}/s.js', './theirs.js', '${workspaceFolder}'],
      cwd: '${CLAUDE_PLUGIN_ROOT}/.',
    });
  });

  test.each<[Files, RegExp, RegExp?]>([
    [{ 'plugin.json': '{\n"name" "kit"}' }, /plugin.json cannot be read: line 2/],
    [{ 'plugin.json': '{"hooks": "../gitconfig"}' }, /not in the plugin's folder/],
    [{ 'plugin.json': '{"name": "../"}' }, /cannot name a plugin/],
    [kit('', 'plugins/kit/'), /not a plugin/, /subfolder: plugins\/kit\./],
  ])('that is no plugin is refused with the cause (%#)', async (given, message, detail = /^/) => {
    const { copy, staging } = begin(folderWith(given));
    await expect(staging).rejects.toMatchObject({
      message: expect.stringMatching(message),
      detail: expect.stringMatching(detail),
    });
    expect(fs.existsSync(copy)).toBe(false);
  });

  test.each<Record<string, string>>([
    { out: '../gitconfig' },
    { out: import.meta.filename },
    { nowhere: 'missing' },
    { 'hooks/up': '..', out: 'hooks/up/..' },
  ])('with the links %j is refused', async (links) => {
    const project = folderWith(files);
    for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, project.path(link));
    await expect(stage(project)).rejects.toMatchObject({ code: 'SYMLINK_ESCAPE_DETECTED' });
  });

  test('past the size limit is refused', async () => {
    const project = folderWith({ ...files, big: '' });
    fs.truncateSync(project.path('big'), 50_000_001);
    await expect(stage(project)).rejects.toThrow('at most 5000 files and 50 MB');
  });

  test('is compared with the installed version, file by file and part by part', async () => {
    const project = folderWith(files);
    const former = await stage(project);
    project.write('hooks/guard.cjs', String(files['hooks/guard.cjs']).replace('exit(2)', 'exit(0)'));
    fs.rmSync(project.path('commands'), { recursive: true });
    fs.symlinkSync('hooks', project.path('alias'));
    fs.chmodSync(project.path('server.mjs'), 0o755);
    const now = await stage(project);
    const copies = { copy: now.copy, former: former.copy, offset: 0 };
    const listed = await listFiles(copies);
    expect(listed.files.slice(0, listed.changed).map(({ path, change }) => `${path} ${change}`)).toEqual([
      'alias added',
      'commands/ship.md removed',
      'hooks/guard.cjs changed',
      'server.mjs changed',
    ]);
    expect((await readFile({ ...copies, path: 'hooks/guard.cjs' })).text).toContain(
      '-process.exit(2);\n+process.exit(0);',
    );
    await expect(readFile({ ...copies, path: '../index.json' })).rejects.toThrow('has no file');
    expect(compareParts(now.parts, former.parts).map(({ change }) => change)).toEqual([null, 'changed']);
    expect(await digestOfCopy(now.copy)).toBe(now.digest);
  });
});

test('hooks of one name are told apart by their commands', () => {
  const hook = (line: string): PluginPart => {
    return { kind: 'hook', name: 'PostEdit', lines: [line], problem: null, warnings: [], digest: line };
  };
  expect(compareParts(['c', 'b'].map(hook), ['a', 'b', 'd'].map(hook))).toMatchObject([
    { change: 'changed', before: ['a'] },
    { change: null },
    { change: 'removed', lines: ['d'] },
  ]);
});

describe('a repository', () => {
  test('gives the bytes of one commit, and runs no hook, filter or submodule', async () => {
    const project = createProject(onTestFinished, { ...kit('server.js', 'p/kit/'), '.gitattributes': '* filter=spy' });
    const { origin, heard } = await serveRepository(onTestFinished, project);
    const first = project.git('rev-parse', 'HEAD').trim();
    project.git('tag', '--annotate', '--message', 'One', 'v1');
    project.write('.gitmodules', `[submodule "lib"]\npath = p/kit/lib\nurl = ${origin}/lib`);
    project.git('add', '.gitmodules');
    project.git('update-index', '--add', '--cacheinfo', `160000,${first},p/kit/lib`);
    project.git('commit', '--quiet', '--message', 'Two');

    const [ran, hooks] = [path.join(project.scratch, 'ran'), path.join(project.scratch, 'hooks')];
    fs.mkdirSync(hooks);
    for (const name of ['post-checkout', 'reference-transaction', 'spy'])
      fs.writeFileSync(path.join(hooks, name), `#!/bin/sh\ntouch '${ran}'\n`, { mode: 0o755 });
    const own = { 'core.hooksPath': hooks, 'filter.spy.smudge': `${hooks}/spy`, 'submodule.recurse': 'true' };
    for (const setting of Object.entries({ ...own, 'core.autocrlf': 'true' }))
      project.git('config', '--global', ...setting);

    const source = { location: `${origin}/kit`, subfolder: 'p/kit' };
    const { digest } = await stage(folderWith(files));
    expect(await stage(project, source)).toMatchObject({ digest, unsupported: ['commands/', 'lib (submodule)'] });
    expect(await stage(project, { ...source, ref: 'v1' })).toMatchObject({ digest, commit: first });
    expect(await stage(project, { subfolder: 'p/kit', ref: first })).toMatchObject({ digest, commit: first });
    await expect(stage(project, { ...source, ref: 'v9' })).rejects.toThrow("couldn't find remote ref v9");
    await expect(stage(project, { ...source, subfolder: 'q' })).rejects.toThrow('has no folder q');
    expect([fs.existsSync(ran), heard.filter((url) => url.startsWith('/lib'))]).toEqual([false, []]);
  });

  test('with a path or a link that leads out is refused', async () => {
    const project = createProject(onTestFinished, files);
    const git = (input: string, ...args: string[]) =>
      execFileSync('git', args, { cwd: project.root, env: project.env, input, encoding: 'utf8' }).trim();
    const blob = git('../../gitconfig', 'hash-object', '-w', '--stdin');
    for (const [entry, code] of [
      ['040000 tree HEAD\t..', 'PATH_OUTSIDE_WORKSPACE'],
      ['040000 tree HEAD\t.Git', 'PATH_OUTSIDE_WORKSPACE'],
      [`120000 blob ${blob}\tout`, 'SYMLINK_ESCAPE_DETECTED'],
    ] as const) {
      const tree = git(entry.replace('HEAD', git('', 'rev-parse', 'HEAD^{tree}')), 'mktree');
      git('', 'update-ref', 'refs/heads/odd', git('Odd', 'commit-tree', tree));
      await expect(stage(project, { ref: 'odd' })).rejects.toMatchObject({ code });
    }
  });

  test('is not followed to another address, and can be stopped while it hangs', async () => {
    const project = createProject(onTestFinished, files);
    const { origin, heard, server } = await serveRepository(onTestFinished, project);
    await expect(stage(project, { location: `${origin}/moved` })).rejects.toThrow('301');
    expect(heard).toHaveLength(1);

    const { copy, staging } = begin(project, { location: `${origin}/hangs` });
    const refused = expect(staging).rejects.toMatchObject({ code: 'CANCELLED' });
    const [request] = await once(server, 'request');
    const hungUp = new Promise((resolve) => request.socket.on('close', resolve));
    expect(progressOf(copy)).toEqual({ step: 'fetching', percent: null });
    await Promise.all([stopStaging(copy), refused, hungUp]);
    expect(fs.existsSync(copy)).toBe(false);
  });
});
