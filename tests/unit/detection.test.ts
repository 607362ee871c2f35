import fs from 'node:fs';
import { demoSample } from '@shared/demo/sample';
import { formatCommand } from '@shared/domain/command-line';
import { expect, onTestFinished, test } from 'vitest';
import { detect } from '../../workers/indexer/detection';
import { listFiles } from '../../workers/indexer/file-list';
import { createProject, type Files } from '../support/project';

async function detectAt(root: string) {
  const facts = await detect(root, await listFiles({ root, ripgrepPath: '' }));
  return { ...facts, commands: facts.checks.map(formatCommand) };
}

const detectIn = (files: Files, { git = false, folder = '.' } = {}) =>
  detectAt(createProject(onTestFinished, files, { git }).path(folder));

const scripts = (table: object, rest = {}) => ({ 'package.json': JSON.stringify({ scripts: table, ...rest }) });
const tested = scripts({ test: 'vitest' });

test.each<[string, Files, string[]]>([
  ['the demo', demoSample.files, ['npm test']],
  ["npm's placeholder", scripts({ test: 'echo "Error: no test specified" && exit 1' }), []],
  [
    'every kind of script',
    scripts({ test: 'a', build: 'b', 'type-check': 'c', lint: 'd', 'format:check': 'e', start: 'f' }),
    ['npm run format:check', 'npm run lint', 'npm run type-check', 'npm run build', 'npm test'],
  ],
  ['scripts that rewrite', scripts({ format: 'prettier -w .', lint: 'npm run js', js: 'eslint --fix .' }), []],
  ['a format script of unknown effect', scripts({ format: 'dprint fmt' }), []],
  ['a format script that only reports', scripts({ format: 'prettier --check .' }), ['npm run format']],
  ['a test that watches', scripts({ test: 'jest --watch', 'test:ci': 'jest --watchAll=false' }), ['npm run test:ci']],
  ['scripts that are no text', scripts({ test: null, build: ['a'], lint: '' }), []],
  ['pnpm', { ...tested, 'pnpm-lock.yaml': '', 'package-lock.json': '', '.gitignore': '*lock*' }, ['pnpm test']],
  ['yarn', { ...tested, 'yarn.lock': '' }, ['yarn test']],
  ['bun', { ...tested, 'bun.lock': '' }, ['bun run test']],
  ['packageManager', { ...scripts({ test: 'a' }, { packageManager: 'yarn@4.1.0' }), 'bun.lock': '' }, ['yarn test']],
  ['an unknown packageManager', scripts({ test: 'a' }, { packageManager: 'other@1' }), ['npm test']],
  ['cargo', { 'Cargo.toml': '[package]\nname = "a"\n' }, ['cargo build', 'cargo test']],
  [
    'a cargo workspace',
    { 'Cargo.toml': '[workspace.lints.clippy]\n', 'rustfmt.toml': '' },
    ['cargo fmt --all --check', 'cargo clippy --workspace', 'cargo build --workspace', 'cargo test --workspace'],
  ],
  ['go', { 'go.mod': 'module a\n' }, ['go vet ./...', 'go test ./...']],
  ['pytest by its settings', { 'pyproject.toml': '[tool.pytest.ini_options]\n' }, ['python3 -m pytest']],
  ['pytest in setup.cfg', { 'setup.cfg': '\ufeff[tool:pytest]\r\n' }, ['python3 -m pytest']],
  ['pytest by its files', { 'a.py': '', 'tests/test_a.py': '' }, ['python3 -m pytest']],
  ['pytest under uv', { 'pyproject.toml': '', 'uv.lock': '', 'a/tests/test_a.py': '' }, ['uv run pytest']],
  ['Python without tests', { 'setup.py': '' }, []],
  ['a stray Python script', { ...tested, 'requirements.txt': '', 'tools/test_a.py': '' }, ['npm test']],
  ['Maven', { 'pom.xml': '<project/>' }, ['mvn --batch-mode test']],
  ["Maven's wrapper", { 'pom.xml': '<project/>', mvnw: '' }, ['./mvnw --batch-mode test']],
  ["Gradle's wrapper", { 'build.gradle.kts': '', gradlew: '' }, ['./gradlew --no-daemon test']],
  ['Maven beside Gradle', { 'pom.xml': '<project/>', 'build.gradle': '' }, ['mvn --batch-mode test']],
  ['make', { Makefile: 'all: a\nformat:\n\tfmt\nclean check:: a\n' }, ['make all', 'make check']],
  ['make without such targets', { Makefile: '.PHONY: test\nlint := a\nbuild ::= b\n# test: c\nx:\n\ttest: d\n' }, []],
  ['make beside npm', { ...tested, Makefile: 'all:\nlint:\ntest:\n' }, ['make lint', 'npm test']],
  [
    'files as editors save them',
    {
      'Package.JSON': '\ufeff// Ours\r\n{"scripts": {"test": "a", /* later */},\r\n"PackageManager": "PNPM@9"}\r\n',
      'cargo.toml': '\ufeff# Ours\r\n[package]\r\nname = "a" # short\r\n',
      MAKEFILE: '\ufeffLint: # style\r\n\tcheck\r\n',
    },
    ['make Lint', 'cargo build', 'pnpm test', 'cargo test'],
  ],
])('%s', async (_name, files, commands) => {
  expect(await detectIn(files)).toMatchObject({ commands, problems: [] });
});

test("a package in a monorepo takes its parent's package manager, but not a stranger's", async () => {
  const child = { 'packages/a/package.json': tested['package.json'] };
  const commandsOf = async (files: Files, git: boolean) =>
    (await detectIn({ ...child, ...files }, { git, folder: 'packages/a' })).commands;
  expect(await commandsOf({ 'yarn.lock': '' }, true)).toEqual(['yarn test']);
  expect(await commandsOf({ 'pnpm-workspace.yaml': '' }, false)).toEqual(['pnpm test']);
  expect(await commandsOf({ 'yarn.lock': '' }, false)).toEqual(['npm test']);
  expect(await commandsOf({ '../yarn.lock': '', '../package.json': '{"workspaces":[]}' }, true)).toEqual(['npm test']);
});

test('a broken manifest is a problem with its line, and hides nothing else', async () => {
  const facts = await detectIn({
    'package.json': '{\r\n  "name": "a"\r\n  "scripts": {"test": "a"}\r\n}',
    'Cargo.toml': '[package]\nname = a\n',
    'pyproject.toml': Buffer.from('\ufeff[tool.pytest]\n', 'utf16le'),
    'go.mod': 'module a\n',
  });
  expect(facts.problems).toEqual([
    { path: 'package.json', message: 'Line 3 is not valid JSON: comma expected.' },
    { path: 'Cargo.toml', message: expect.stringMatching(/^Line 2 is not valid TOML: [^\n]+$/) },
    { path: 'pyproject.toml', message: expect.stringContaining('Save the file as UTF-8') },
  ]);
  expect(facts).toMatchObject({ buildTools: ['npm', 'cargo', 'go'], commands: ['go vet ./...', 'go test ./...'] });
});

test('a manifest that is a link out of the project is not read', async () => {
  const project = createProject(onTestFinished, { '../outside.json': tested['package.json'] }, { git: false });
  fs.symlinkSync('../outside.json', project.path('package.json'));
  expect(await detectAt(project.root)).toMatchObject({ commands: [], problems: [{ path: 'package.json' }] });
});

test('languages are counted by extension, most files first', async () => {
  const files = { 'a.TS': '', 'b/c.tsx': '', 'd.py': '', 'e.go': '', 'f.md': '', 'node_modules/g.js': '' };
  expect(await detectIn(files)).toMatchObject({
    fileCount: 5,
    languages: [
      { name: 'TypeScript', files: 2 },
      { name: 'Go', files: 1 },
      { name: 'Python', files: 1 },
    ],
  });
});
