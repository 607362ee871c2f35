// What broke when public projects were taken through a task with their own toolchains.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Diagnostic } from '@shared/domain/checks';
import type { Confinement, ExecScope, Worktree } from '@shared/workers/exec';
import { gravestFirst } from '../../workers/exec/checks/comparison';
import { commandEnvironment } from '../../workers/exec/commands/environment';
import type { Repository } from '../../workers/exec/repository/repository';
import { findDenials, type Scene } from '../../workers/exec/sandbox/denials';
import { withNpmSettingsShown } from '../../workers/exec/sandbox/project-files';
import { withToolchainVariables } from '../../workers/exec/sandbox/toolchains';
import { mirrorPythonEnvironment } from '../../workers/exec/worktree/python';
import { parse } from '../../workers/indexer/symbols/parse';
import { ParseFailure } from '../../workers/indexer/symbols/tree-sitter';
import { tempFolder } from '../support/project';

function folderWith(files: Record<string, string> = {}, folder = tempFolder(onTestFinished)): string {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

test('uv runs in an environment as it is, and fills it only in an approved install', async () => {
  const [bare, root] = [folderWith(), folderWith({ '.venv/pyvenv.cfg': '' })];
  const inSandbox = async (open: boolean, folder = root) =>
    withToolchainVariables(
      await commandEnvironment({ HOME: bare }, folder, folder),
      { cache: bare, temporary: bare, ports: bare, settings: folderWith() },
      { open, proxyPort: null },
    );
  expect(await inSandbox(false)).toMatchObject({ UV_NO_SYNC: '1' });
  expect(await inSandbox(true)).not.toHaveProperty('UV_NO_SYNC');
  expect(await inSandbox(false, bare)).not.toHaveProperty('UV_NO_SYNC');
});

test('a blocked download is named though uv wraps the cause', async () => {
  const output = '  ├─▶ dns error: failed to lookup address information: Temporary failure in\n  │   name resolution';
  const scene = {
    layout: { hidden: [], credentials: [] },
    network: { open: false, offline: false },
    refusedHosts: [],
  } as unknown as Scene;
  expect(await findDenials(output, scene)).toEqual([{ kind: 'network', subject: '', lift: 'network' }]);
});

test.runIf(process.platform === 'linux').each([
  ['Poetry', '.cache/pypoetry/virtualenvs/shop-MARK-py3.11', ''],
  ['Pipenv', '.local/share/virtualenvs/shop-MARK', 'Pipfile'],
])('the environment that %s keeps outside the project is mirrored', async (_tool, place, marked) => {
  const [home, top] = [folderWith(), folderWith()];
  const mark = hash('sha256', path.join(top, marked), 'base64url').slice(0, 8);
  const environment = path.join(home, place.replace('MARK', mark));
  const packages = 'lib/python3.11/site-packages';
  folderWith(
    {
      'pyvenv.cfg': '',
      'bin/pytest': `#!${environment}/bin/python\nimport pytest\n`,
      [`${packages}/shop.pth`]: `${top}/src\n`,
    },
    environment,
  );
  async function mirror(projectPath: string, isGuest: boolean): Promise<string> {
    const root = folderWith();
    const scope = { projectPath, isGuest, env: { HOME: home } } as unknown as ExecScope;
    expect(await mirrorPythonEnvironment(scope, { top } as Repository, { root, path: root } as Worktree)).toEqual([]);
    return root;
  }

  const root = await mirror(top, false);
  const read = (file: string) => fs.readFileSync(path.join(root, '.venv', file), 'utf8');
  expect(read('bin/pytest')).toBe('#!/usr/bin/env python\nimport pytest\n');
  expect(read(`${packages}/shop.pth`)).toBe(`${root}/src\n`);
  expect(read(`${packages}/~forgepilot.pth`)).toContain(path.join(environment, packages));
  expect(fs.readdirSync(await mirror(top, true))).toEqual([]);
  expect(fs.readdirSync(await mirror(folderWith(), false))).toEqual([]);
});

test('a parse that runs out of time fails only its caller, and leaves the parser sound', async () => {
  const source = Buffer.from(
    Array.from({ length: 700 }, (_, n) => `export function f${n}(a) { return a; }\n`).join(''),
  );
  const whole = await parse('big.js', source, 60_000);
  // A rejection that nothing awaits, which would end the indexer, fails the run.
  for (let round = 0; round < 60; round++) {
    await parse('big.js', source, 0.5 + (round % 4) / 2).catch((error) => expect(error).toBeInstanceOf(ParseFailure));
  }
  expect(whole.symbols).toHaveLength(700);
  expect(await parse('big.js', source, 60_000)).toEqual(whole);
});

test('the cases of one parametrised test do not crowd out other failures', () => {
  const failure = (test: string, line: number, origin: Diagnostic['origin']): Diagnostic => ({
    severity: 'error',
    path: 'test_a.py',
    line,
    column: null,
    message: 'No',
    test,
    origin,
  });
  const listed = gravestFirst([
    { ...failure('warning', 1, 'new'), severity: 'warning' },
    failure('asked for', 5, 'old'),
    ...['a', 'b', 'c', 'd'].map((name) => failure(name, 9, 'new')),
    failure('other', 20, 'new'),
  ]);
  expect(listed.map(({ test }) => test)).toEqual(['a', 'b', 'other', 'asked for', 'c', 'd', 'warning']);
});

test("commands can read a repository's .npmrc only where it holds plain settings", async () => {
  const files = {
    'plain/.npmrc':
      '\uFEFF# pnpm\r\nshamefully-hoist=true\r\npublic-hoist-pattern[]=*eslint*\r\n@a:registry=https://mirror.test/\r\n',
    'login/.npmrc': '//mirror.test/:_authToken=made-up\n',
    'in-path/.npmrc': 'registry=https://mirror.test/made-up/\n',
    'in-address/.npmrc': 'registry=https://me:made-up@mirror.test/\n',
    'other/.npmrc': 'made-up\n',
    'sensitive/.npmrc': 'fund=false\n',
    'forbidden/.npmrc': 'fund=false\n',
    '.env': 'fund=false\n',
  };
  const root = folderWith(files);
  fs.symlinkSync('.env', path.join(root, '.npmrc'));
  const [plain, ...others] = [...Object.keys(files), '.npmrc'].map((name) => path.join(root, name));
  const sandbox = { paths: { sensitive: ['sensitive/'], forbidden: ['forbidden/'] } } as Confinement;
  expect(await withNpmSettingsShown({ hidden: [plain!, ...others], frozen: [] }, root, sandbox)).toEqual({
    hidden: others,
    frozen: [plain],
  });
});
